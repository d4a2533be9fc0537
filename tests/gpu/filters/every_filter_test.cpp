// Properties of every filter of the list, and of random lists of steps.
#include <gmock/gmock.h>
#include <set>

#include "app/backends.hpp"
#include "app/documents/scene_file.hpp"
#include "assets/embedded.hpp"
#include "tests/support/float_kernels.hpp"
#include "tests/support/random_steps.hpp"

namespace gridlens {
namespace {

Settings alone(const Step& step, RandomSteps& random) {
  Settings settings;
  settings.steps.put(step);
  set_border(settings, random.pick(0, 5));
  return settings;
}

TEST_P(FloatKernels, EveryFilterKeepsItsAccuracyWithEachOfItsKernels) {
  RandomSteps random(2);
  for (const Filter* const filter : all_filters()) {
    for (u32 seed = 0; seed < 24 && !HasFailure(); ++seed) {
      load(random_image({pick(2, seed == 0 ? 600 : 70), pick(2, 40)}, chance(2), seed));
      const Step step = random.step(*filter);
      Settings settings = alone(step, random);
      if (settings.steps.size_problem(source->size())) continue;
      settings.kernel(*filter) = static_cast<Kernel>(seed % (filter->ladder.size() + 1));
      settings.rounding = static_cast<Rounding>(pick(0, 3));
      if (step.traits().accuracy != Accuracy::kNear) {
        const bool exact = step.traits().accuracy == Accuracy::kExact;
        EXPECT_TRUE(same_pixels(produce(settings).image, exact ? exact_result(*source, settings)
                                                               : second_opinion(settings).image))
            << context(settings);
      } else if (!uses_texture_unit(settings)) {
        expect_near_codes(settings);
      }
    }
  }
}

TEST_P(FloatKernels, EveryRungTakesAnyBlockAndMapping) {
  RandomSteps random(8);
  for (const Filter* const filter : all_filters()) {
    for (u32 seed = 0; seed < 8 * filter->ladder.size() && !HasFailure(); ++seed) {
      load(seed % 7 == 6 ? flat_image({9, 40}, {70, 70, 70, 255})
                         : random_image({pick(1, 90), pick(1, 70)}, chance(2), seed));
      Settings settings;
      do {
        settings = alone(random.step(*filter), random);
      } while (!settings.teachable());
      settings.kernel(*filter) = static_cast<Kernel>(1 + (seed % filter->ladder.size()));
      settings.block = {pick(1, 40), pick(1, 25)};
      settings.mapping = static_cast<Mapping>(pick(0, 1));
      if (settings.steps.get(*filter).traits().accuracy == Accuracy::kNear) {
        expect_near_codes(settings);
      } else {
        EXPECT_TRUE(same_pixels(produce(settings).image, exact_result(*source, settings)))
            << context(settings);
      }
    }
  }
}

TEST_P(FloatKernels, EveryFilterInFloatsIsWithinAThousandthOfWhite) {
  RandomSteps random(3);
  for (const Filter* const filter : all_filters()) {
    for (u32 seed = 0; seed < 12 && !HasFailure() && filter->kind != Filter::Kind::kCodec; ++seed) {
      load(random_image({pick(5, 70), pick(2, 40)}, chance(2), seed));
      Settings settings = alone(random.step(*filter), random);
      settings.precision = Precision::kF32;
      settings.linear = chance(3);
      if (!uses_texture_unit(settings)) expect_near_floats(settings);
    }
  }
}

TEST_P(FloatKernels, BlursInLinearLightAreAsNearFromBytesToBytes) {
  for (u32 seed = 0; seed < 40 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 300), pick(1, 120)}, seed % 4 == 3, seed));
    const bool box = seed % 2 == 0 || seed % 8 == 3;
    const Settings settings = settings_of(
        fmt::format("linear {}={} border={}", box ? "blur" : "gaussian", pick(1, box ? 17 : 8),
                    kBorderNames.at(seed % kBorderNames.size())));
    const Errors errors =
        measure_errors(*source, settings, backend().filter(settings), ErrorUnit::kCodes);
    EXPECT_LE(errors.largest, box ? 0.501 : 0.75) << context(settings);
  }
}

TEST_P(FloatKernels, EveryRadiusOfTheBlurIsExactOnAWidePicture) {
  if (GetParam() == "sim") GTEST_SKIP() << "the radii are those at which the tuned kernels change";
  for (const int radius : {1, 2, 3, 4, 5, 6, 8, 9, 16, 17, 32, 33, 50, 51, 127, 128, 255}) {
    for (const bool alpha : {false, true}) {
      load(random_image({pick(1000, 1100), (2 * radius) + pick(20, 50)}, alpha, 1));
      const Settings settings = settings_of(fmt::format(
          "blur={} border={} {}", radius, kBorderNames.at(static_cast<std::size_t>(pick(0, 5))),
          chance(3) ? "channels=rb transpose" : ""));
      ASSERT_TRUE(same_pixels(produce(settings).image, exact_result(*source, settings)))
          << context(settings);
    }
  }
}

void expect_the_same_in_place(Image picture) {
  const auto source = std::make_shared<const Image>(std::move(picture));
  const auto backend = make_cpu_backend();
  backend->load(source);
  for (const char* const words :
       {"exposure=1 blur=9 border=keep", "gaussian=3 sharpen=1 linear", "median=2 edges grey=mean",
        "blur=3 border=repeat", "convolve=emboss precision=u8", "rotate=90 levels=auto",
        "gaussian=20", "flip=h then blur=2 region=20x500+9+9 then blur=1", ""}) {
    const Image whole = backend->produce(backend->plan(settings_of(words))).image;
    const Image made = filter_on_cpu(source->clone(), settings_of(words)).image;
    ASSERT_TRUE(same_pixels(made, whole)) << words;
    ASSERT_EQ(made.samples(), whole.samples()) << words;
    for (int y = 0; y < made.height() && made.deep(); ++y) {
      const auto bytes = [&](const Image& image) {
        return std::as_bytes(std::span(image.floats().row(y), image.row(y).size()));
      };
      ASSERT_TRUE(std::ranges::equal(bytes(made), bytes(whole))) << words << ", row " << y;
    }
  }
}

TEST(InPlace, GivesWhatTheWholePictureWould) {
  expect_the_same_in_place(deepened(random_image({70, 1300}, true, 1)));
  expect_the_same_in_place(random_image({70, 1300}, false, 1));
}

TEST_P(FloatKernels, AnyListGivesWhatItsStepsGiveInTurn) {
  RandomSteps random(4);
  for (u32 seed = 0; seed < 160 && !HasFailure(); ++seed) {
    const bool floats = seed % 2 == 1;
    load(random_image({pick(2, 50), pick(2, 40)}, false, seed));
    Settings settings =
        random.settings(source->size(), floats ? Accuracy::kNear : Accuracy::kLossy);
    if (floats) settings.precision = Precision::kF32;
    settings.linear = floats && chance(3);
    const Image whole = produce(settings).image;
    const auto apply = [&](const Group& group) {
      Settings part = settings;
      part.steps.edit([&](std::vector<Group>& groups) { groups = {group}; });
      load(produce(part).image);
    };
    for (const Group& group : settings.steps.groups()) {
      if (group.region) {
        apply(group);
        continue;
      }
      for (const Step& step : group.steps) apply({{step}, group.border, {}});
    }
    EXPECT_TRUE(same_pixels(whole, *source)) << to_flags(settings);
  }
}

TEST_P(FloatKernels, FloatsGoOnAfterACodecAndAroundItsRegion) {
  load(random_image({37, 21}, false, 1));
  const Image compressed = result("bc1");
  for (const char* const precision : {"precision=f16", "precision=f32", "linear"}) {
    const Image twice = result(fmt::format("bc1 then transpose then transpose {}", precision));
    EXPECT_TRUE(twice.deep());
    EXPECT_TRUE(same_pixels(twice, compressed)) << precision;
    const Image part = result(fmt::format("bc1 region=9x9+4+4 {}", precision));
    EXPECT_EQ(part(5, 5), compressed(5, 5)) << precision;
    EXPECT_EQ(part(20, 5), (*source)(20, 5)) << precision;
  }
}

TEST(EveryFilter, IsWhollyDescribedAndDocumented) {
  const std::string manual = read_text(GRIDLENS_SOURCE "/docs/filters.md");
  for (const Filter* const filter : all_filters()) {
    EXPECT_FALSE(filter->benchmarks.empty()) << filter->name;
    for (const std::string& flags : filter->benchmarks) {
      EXPECT_TRUE(from_flags(flags).steps.get(*filter).active()) << flags;
    }
    for (const Option& option : filter->options) {
      EXPECT_THAT(manual, testing::HasSubstr(fmt::format("`--{}", option.name)));
      EXPECT_TRUE(option.value_name == nullptr || option.control || !option.examples.empty())
          << option.name;
    }
  }
}

TEST(EveryFilter, ThatOnlyMovesPixelsPutsThemWhereItsGeometrySays) {
  RandomSteps random(5);
  const Image source = random_image({9, 7}, false, 1);
  for (int round = 0; round < 200; ++round) {
    Settings settings = random.settings(source.size(), Accuracy::kExact);
    settings.steps.edit([](std::vector<Group>& groups) {
      for (Group& group : groups) group.region.reset();
    });
    settings.steps.edit_each([](Step& step) {
      step.on = step.filter->kind == Filter::Kind::kGeometry && !step.traits().rounds;
    });
    if (settings.steps.size_problem(source.size())) continue;
    const Image result = exact_result(source, settings);
    const Placement placement = settings.steps.geometry(source.size()).placement;
    const Index at{random.pick(0, result.width() - 1), random.pick(0, result.height() - 1)};
    const Point from = placement.to_source({at.x + 0.5, at.y + 0.5});
    EXPECT_EQ(result(at.x, at.y), source(static_cast<int>(from.x), static_cast<int>(from.y)))
        << to_flags(settings);
  }
}

void expect_sound(const Plan& plan) {
  std::set<std::string> names;
  for (const Pass& pass : plan.passes()) {
    EXPECT_TRUE(names.insert(pass.name()).second) << pass.name();
    EXPECT_NO_THROW(check_pass_name(pass.name()));
    EXPECT_THAT(std::string(embedded(pass.source.file)),
                testing::HasSubstr(fmt::format(" {}(", pass.source.function)));
    if (pass.prepares) continue;
    EXPECT_NE(pass.out_slot, pass.in_slot);
    EXPECT_NE(pass.out_slot, pass.held_slot);
  }
}

TEST(AnyList, HasASoundPlanWhoseGridsLieOnTheResult) {
  RandomSteps random(6);
  for (int round = 0; round < 500 && !HasFailure(); ++round) {
    const ImageInfo image{{random.pick(1, 900), random.pick(1, 900)}, round % 2 == 0};
    Settings settings = random.settings(image.size, Accuracy::kLossy);
    if (round % 3 == 0) settings = settings.untuned();
    settings.linear = round % 5 == 0;
    SCOPED_TRACE(to_flags(settings));
    const Plan plan = plan_for_gpu(settings, image, kH100);
    expect_sound(plan);
    const Geometry geometry = settings.steps.geometry(image.size);
    EXPECT_EQ(plan.result_size(), geometry.size);
    if (plan.passes().front().gathers) continue;
    EXPECT_NEAR(plan.placement(0).to_result({3, 5}).x, geometry.placement.to_result({3, 5}).x,
                1e-6);
    EXPECT_NEAR(plan.placement(0).to_result({3, 5}).y, geometry.placement.to_result({3, 5}).y,
                1e-6);
  }
}

TEST(AnyList, ComesBackFromItsFlagsAndFromAScene) {
  RandomSteps random(7);
  const ScratchFolder folder;
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    Scene scene;
    scene.settings = random.settings({50, 40}, Accuracy::kLossy);
    scene.pinned = random.settings({50, 40}, Accuracy::kLossy).untuned();
    SCOPED_TRACE(to_flags(scene.settings));
    EXPECT_EQ(from_flags(to_flags(scene.settings)), scene.settings);
    save_scene(scene, folder / "scene.toml");
    const Scene read = load_scenes(folder / "scene.toml").at(0);
    EXPECT_EQ(read.settings, scene.settings);
    EXPECT_EQ(read.pinned, scene.pinned);
  }
}

}  // namespace

}  // namespace gridlens

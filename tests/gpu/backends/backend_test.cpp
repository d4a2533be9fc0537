// Every implementation of the chain against the plain reference.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <random>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/core/teaching.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/channels/channels.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/transpose/transpose.hpp"
#include "tests/support/random_steps.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

enum class Kernels : u8 { kTuned, kTeaching, kMixed };

struct Implementation {
  std::string name;
  i64 vector_target = 0;  ///< 0 for CUDA and the simulator.
  Kernels kernels = Kernels::kTuned;
  std::optional<GpuModel> planned_for = std::nullopt;  ///< Another card's launch shapes.
};

std::ostream& operator<<(std::ostream& out, const Implementation& i) { return out << i.name; }

std::vector<Implementation> implementations() {
  std::vector<Implementation> all{{"cuda_tuned"},
                                  {"cuda_tuned_as_t4", 0, Kernels::kTuned, kT4},
                                  {"sim", 0, Kernels::kTeaching},
                                  {"cuda_teaching", 0, Kernels::kTeaching},
                                  {"cuda_mixed", 0, Kernels::kMixed}};
  for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
    all.push_back({fmt::format("cpu_{}", hwy::TargetName(target)), target});
  }
  return all;
}

class Chain : public testing::TestWithParam<Implementation> {
 protected:
  void SetUp() override {
    if (GetParam().vector_target != 0) {
      hwy::SetSupportedTargetsForTest(GetParam().vector_target);
      backend_ = make_cpu_backend();
    } else if (simulated()) {
      backend_ = make_sim_backend();
    } else if (const std::string why = why_no_cuda(); !why.empty()) {
      GTEST_SKIP() << why;
    } else {
      backend_ = make_cuda_backend();
    }
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static bool simulated() { return GetParam().name == "sim"; }

  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  bool chance(int in) { return pick(1, in) == 1; }

  void load(Image image) {
    source_ = std::make_shared<const Image>(std::move(image));
    backend_->load(source_);
  }

  Settings random_settings(int most_radius, int most_cell) {
    Settings s;
    if (chance(4)) put_step(s, filters::channels::Values{{chance(2), chance(2), chance(2)}});
    filters::grey::Values weights =
        filters::grey::kPresets.at(static_cast<std::size_t>(pick(0, 3))).weights;
    if (chance(2)) {
      weights = {};
      for (float& w : weights.rgb) {
        w = static_cast<float>(pick(-50, 100)) / (chance(4) ? 50.F : 200.F);
      }
    }
    put_step(s, weights, chance(2));
    if (!chance(4)) put_step(s, filters::blur::Values{pick(0, most_radius)});
    set_border(s, pick(0, 5));
    if (chance(3)) put_step(s, filters::pool::Values{chance(3) ? 2 : pick(1, most_cell)});
    put_step(s, filters::transpose::Values{}, chance(2));
    s.rounding = static_cast<Rounding>(pick(0, 3));
    return s;
  }

  Kernel random_kernel(const Filter& filter) {
    const Kernels kernels = GetParam().kernels;
    if (filter.ladder.empty() || kernels == Kernels::kTuned ||
        (kernels == Kernels::kMixed && chance(2))) {
      return Kernel::kTuned;
    }
    return static_cast<Kernel>(pick(1, static_cast<int>(filter.ladder.size())));
  }

  /// Runs the filters by this implementation's kernels, under a random launch.
  const Image& filter(Settings& settings) {
    for (const Filter* const each : all_filters()) settings.kernel(*each) = random_kernel(*each);
    settings.mapping = chance(3) ? Mapping::kColumn : Mapping::kRow;
    settings.resident = chance(4) ? pick(1, kMaxBlocksPerSm) : 0;
    const int side = chance(2) ? 1 << pick(0, 10) : pick(1, 40);
    settings.block = {side, chance(2) ? kMaxBlockThreads / side : pick(1, kMaxBlockThreads / side)};
    const Step blur = settings.steps.get(filter_of<filters::blur::Values>());
    const bool slow =
        simulated() && source_->size().area() * blur.as<filters::blur::Values>().radius > 100'000;
    if (slow || kernel_problem(settings, backend_->device().model())) {
      settings.kernel(*blur.filter) = filters::blur::kSeparable;
    }
    const auto& gpu = GetParam().planned_for;
    backend_->run(gpu ? plan_for_gpu(settings, describe(*source_), *gpu) : backend_->plan(settings),
                  {});
    return backend_->result();
  }

  [[nodiscard]] std::string context(const Settings& settings) const {
    return fmt::format("{}x{}{} {}", source_->width(), source_->height(),
                       describe(*source_).opaque ? "" : " with alpha", to_flags(settings));
  }

  void expect_reference(Settings settings) {
    const Image& result = filter(settings);
    EXPECT_TRUE(same_pixels(result, exact_result(*source_, settings))) << context(settings);
  }

 private:
  std::unique_ptr<Backend> backend_;
  std::shared_ptr<const Image> source_;
  std::mt19937 random_{20261225};
};

TEST_P(Chain, MatchesTheReferenceOnSmallPictures) {
  for (u32 seed = 0; seed < 250 && !HasFailure(); ++seed) {
    load(random_image({chance(8) ? 1 : pick(1, 70), chance(8) ? 1 : pick(1, 40)}, chance(2), seed));
    expect_reference(random_settings(5, 9));
  }
}

TEST_P(Chain, RandomListsOfExactStepsMatchTheReference) {
  RandomSteps random(1);
  for (u32 seed = 0; seed < 200 && !HasFailure(); ++seed) {
    const Size size{pick(1, seed % 10 == 0 ? 300 : 50), pick(1, 40)};
    load(random_image(size, chance(2), seed));
    expect_reference(random.settings(size, Accuracy::kExact));
  }
}

TEST_P(Chain, MatchesTheReferenceWhenTheWindowExceedsThePicture) {
  for (u32 seed = 0; seed < 60 && !HasFailure(); ++seed) {
    const bool huge = seed % 4 == 0;
    load(random_image({pick(1, huge ? 3 : 9), pick(1, huge ? 3 : 9)}, chance(2), seed));
    expect_reference(
        random_settings(huge ? filters::blur::kMaxRadius : 25, filters::pool::kMaxCell));
  }
}

TEST_P(Chain, MatchesTheReferenceAcrossTileBoundaries) {
  const bool tuned = GetParam().kernels == Kernels::kTuned;
  for (u32 seed = 0; seed < 30 && !HasFailure(); ++seed) {
    const Size size{pick(400, 1500), pick(1, 400)};
    load(random_image(chance(3) ? size.transposed() : size, chance(2), seed));
    const int most_radius = tuned && chance(2) ? filters::blur::kMaxRadius : 20;
    expect_reference(random_settings(most_radius, chance(2) ? filters::pool::kMaxCell : 12));
  }
}

TEST_P(Chain, TakesTheLongestSides) {
  for (const Size size : {Size{kMaxSide, 1}, Size{2, kMaxSide}}) {
    load(random_image(size, true, 1));
    expect_reference(settings_of("blur=1 border=mirror transpose"));
    expect_reference(settings_of("grey=bt709 pool=3"));
  }
}

TEST_P(Chain, SumsDoNotOverflowOnBrightPictures) {
  for (const u8 alpha : std::array<u8, 2>{255, 254}) {
    Image bright = flat_image({530, 520}, {255, 254, 255, 255});
    bright(300, 300).a = alpha;
    load(std::move(bright));
    for (const char* const stage : {"blur=90", "blur=91", "blur=127", "blur=128", "blur=255",
                                    "pool=181", "pool=182", "pool=256"}) {
      expect_reference(settings_of(fmt::format("{} round=up", stage)));
      expect_reference(settings_of(fmt::format("grey=1,0,0 {} round=zero", stage)));
    }
  }
}

TEST_P(Chain, BreaksTiesToEven) {
  // Stripes of v and v + 1 put many means exactly half-way.
  Image stripes({64, 24});
  for (int y = 0; y < stripes.height(); ++y) {
    for (int x = 0; x < stripes.width(); ++x) {
      const auto level = [&](int base) { return static_cast<u8>(base + (x % 2)); };
      stripes(x, y) = {level(0), level(101), level(254), 255};
    }
  }
  load(std::move(stripes));
  for (const char* const stage : {"blur=3", "blur=40", "pool=2", "pool=6", "grey=0,0.5,0"}) {
    for (const char* const rounding : kRoundingNames) {
      expect_reference(settings_of(fmt::format("{} round={}", stage, rounding)));
    }
  }
}

TEST_P(Chain, GreyMeanIsExactForEverySum) {
  Image sums({766, 1});
  for (int sum = 0; sum < sums.width(); ++sum) {
    const auto part = [&](int offset) { return static_cast<u8>((sum + offset) / 3); };
    sums(sum, 0) = {part(0), part(1), part(2), 255};
  }
  load(std::move(sums));
  for (const char* const rounding : kRoundingNames) {
    expect_reference(settings_of(fmt::format("grey=mean round={}", rounding)));
  }
}

TEST_P(Chain, MostlyClearPicturesKeepTheirFewColours) {
  Image sparse = flat_image({90, 30}, {200, 100, 50, 0});
  for (int i = 0; i < 12; ++i) sparse(pick(0, 89), pick(0, 29)).a = static_cast<u8>(pick(1, 3));
  load(std::move(sparse));
  for (const char* const words :
       {"blur=0", "pool=1", "blur=4 round=up", "grey=pmpp blur=2 border=zero", "blur=3 border=keep",
        "pool=2 round=up", "pool=5"}) {
    expect_reference(settings_of(words));
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Chain, testing::ValuesIn(implementations()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gridlens

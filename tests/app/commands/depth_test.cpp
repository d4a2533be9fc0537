// Deep files, layers, .dds and the error's figures, through the real program.
#include <stb_dxt.h>

#include <numeric>

#include "app/io/codecs/vips.hpp"
#include "app/io/frame_cache.hpp"
#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "tests/support/animations.hpp"
#include "tests/support/commands.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Depth : public Commands {
 protected:
  Picture render(const std::string& input, const std::string& output, const Words& flags = {}) {
    const Finished finished = gridlens(Words{"render", input, "-o", output} + flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    said = finished.out + finished.err;
    return output.ends_with(".dds") ? Picture{} : load_picture(folder / output);
  }

  /// Every 16-bit code, in each channel.
  void write_all_codes() const {
    std::string bytes = "P6\n256 256\n65535\n";
    for (u32 i = 0; i < 3 * 65536; ++i) {
      const u32 code = (i / 3 * std::array{1U, 3U, 65535U}[i % 3]) % 65536;
      bytes += {static_cast<char>(code >> 8), static_cast<char>(code)};
    }
    write_text(folder / "deep.ppm", bytes);
  }

  std::string said;
};

TEST_F(Depth, SixteenBitsSurviveEveryFormatThatHoldsThem) {
  write_all_codes();
  for (const std::string name : {"a.png", "a.tif", "a.pnm", "a.pfm", "a.exr"}) {
    const bool floats = name == "a.pfm" || name == "a.exr";
    EXPECT_EQ(render("deep.ppm", name, {"--transpose"}).depth, floats ? 32 : 16);
    for (const char* const rounding : {"nearest", "zero", "up"}) {
      render(name, "back.ppm", {"--transpose", "--round", rounding});
      EXPECT_TRUE(read_text(folder / "back.ppm") == read_text(folder / "deep.ppm"))
          << name << ' ' << rounding;
    }
  }
  render("deep.ppm", "back.ppm", {"--linear"});
  EXPECT_TRUE(read_text(folder / "back.ppm") == read_text(folder / "deep.ppm"));
}

TEST_F(Depth, TheDepthIsTheSourcesUnlessItIsGiven) {
  write_all_codes();
  EXPECT_EQ(render("in.png", "a.png", {"--precision", "f32", "--blur", "1"}).depth, 8);
  EXPECT_EQ(render("deep.ppm", "a.png", {"--depth", "8"}).depth, 8);
  EXPECT_EQ(said, "");
  EXPECT_EQ(render("deep.ppm", "a.png", {"--size", "100x50"}).depth, 16);
  EXPECT_EQ(render("deep.ppm", "a.pgm", {"--grey", "mean"}).depth, 16);
  EXPECT_TRUE(same_pixels(*render("in.png", "a.png", {"--depth", "16"}).image, source));
  EXPECT_EQ(load_picture(folder / "a.png").depth, 16);
  render("deep.ppm", "a.jpg");
  EXPECT_THAT(said, HasSubstr("precision past 8 bits"));
  expect_failure({"render", "in.png", "-o", "a.jpg", "--depth", "16"}, 2, "at 16 bits");
  expect_failure({"render", "in.png", "-o", "b.pgm"}, 1, "only grey");
}

TEST_F(Depth, FloatsPassFromFileToFileAsTheyAre) {
  render("sample:specials", "first.pfm");
  for (const std::string name : {"a.tif", "a.exr", "a.pfm"}) {
    EXPECT_EQ(render("first.pfm", name, {"--linear"}).depth, 32);
    render(name, "back.pfm");
    EXPECT_TRUE(read_text(folder / "back.pfm") == read_text(folder / "first.pfm")) << name;
  }
  const auto radiance = render("first.pfm", "a.hdr").image;
  EXPECT_NEAR(radiance->floats()(112, 20)[0], 1e30F, 1e28F);
  EXPECT_EQ(radiance->floats()(16, 20)[0], 0) << "NaN";
  render("a.hdr", "b.hdr");
  EXPECT_TRUE(read_text(folder / "b.hdr") == read_text(folder / "a.hdr"));
  EXPECT_EQ((*render("first.pfm", "a.png").image)(16, 20), (Rgba{0, 0, 0, 255}));
  EXPECT_THAT(said, HasSubstr("values past white"));
}

TEST_F(Depth, AFloatFilesProfileCountsAndClipsNothing) {
  const auto with_profile = [&](const std::string& profile) {
    std::array<float, 9> floats{0.5F, 1e4F, NAN, 0.5F, 0.5F, 0.5F, 2, 0, 0};
    with_vips("the file could not be made", [&] {
      vips::VImage::new_from_memory(floats.data(), sizeof floats, 3, 1, 3, VIPS_FORMAT_FLOAT)
          .write_to_file((folder / "light.tif" + "[profile=" + profile + "]").c_str());
    });
    return load_picture(folder / "light.tif").image;
  };
  const auto same = with_profile("srgb");
  EXPECT_NEAR(same->floats()(1, 0)[0], 0.214, 1e-3);
  EXPECT_GT(same->floats()(0, 0)[1], 1e8F);
  EXPECT_TRUE(std::isnan(same->floats()(0, 0)[2]));
  const auto wide = with_profile("p3");
  EXPECT_TRUE(std::isnan(wide->floats()(0, 0)[2]));
  EXPECT_NEAR(wide->floats()(1, 0)[1], 0.214, 1e-3);
  constexpr double kLightOfTwo = 4.954;  // On sRGB's curve.
  EXPECT_NEAR(wide->floats()(2, 0)[0], kLightOfTwo * 1.2249, 0.2);
  EXPECT_NEAR(wide->floats()(2, 0)[1], kLightOfTwo * -0.0421, 0.01);
}

TEST_F(Depth, ATintTooFineForBytesIsNotGrey) {
  write_text(folder / "tint.ppm", "P3 1 1 65535 30000 30001 30000\n");
  expect_failure({"render", "tint.ppm", "-o", "a.pgm"}, 1, "only grey");
}

TEST_F(Depth, LayersAreNotLostWithoutAWord) {
  save_animation(folder / "pages.tif", {16, 8}, {0, 0, 0});
  render("pages.tif", "a.png");
  EXPECT_THAT(said, HasSubstr("only the first of 3 layers"));
  render("pages.tif", "a.png", {"--layer", "0"});
  EXPECT_EQ(said, "");
  expect_failure({"render", "pages.tif", "-o", "./pages.tif", "--overwrite"}, 1, "it has 3 layers");
  EXPECT_EQ(load_picture(folder / "pages.tif").layers, 3);
}

TEST_F(Depth, AlphaSurvivesTheDeepFormats) {
  for (const auto& [name, depth] : {std::pair{"a.exr", "32"}, {"a.tif", "32"}, {"a.tif", "16"}}) {
    EXPECT_EQ(largest_difference(*render("in.png", name, {"--depth", depth}).image, source), 0)
        << name << depth;
  }
}

TEST_F(Depth, TheGradientsGreyBeginsAsStated) {
  const auto grey = render("sample:gradient", "a.pfm", {"--grey", "bt601"}).image;
  ASSERT_EQ(grey->size(), (Size{512, 512}));
  EXPECT_NEAR(grey->floats()(0, 0)[0], 0.057, 1e-8);
  EXPECT_NEAR(grey->floats()(1, 0)[2], 0.057584, 5e-8);
}

TEST_F(Depth, ValuesOutOfRangeAreRefusedByName) {
  const auto refused = [&](const Words& flags, const char* cause) {
    expect_failure(Words{"render", "in.png", "-o", "a.png"} + flags, 2, cause);
  };
  refused({"--resize", "0x0"}, "--resize: a picture of 0×0 has no pixels");
  refused({"--resize", "70000x1"}, "65,535");
  refused({"--resize", "30000x30000"}, "500 megapixels");
  refused({"--grey", "nan,0,0"}, "--grey");
  refused({"--shift", "1,inf"}, "--shift: 'inf'");
  refused({"--shift", "1,5,2"}, "decimal commas");
  refused({"--layer", "nan"}, "--layer: 'nan' is not a number");
  expect_failure({"render", "in.png", "-o", "a.dds", "--errors", "codes"}, 2, "heat map");
  refused({"--precision", "f64"}, "u8, f16, f32");
  expect_failure({"render", "in.png", "-o", "a.png", "--resize", "8000x8000", "--errors", "codes"},
                 1, "40 megapixels");
  EXPECT_FALSE(fs::exists(folder / "a.png"));
  EXPECT_EQ(settings_of("shift=−1,5;2,25"), settings_of("shift=-1.5,2.25"));
}

TEST_F(Depth, TheErrorShowsRoundingHalvesAndOddValues) {
  const auto errors = [](const std::string& name, const std::string& words, ErrorUnit unit) {
    const auto image = load_picture(name).image;
    const auto cpu = make_cpu_backend();
    cpu->load(image);
    return measure_errors(*image, settings_of(words),
                          cpu->produce(cpu->plan(settings_of(words))).image, unit);
  };
  save_image(random_image({200, 100}, false, 1), folder / "noise.png");
  const Errors nearest = errors(folder / "noise.png", "blur=3", ErrorUnit::kCodes);
  EXPECT_NEAR(nearest.largest, 0.5, 1e-9);
  EXPECT_NEAR(nearest.mean, 0.25, 0.01);
  EXPECT_NEAR(nearest.bias, 0, 0.01);
  EXPECT_EQ(std::accumulate(nearest.histogram.begin(), nearest.histogram.end(), i64{0}), 200 * 100);
  EXPECT_NEAR(errors(folder / "noise.png", "blur=3 round=zero", ErrorUnit::kCodes).bias, -0.49,
              0.01);
  EXPECT_EQ(errors(folder / "noise.png", "transpose", ErrorUnit::kCodes).largest, 0);
  EXPECT_NEAR(errors(folder / "noise.png", "precision=f16", ErrorUnit::kUlps).largest, 0.49, 0.01);
  EXPECT_NEAR(errors(folder / "noise.png", "precision=f32", ErrorUnit::kUlps).largest, 0.49, 0.01);

  const Errors odd = errors("sample:specials", "blur=2", ErrorUnit::kUlps);
  EXPECT_EQ(odd.odd, (std::array<i64, 3>{25, 50, i64{15} * 15}));
  EXPECT_EQ(odd.unmatched, 0);
  EXPECT_LT(odd.largest, 4);
  EXPECT_EQ(odd.map(16, 20), kOddityColours[0]);
  EXPECT_EQ(errors("sample:specials", "precision=f16", ErrorUnit::kUlps).unmatched, 1) << "1e30";

  EXPECT_EQ((*render("sample:specials", "map.png", {"--blur", "2", "--errors", "ulps"}).image),
            odd.map);
  EXPECT_THAT(said, HasSubstr("25 NaN, 50 infinite, 225 denormal"));
}

TEST_F(Depth, ALayerIsRoundedAndClamped) {
  for (const std::string name : {"film.gif", "film.webp", "pages.tif"}) {
    save_animation(folder / name, {16, 8}, {50, 50, 50, 50});
    for (const auto& [typed, layer] : {std::pair{"-3", 0},
                                       {"0.5", 0},
                                       {"1.5", 2},
                                       {"2,5", 2},
                                       {"1", 1},
                                       {"99", 3},
                                       {"1e12", 3}}) {
      EXPECT_EQ((*render(name, "a.png", {"--layer", typed}).image)(3, 3), frame_colour(layer))
          << name << ' ' << typed;
    }
  }
  EXPECT_TRUE(same_pixels(*render("in.png", "a.png", {"--layer", "2"}).image, source));
}

TEST_F(Depth, AFrameCacheKeepsItsBudgetAndGivesLayersInAnyOrder) {
  std::vector<int> delays(40, 30);
  delays[1] = 250;
  for (const std::string name : {"film.gif", "film.webp", "pages.tif"}) {
    save_animation(folder / name, {64, 32}, delays);
    const Picture first = load_picture(folder / name);
    ASSERT_EQ(first.layers, 40);
    EXPECT_EQ(first.delays_ms ? *first.delays_ms : std::vector<int>{},
              name == "pages.tif" ? std::vector<int>{} : delays);
    const std::size_t budget = 5 * first.image->capacity();
    FrameCache cache(first, {}, budget);
    Progress progress;
    for (const int step : {1, 7, 39}) {
      for (int i = 0; i < 80; ++i) {
        ASSERT_EQ((*cache.layer(i * step % 40, progress).image)(9, 9), frame_colour(i * step % 40))
            << name;
      }
    }
    EXPECT_EQ(cache.held_bytes(), budget);
  }
}

TEST_F(Depth, ADdsIsReadBackByImageMagick) {
  if (run({"sh", "-c", "command -v convert"}).status != 0) {
    GTEST_SKIP() << "ImageMagick is not installed";
  }
  const auto preview = render("in.png", "a.png", {"--blur", "2", "--bc1"}).image;
  EXPECT_THAT(said, HasSubstr("BC1 drops the transparency"));
  render("in.png", "a.dds", {"--blur", "2"});
  EXPECT_THAT(said, HasSubstr("BC1 drops the transparency"));
  EXPECT_EQ(fs::file_size(folder / "a.dds"), 128 + (8 * 19 * 11));
  ASSERT_EQ(run({"convert", folder / "a.dds", folder / "back.ppm"}).status, 0);
  EXPECT_TRUE(same_pixels(*load_picture(folder / "back.ppm").image, *preview));
}

double stb_dxt_psnr(const Image& image) {
  Image decoded(image.size());
  const Size blocks = bc1_blocks(image.size());
  for (int b = 0; b < blocks.area(); ++b) {
    const auto place = [&](int i) {
      return Index{std::min((b % blocks.width * 4) + (i % 4), image.width() - 1),
                   std::min((b / blocks.width * 4) + (i / 4), image.height() - 1)};
    };
    std::array<Rgba, kBc1Pixels> pixels{};
    for (int i = 0; i < 16; ++i) {
      pixels.at(static_cast<std::size_t>(i)) = image(place(i).x, place(i).y);
    }
    Bc1Block block{};
    stb_compress_dxt_block(reinterpret_cast<u8*>(&block), &pixels.front().r, 0, STB_DXT_HIGHQUAL);
    for (int i = 0; i < 16; ++i) {
      decoded(place(i).x, place(i).y) = block.palette()[block.index(i % 4, i / 4)];
    }
  }
  return psnr(image, decoded);
}

TEST(Bc1, IsNoWorseThanStbDxt) {
  std::vector<std::string> names{"sample:balloons", "sample:chart"};
  if (const char* const images = std::getenv("GRIDLENS_TEST_IMAGES")) {
    for (const auto& entry : fs::directory_iterator(fs::path(images) / "photos")) {
      names.push_back(entry.path());
    }
  }
  for (const std::string& name : names) {
    const auto image = load_picture(name).image;
    const auto cpu = make_cpu_backend();
    cpu->load(image);
    EXPECT_GE(psnr(*image, cpu->filter(settings_of("bc1"))), stb_dxt_psnr(*image)) << name;
  }
}

TEST(RealFiles, LaterFramesAreTheirReferences) {
  const char* const images = std::getenv("GRIDLENS_TEST_IMAGES");
  if (images == nullptr) GTEST_SKIP() << "GRIDLENS_TEST_IMAGES is not set";
  int compared = 0;
  for (const auto& entry : fs::directory_iterator(fs::path(images) / "expected/gif")) {
    const fs::path stem = entry.path().stem();
    if (!stem.extension().string().starts_with(".layer")) continue;
    const int layer = std::stoi(stem.extension().string().substr(6));
    const Picture first =
        load_picture(fs::path(images) / "gif" / fs::path(stem).replace_extension(".gif"));
    const auto expected = load_picture(entry.path()).image;
    Progress progress;
    EXPECT_EQ(largest_difference(*load_layer(first, layer, progress).image, *expected), 0) << stem;
    FrameCache cache(first, {});
    cache.layer(1, progress);
    EXPECT_EQ(largest_difference(*cache.layer(layer, progress).image, *expected), 0) << stem;
    ++compared;
  }
  EXPECT_GT(compared, 0);
}

}  // namespace
}  // namespace gridlens

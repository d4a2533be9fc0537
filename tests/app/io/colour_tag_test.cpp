// Files that name their colours by number. The expected values are from BT.2100 and CSS Color 4.
#include "app/io/colour/colour_tag.hpp"

#include "app/io/codecs/png_chunks.hpp"
#include "app/saving_rules.hpp"
#include "tests/support/formats.hpp"

namespace gridlens {
namespace {

constexpr ColourTag kP3{12, 13};
constexpr ColourTag kPq{9, 16};
constexpr ColourTag kHlg{9, 18};

std::string big_endian_bytes(u64 value, int length) {
  std::string bytes;
  while (length-- > 0) bytes += static_cast<char>(value >> (8 * length));
  return bytes;
}

std::string numbers(ColourTag tag, int length) {
  return big_endian_bytes(static_cast<u64>(tag.primaries), length) +
         big_endian_bytes(static_cast<u64>(tag.curve), length);
}

class Tagged : public Formats {
 protected:
  std::string flat(Rgba colour, const std::string& format) {
    return by_vips(flat_image({64, 64}, colour), format.c_str());
  }

  std::shared_ptr<const Image> png(Rgba colour, ColourTag tag, const std::string& options = {}) {
    return tagged_png(flat(colour, ".png" + options), tag);
  }

  std::shared_ptr<const Image> tagged_png(std::string bytes, ColourTag tag) {
    constexpr std::size_t kAfterHeader = 33;
    const std::string chunk =
        framed_chunk("cICP", numbers(tag, 1) + big_endian_bytes(tag.narrow ? 0 : 1, 2));
    return in_srgb(from_bytes(bytes.insert(kAfterHeader, chunk)));
  }

  static void expect_near(const Image& image, Rgba colour, int tolerance = 1) {
    EXPECT_LE(largest_difference(image, flat_image(image.size(), colour)), tolerance)
        << image(0, 0);
  }
};

TEST_F(Tagged, PrimariesAndCurvesAreConverted) {
  expect_near(*png({234, 51, 35, 255}, kP3), {255, 0, 0, 255}, 2);
  expect_near(*png({200, 100, 50, 77}, kP3), {215, 93, 31, 77});
  expect_near(*png({128, 128, 128, 255}, {1, 8}), {188, 188, 188, 255});
  expect_near(*png({20, 20, 20, 255}, {1, 4}), {12, 12, 12, 255});
}

TEST_F(Tagged, AGreyPngHasItsCurveAndANarrowOneItsRange) {
  with_vips("libvips", [&] {
    (vips::VImage::black(4, 4) + 128)
        .cast(VIPS_FORMAT_UCHAR)
        .write_to_file((folder / "grey.png").c_str());
  });
  const std::string grey = read_text(folder / "grey.png");
  expect_near(*tagged_png(grey, {1, 8}), {188, 188, 188, 255});
  expect_near(*tagged_png(grey, {1, 1}), {128, 128, 128, 255}, 0);
  expect_near(*png({235, 16, 125, 99}, {1, 1, true}), {255, 0, 127, 99}, 0);
  EXPECT_NEAR(png({180, 180, 180, 255}, {9, 18, true})->floats()(0, 0)[1], 1, 0.01);
}

TEST_F(Tagged, SrgbAndUnknownNumbersChangeNothing) {
  for (const ColourTag tag : {ColourTag{}, ColourTag{2, 2}, ColourTag{1, 1}, ColourTag{200, 0}}) {
    expect_near(*png({200, 100, 5, 255}, tag), {200, 100, 5, 255}, 0);
  }
}

TEST_F(Tagged, HdrBecomesLightThatGoesPastWhite) {
  const auto peak = png({255, 255, 255, 51}, kPq);
  EXPECT_EQ(peak->samples(), Samples::kLight);
  EXPECT_NEAR(peak->floats()(0, 0)[1], 10'000. / 203, 0.05);
  EXPECT_NEAR(peak->floats()(0, 0)[3], 0.2, 1e-6);
  expect_near(*peak, {255, 255, 255, 51}, 0);
  EXPECT_NEAR(png({255, 255, 255, 255}, kHlg)->floats()(0, 0)[1], 3.774, 0.01);

  EXPECT_NEAR(kPq.light(0.5807), 1, 1e-3);
  EXPECT_NEAR(kPq.light(0.38), 26. / 203, 3e-3);
  EXPECT_EQ(kPq.light(0), 0);
  EXPECT_EQ(kHlg.light(0.75), 1);
  EXPECT_NEAR(kHlg.light(0.38), 0.18, 3e-3);
}

TEST_F(Tagged, APngsTagOutranksItsProfile) {
  expect_near(*png({200, 100, 50, 255}, kP3, "[profile=srgb]"), {215, 93, 31, 255});
  EXPECT_EQ(png({200, 100, 50, 255}, kPq, "[profile=srgb]")->samples(), Samples::kLight);
}

TEST_F(Tagged, AnHdrPhotographIsNotReplacedByAClippedOne) {
  png({255, 255, 255, 255}, kPq);
  std::filesystem::copy(path, folder / "hdr.png");
  EXPECT_THAT(why_irreplaceable(load_picture(folder / "hdr.png"), folder / "hdr.png"),
              testing::HasSubstr("dynamic range"));
}

TEST_F(Tagged, AnAvifsTagIsApplied) {
  save_image(flat_image({64, 64}, {200, 100, 50, 255}), folder / "a.avif", {.quality = 95});
  std::string bytes = read_text(folder / "a.avif");
  bytes.replace(bytes.find("colrnclx") + 8, 4, numbers(kP3, 2));
  expect_near(*in_srgb(from_bytes(bytes)), {215, 93, 31, 255}, 3);
}

}  // namespace
}  // namespace gridlens

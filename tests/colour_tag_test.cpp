// Files that name their colours by number. The expected values are from BT.2100 and CSS Color 4.
#include "app/io/colour_tag.hpp"

#include <boost/crc.hpp>

#include "tests/formats.hpp"

namespace gridlens {
namespace {

using namespace std::string_literals;

constexpr ColourTag kP3{12, 13};
constexpr ColourTag kPq{9, 16};
constexpr ColourTag kHlg{9, 18};

std::string big_endian(u64 value, int length) {
  std::string bytes;
  while (length-- > 0) bytes += static_cast<char>(value >> (8 * length));
  return bytes;
}

std::string numbers(ColourTag tag, int length) {
  return big_endian(static_cast<u64>(tag.primaries), length) +
         big_endian(static_cast<u64>(tag.curve), length);
}

std::string box(const std::string& type, const std::string& body) {
  return big_endian(body.size() + 8, 4) + type + body;
}

std::string nclx(ColourTag tag) { return box("colr", "nclx" + numbers(tag, 2) + "\0\6\x80"s); }

std::optional<ColourTag> heif_tag(const std::string& bytes) {
  return heif_colour_tag(InputFile(Descriptor::holding(bytes)));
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
    const std::string chunk = "cICP" + numbers(tag, 1) + big_endian(tag.narrow ? 0 : 1, 2);
    boost::crc_32_type crc;
    crc.process_bytes(chunk.data(), chunk.size());
    return from_bytes(bytes.insert(kAfterHeader, big_endian(4, 4) + chunk + big_endian(crc(), 4)))
        .image;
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

TEST_F(Tagged, AProfileWinsUnlessTheTagIsOfHdr) {
  expect_near(*png({200, 100, 50, 255}, kP3, "[profile=srgb]"), {200, 100, 50, 255});
  EXPECT_EQ(png({200, 100, 50, 255}, kPq, "[profile=srgb]")->samples(), Samples::kLight);
}

TEST_F(Tagged, AnAvifsTagIsApplied) {
  std::string bytes = flat({200, 100, 50, 255}, ".avif[Q=95]");
  const std::size_t at = bytes.find("colrnclx");
  if (at == std::string::npos) GTEST_SKIP() << "libvips writes no AVIF with a tag";
  expect_near(*from_bytes(bytes.replace(at + 8, 4, numbers(kP3, 2))).image, {215, 93, 31, 255}, 3);
}

TEST(HeifTag, IsTheMainPicturesAndNotItsGainMaps) {
  const std::string list = box("ipco", nclx(kPq) + box("colr", "prof1234") + nclx(kP3));
  const auto file = [&](const std::string& primary, const std::string& associations) {
    return box("ftyp", "avif") + big_endian(1, 4) + "mdat" + big_endian(19, 8) + "abc" +
           box("meta", big_endian(0, 4) + box("pitm", primary) +
                           box("iprp", list + box("ipma", associations)));
  };
  const std::string narrow = "\0\0\0\0\0\0\0\2"s + "\0\1\1\x81"s + "\0\2\2\2\x83"s;
  const std::string wide = "\1\0\0\1\0\0\0\2"s + "\0\0\0\1\1\x80\1"s + "\0\0\0\2\1\x80\3"s;
  EXPECT_EQ(heif_tag(file(big_endian(1, 6), narrow)), kPq);
  EXPECT_EQ(heif_tag(file(big_endian(2, 6), narrow)), kP3);
  EXPECT_EQ(heif_tag(file(big_endian(3, 6), narrow)), std::nullopt);
  const std::string whole = file("\1\0\0\0\0\0\0\2"s, wide);
  EXPECT_EQ(heif_tag(whole), kP3);
  for (std::size_t length = 1; length < whole.size(); ++length) {
    EXPECT_NE(heif_tag(whole.substr(0, length)), kPq) << length;
  }
}

}  // namespace
}  // namespace gridlens

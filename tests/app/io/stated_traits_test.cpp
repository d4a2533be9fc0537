// What PNG, JPEG, BMP, TGA and PSD files state of their colours, orientation, alpha and frames.
#include "app/io/codecs/png_chunks.hpp"
#include "app/io/colour/primaries.hpp"
#include "app/io/frame_cache.hpp"
#include "tests/support/formats.hpp"
#include "tests/support/process.hpp"

namespace gridlens {
namespace {

using namespace std::string_literals;

constexpr std::size_t kAfterPngHeader = 33;
constexpr Rgba kInAdobeRgb{170, 65, 65, 255};
constexpr Rgba kInSrgb{196, 62, 62, 255};

template <class... Values>
std::string network_order(Values... values) {
  std::string bytes;
  const auto add = [&](const std::string& value) { bytes.append(value.rbegin(), value.rend()); };
  (add(raw(values)), ...);
  return bytes;
}

std::string saved(const Image& image, const char* ending) {
  Progress progress;
  return encode_image(image, *saved_format(ending), {}, progress).bytes;
}

class StatedTraits : public Formats {
 protected:
  void expect_shown(const std::string& bytes, Rgba colour, int tolerance = 1) {
    const std::shared_ptr<const Image> shown = in_srgb(from_bytes(bytes));
    EXPECT_LE(largest_difference(*shown, flat_image(shown->size(), colour)), tolerance)
        << (*shown)(0, 0);
  }
};

TEST_F(StatedTraits, PngGammaAndChromaticitiesCountUnlessItSaysSrgb) {
  const auto with = [&](Rgba colour, const std::string& chunks) {
    return saved(flat_image({2, 2}, colour), ".png").insert(kAfterPngHeader, chunks);
  };
  constexpr Rgba kGrey{128, 128, 128, 255};
  const std::string linear = framed_chunk("gAMA", network_order(100'000));
  const std::string usual = framed_chunk("gAMA", network_order(45'455));
  expect_shown(with(kGrey, linear), {188, 188, 188, 255});
  expect_shown(with(kGrey, linear + framed_chunk("sRGB", "\0"s)), kGrey, 0);
  expect_shown(with({9, 9, 9, 255}, usual), {9, 9, 9, 255}, 0);
  expect_shown(
      with(kInAdobeRgb, usual + framed_chunk("cHRM", network_order(31'270, 32'900, 64'000, 33'000,
                                                                   21'000, 71'000, 15'000, 6000))),
      kInSrgb);
}

TEST_F(StatedTraits, PngOrientationMayFollowThePixels) {
  std::string png = saved(flat_image({5, 2}, {}), ".png");
  const std::string exif = "II*\0"s + raw(8, u16{1}, u16{274}, u16{3}, 1, 6, 0);
  EXPECT_EQ(from_bytes(png.insert(png.size() - PngChunk::kFraming, framed_chunk("eXIf", exif)))
                .image->size(),
            (Size{2, 5}));
}

TEST_F(StatedTraits, AnAnimatedPngHasItsFrames) {
  constexpr Rgba kRed{255, 0, 0, 255};
  constexpr Rgba kBlue{0, 0, 255, 255};
  const auto control = [](int number, int width, int left) {
    return framed_chunk("fcTL", network_order(number, width, 1, left, 0, u16{1}, u16{20}, u16{0}));
  };
  const InputFile patch(Descriptor::holding(saved(flat_image({1, 1}, kBlue), ".png")));
  std::string pixels;
  for (const PngChunk& chunk : png_chunks(patch)) {
    if (chunk.type == "IDAT") pixels += chunk.data(patch);
  }
  std::string png = saved(flat_image({2, 1}, kRed), ".png");
  png.insert(png.size() - PngChunk::kFraming,
             control(1, 1, 1) + framed_chunk("fdAT", network_order(2) + pixels));
  const Picture picture = from_bytes(
      png.insert(kAfterPngHeader, framed_chunk("acTL", network_order(2, 0)) + control(0, 2, 0)));
  ASSERT_EQ(picture.layers, 2);
  EXPECT_THAT(*picture.delays_ms, testing::ElementsAre(50, 50));
  Progress progress;
  EXPECT_TRUE(
      same_pixels(*load_layer(picture, 1, progress).image, image_of({2, 1}, {kRed, kBlue})));
  EXPECT_TRUE(same_pixels(*FrameCache(picture, {}).layer(1, progress).image,
                          image_of({2, 1}, {kRed, kBlue})));
}

TEST_F(StatedTraits, ExifAloneCanSayAdobeRgb) {
  write_text(folder / "a.jpg", saved(flat_image({16, 16}, kInAdobeRgb), ".jpg"));
  ASSERT_EQ(
      run({"exiftool", "-n", "-ColorSpace=65535", "-InteropIndex=R03", folder / "a.jpg"}).status,
      0);
  expect_shown(read_text(folder / "a.jpg"), kInSrgb, 2);
}

TEST_F(StatedTraits, ACutJpegOpensIfLittleIsMissingOrAPartWillDo) {
  const std::string whole = saved(random_image({256, 256}, false, 1), ".jpg");
  EXPECT_FALSE(from_bytes(whole).traits->cut_short);
  const Rgba first = (*from_bytes(whole).image)(0, 0);
  EXPECT_TRUE(from_bytes(whole.substr(0, whole.size() - 8)).traits->cut_short);
  expect_refusal(whole.substr(0, whole.size() / 2), "cut short");
  Progress progress;
  progress.accepts_part = true;
  EXPECT_EQ((*load_picture(path, progress).image)(0, 0), first);
}

TEST_F(StatedTraits, ABmpsProfileCounts) {
  const std::string profile = make_profile(kAdobeRgb, kAdobeGamma, false);
  const std::string header = raw(124, 1, 1, u16{1}, u16{24}) + std::string(40, '\0') + "DEBM" +
                             std::string(52, '\0') + raw(128, static_cast<int>(profile.size()), 0);
  expect_shown("BM" + raw(0, 0, 138) + header +
                   raw(kInAdobeRgb.b, kInAdobeRgb.g, kInAdobeRgb.r, u8{0}) + profile,
               kInSrgb);
}

TEST_F(StatedTraits, ATgaSaysWhatItsFourthByteIs) {
  const auto tga = [](char attributes) {
    const std::string picture =
        raw(u16{0}, u8{2}, u8{0}, 0, 0, u16{1}, u16{1}, u8{32}, u8{8}) + "\x10\x20\x40\x80";
    return picture + raw(u16{495}) + std::string(492, '\0') + attributes + raw(22, 0) +
           "TRUEVISION-XFILE.\0"s;
  };
  expect_shown(tga(0), {64, 32, 16, 255}, 0);
  expect_shown(tga(2), {64, 32, 16, 255}, 0);
  expect_shown(tga(3), {64, 32, 16, 128}, 0);
  expect_shown(tga(4), {128, 64, 32, 128}, 1);
}

TEST_F(StatedTraits, PsdAndDdsOpenAsImageMagickWritesThem) {
  const Image card = flat_image({8, 4}, {255, 0, 66, 255});
  save_image(card, folder / "card.png");
  for (const Words& options :
       {Words{"-compress", "none", "psd:-"}, Words{"-compress", "rle", "psd:-"}, Words{"dds:-"},
        Words{"-define", "dds:compression=none", "dds:-"}}) {
    expect_shown(run(Words{"convert", folder / "card.png", "-type", "truecolor"} + options).out,
                 card(0, 0), 2);
  }
}

TEST_F(StatedTraits, AnAvifMayListEachItemsPropertiesApart) {
  constexpr Rgba kColour{40, 90, 200, 100};
  std::string avif = saved(flat_image({8, 8}, kColour), ".avif");
  // The second item's entry gets a box of its own, which moves the items' data.
  constexpr u32 kHeader = 16;
  const auto grow = [&](std::size_t field, u32 more) {
    put_big_endian(avif, field, 4, big_endian(avif, field, 4) + more);
  };
  const std::size_t box = avif.find("ipma") - 4;
  const u32 first = kHeader + 3 + big_endian(avif, box + kHeader + 2, 1);
  const u32 second = kHeader + big_endian(avif, box, 4) - first;
  avif.insert(box + first, network_order(second) + "ipma" + network_order(0, 1));
  avif.replace(box, kHeader, network_order(first) + "ipma" + network_order(0, 1));
  grow(avif.find("iprp") - 4, kHeader);
  grow(avif.find("meta") - 4, kHeader);
  const std::size_t places = avif.find("iloc") + 12;
  for (const std::size_t entry : {places, places + 14}) grow(entry + 6, kHeader);
  expect_shown(avif, kColour, 3);
}

TEST_F(StatedTraits, ARefusalNamesTheFormat) {
  save_image(flat_image({16, 16}, {1, 2, 3, 255}), folder / "card.png");
  expect_refusal(run({"convert", folder / "card.png", "ico:-"}).out, "icon");
  expect_refusal("%PDF-1.4\n", "application/pdf");
}

}  // namespace
}  // namespace gridlens

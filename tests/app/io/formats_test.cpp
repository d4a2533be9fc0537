// Each kind of file, made here by its format's own library or byte by byte.
#include <gmock/gmock.h>
#include <tiffio.h>

#include <cmath>
#include <cstring>

#include "app/io/codecs/vips.hpp"
#include "app/io/decoding/orientation.hpp"
#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "tests/support/formats.hpp"
#include "tests/support/process.hpp"

namespace gridlens {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;
using vips::VImage;

/// Smooth, so that lossy formats keep it nearly.
Image ramps(Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image(x, y) = {static_cast<u8>(x * 255 / size.width), static_cast<u8>(y * 255 / size.height),
                     90, 255};
    }
  }
  return image;
}

struct Kind {
  const char* format;
  const char* saved_as;
  int tolerance;
};

class EachFormat : public Formats, public testing::WithParamInterface<Kind> {};

TEST_P(EachFormat, OpensUnderAnyNameAndIsRefusedWhenCutShort) {
  const auto [format, saved_as, tolerance] = GetParam();
  const Image image = ramps({96, 64});
  const std::string_view name = format;
  if (name == "avif") save_image(image, folder / saved_as, {.quality = 90});
  std::string bytes;
  try {
    bytes = name == "avif" ? read_text(folder / saved_as) : by_vips(image, saved_as);
  } catch (const Error&) {
    if (name != "heic") throw;  // Its encoder is a plugin that few systems have.
  }
  if (bytes.empty()) GTEST_SKIP() << "libvips cannot write it here";
  const Picture picture = from_bytes(bytes);
  EXPECT_EQ(picture.format, format);
  EXPECT_LE(largest_difference(*picture.image, image), tolerance);
  expect_refusal(bytes.substr(0, bytes.size() * 6 / 10), "cut short");
}

INSTANTIATE_TEST_SUITE_P(Every, EachFormat,
                         testing::Values(Kind{"gif", ".gif", 40}, Kind{"webp", ".webp[Q=95]", 8},
                                         Kind{"tiff", ".tif[tile,bigtiff]", 0},
                                         Kind{"heic", ".heic[Q=90]", 8}, Kind{"avif", "a.avif", 8},
                                         Kind{"jp2", ".jp2[lossless]", 0},
                                         Kind{"jxl", ".jxl[lossless]", 0},
                                         Kind{"jpeg", ".jpg[Q=95,interlace]", 6},
                                         Kind{"png", ".png[interlace]", 0}),
                         [](const auto& test) { return test.param.format; });

TEST_F(Formats, DocumentsAndScriptsReachNoLoader) {
  for (const char* const text :
       {"%PDF-1.4\n1 0 obj<<>>endobj", "%!PS-Adobe-3.0\nshowpage",
        "push graphic-context\nviewbox 0 0 9 9",
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>)"}) {
    expect_refusal(text, "which gridlens does not read");
  }
}

TEST_F(Formats, FloatsAreLinearLight) {
  const Image expected = image_of({2, 1}, {{188, 137, 0, 255}, {255, 0, 0, 255}});
  const std::string pixels = raw(0.5F, 0.25F, 0.F, 7.F, -1.F, NAN);
  EXPECT_TRUE(same_pixels(*from_bytes("PF\r\n2 1\r\n-1.0\r\n" + pixels).image, expected));
  EXPECT_EQ(load_picture(path).depth, 32);
  EXPECT_TRUE(same_pixels(*from_bytes("Pf 1 2 1\n\x3F\0\0\0\0\0\0\0"s).image,
                          image_of({1, 2}, {{0, 0, 0, 255}, {188, 188, 188, 255}})));
  EXPECT_LE(largest_difference(
                *from_bytes("#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x80\x80").image,
                image_of({1, 1}, {{188, 137, 188, 255}})),
            1);
}

TEST_F(Formats, ExrIsPremultiplied) {
  const auto attribute = [](const std::string& name_and_type, const std::string& value) {
    return name_and_type + '\0' + raw(static_cast<int>(value.size())) + value;
  };
  std::string channels;
  for (const char* const name : {"A", "B", "G", "R"}) channels += name + "\0"s + raw(2, 0, 1, 1);
  std::string exr = "v/1\x01" + raw(2) + attribute("channels\0chlist"s, channels + '\0') +
                    attribute("compression\0compression"s, "\0"s) +
                    attribute("dataWindow\0box2i"s, raw(0, 0, 0, 0)) +
                    attribute("displayWindow\0box2i"s, raw(0, 0, 0, 0)) +
                    attribute("lineOrder\0lineOrder"s, "\0"s) +
                    attribute("pixelAspectRatio\0float"s, raw(1.F)) +
                    attribute("screenWindowCenter\0v2f"s, raw(0.F, 0.F)) +
                    attribute("screenWindowWidth\0float"s, raw(1.F)) + '\0';
  exr += raw(u64{exr.size() + 8}, 0, 16, 0.25F, 0.F, 0.125F, 0.25F);
  EXPECT_TRUE(same_pixels(*from_bytes(exr).image, image_of({1, 1}, {{255, 188, 0, 64}})));
  expect_refusal(exr.substr(0, exr.size() - 6), "cut short");
}

TEST_F(Formats, TgaRunsPalettesAndAlpha) {
  const auto header = [](u8 kind, u8 entries, u8 bits, u8 descriptor) {
    return raw(u8{0}, u8{entries > 0}, kind, u16{0}, u16{entries}, u8{24}, 0, u16{2}, u16{2}, bits,
               descriptor);
  };
  constexpr Rgba kA{3, 2, 1, 255};
  constexpr Rgba kB{6, 5, 4, 255};
  // A run may cross from one row to the next.
  const std::string indexed = header(9, 2, 8, 0) + "\1\2\3\4\5\6\x82\0\0\1"s;
  EXPECT_TRUE(same_pixels(*from_bytes(indexed).image, image_of({2, 2}, {kA, kB, kA, kA})));
  EXPECT_TRUE(same_pixels(*from_bytes(header(10, 0, 32, 0x30) + "\0\4\5\6\0\x82\1\2\3\0"s).image,
                          image_of({2, 2}, {kA, kB, kA, kA})));
  EXPECT_EQ((*from_bytes(header(10, 0, 32, 0) + "\x83\1\2\3\x40").image)(0, 0).a, 0x40);
  expect_refusal(indexed.substr(0, indexed.size() - 1), "cut short");
  expect_refusal(header(9, 2, 8, 0) + "\1\2\3\4\5\6\x83\2", "palette");
}

TEST_F(Formats, AJpegSharedByThreadsEqualsOneDecodedWhole) {
  const Image noise = random_image({1501, 1003}, false, 5);
  for (const char* const format :
       {".jpg[Q=80]", ".jpg[Q=95]", ".jpg[Q=80,restart_interval=7]", ".jpg[interlace]"}) {
    const std::string bytes = by_vips(noise, format);
    Image whole;
    Progress progress;
    with_vips("libvips", [&] {
      whole = read_rows(VImage::new_from_buffer(bytes, ""), 0, noise.height(), progress).image;
    });
    EXPECT_TRUE(same_pixels(*from_bytes(bytes).image, whole)) << format;
    EXPECT_TRUE(same_pixels(*from_bytes(bytes.substr(0, bytes.size() - 2)).image, whole))
        << "with no end marker";
    expect_refusal(bytes.substr(0, bytes.size() * 9 / 10), "cut short");
  }
}

TEST_F(Formats, AJpegWithTooFewBytesForItsSizeIsRefusedUnread) {
  std::string bytes = by_vips(ramps({64, 64}), ".jpg[interlace,strip]");
  bytes.replace(bytes.find("\xFF\xC2") + 5, 4, "N N ");  // 20000 × 20000
  Progress progress;
  progress.admit = [](Size, int) { ADD_FAILURE() << "memory would be taken"; };
  EXPECT_THAT([&] { decode_picture("large", bytes, progress); },
              ThrowsMessage<Error>(HasSubstr("cut short")));
}

TEST_F(Formats, OrientationsAreAsLibvipsTurnsThem) {
  const Image stored = random_image({131, 70}, false, 1);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const auto tag = [&](VImage& image) { image.set(VIPS_META_ORIENTATION, orientation); };
    const auto turned = from_bytes(by_vips(stored, ".png[strip]", [&](VImage& image) {
                          tag(image);
                          image = image.autorot();
                        })).image;
    EXPECT_TRUE(same_pixels(upright(stored.clone(), orientation), *turned)) << orientation;
    EXPECT_TRUE(same_pixels(*from_bytes(by_vips(stored, ".tif", tag)).image, *turned))
        << orientation;
    Image lossy = from_bytes(by_vips(stored, ".jpg")).image->clone();
    EXPECT_TRUE(same_pixels(*from_bytes(by_vips(stored, ".jpg", tag)).image,
                            upright(std::move(lossy), orientation)))
        << orientation;
  }
}

TEST_F(Formats, AProfileCountsAndABrokenOneIsIgnored) {
  const Image image = flat_image({16, 16}, {200, 120, 60, 255});
  const auto to_p3 = [](VImage& source) {
    source = source.icc_transform("p3", VImage::option()->set("input_profile", "srgb"));
  };
  const auto spoil = [](VImage& source) {
    vips_image_set_blob_copy(source.get_image(), VIPS_META_ICC_NAME, "nonsense", 8);
  };
  for (const char* const format : {".png", ".jpg[Q=100]", ".tif", ".webp[lossless]"}) {
    EXPECT_LE(largest_difference(*in_srgb(from_bytes(by_vips(image, format, to_p3))), image), 3)
        << format;
  }
  EXPECT_GT(largest_difference(*from_bytes(by_vips(image, ".png[strip]", to_p3)).image, image), 8);
  EXPECT_TRUE(same_pixels(*from_bytes(by_vips(image, ".tif", spoil)).image, image));
}

constexpr u16 kUndeclared = 99;

struct TiffKind {
  int bits, format, meaning;
  std::string pixel;  ///< Of each plane in turn, if there are planes.
  Rgba expected;
  int bands = 3;
  bool planes_in_tiles = false;
  u16 extra = EXTRASAMPLE_UNASSALPHA;
};

/// Of 2×1 equal pixels.
void write_tiff(const std::string& path, const TiffKind& kind) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.c_str(), "w"), TIFFClose);
  for (const auto& [tag, value] :
       {std::pair(TIFFTAG_IMAGEWIDTH, 2),
        {TIFFTAG_IMAGELENGTH, 1},
        {TIFFTAG_BITSPERSAMPLE, kind.bits},
        {TIFFTAG_SAMPLEFORMAT, kind.format},
        {TIFFTAG_SAMPLESPERPIXEL, kind.bands},
        {TIFFTAG_PHOTOMETRIC, kind.meaning},
        {TIFFTAG_PLANARCONFIG,
         kind.planes_in_tiles ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG}}) {
    TIFFSetField(file.get(), static_cast<u32>(tag), value);
  }
  if (kind.bands % 2 == 0 && kind.extra != kUndeclared) {
    TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, 1, &kind.extra);
  }
  if (kind.meaning == PHOTOMETRIC_YCBCR) TIFFSetField(file.get(), TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
  std::string row = kind.pixel + kind.pixel;
  if (!kind.planes_in_tiles) {
    TIFFWriteScanline(file.get(), row.data(), 0, 0);
    return;
  }
  TIFFSetField(file.get(), TIFFTAG_TILEWIDTH, 16);
  TIFFSetField(file.get(), TIFFTAG_TILELENGTH, 16);
  for (u16 plane = 0; plane < 3; ++plane) {
    std::string tile;
    while (tile.size() < 512) tile += kind.pixel.substr(std::size_t{2} * plane, 2);
    TIFFWriteTile(file.get(), tile.data(), 0, 0, 0, plane);
  }
}

TEST_F(Formats, TiffOfRarerKinds) {
  constexpr int kInts = SAMPLEFORMAT_UINT;
  constexpr int kFloats = SAMPLEFORMAT_IEEEFP;
  for (const TiffKind& kind : std::vector<TiffKind>{
           {16,
            kInts,
            PHOTOMETRIC_RGB,
            raw(u16{257}, u16{514}, u16{65535}),
            {1, 2, 255, 255},
            3,
            true},
           {12, kInts, PHOTOMETRIC_MINISBLACK, "\x80\x0F\xFF", {128, 128, 128, 255}, 2},
           {16,
            SAMPLEFORMAT_INT,
            PHOTOMETRIC_RGB,
            raw(u16{32767}, u16{65000}, u16{16400}),
            {255, 0, 128, 255}},
           {16, kInts, PHOTOMETRIC_MINISWHITE, raw(u16{257}), {254, 254, 254, 255}, 1},
           {16,
            kFloats,
            PHOTOMETRIC_RGB,
            raw(u16{0x3800}, u16{0x7C00}, u16{0xB800}),
            {188, 255, 0, 255}},
           {64, kFloats, PHOTOMETRIC_RGB, raw(0.5, 0.25, 1.0), {188, 137, 255, 255}},
           {32,
            kFloats,
            PHOTOMETRIC_RGB,
            raw(0.125F, 0.25F, 0.F, 0.25F),
            {188, 255, 0, 64},
            4,
            false,
            EXTRASAMPLE_ASSOCALPHA},
           {8,
            kInts,
            PHOTOMETRIC_RGB,
            "\1\2\3\4",
            {1, 2, 3, 255},
            4,
            false,
            EXTRASAMPLE_UNSPECIFIED},
           {8, kInts, PHOTOMETRIC_RGB, "\1\2\3\4", {1, 2, 3, 4}, 4, false, kUndeclared},
           {8, kInts, PHOTOMETRIC_YCBCR, "\x64\x80\xA0", {145, 77, 100, 255}},
           {8, kInts, PHOTOMETRIC_CIELAB, "\x80\x14\xEC", {139, 108, 153, 255}},
       }) {
    write_tiff(path, kind);
    EXPECT_LE(largest_difference(*load_picture(path).image, flat_image({2, 1}, kind.expected)),
              kind.meaning > PHOTOMETRIC_RGB ? 2 : 0)
        << kind.bits << " bits, meaning " << kind.meaning << ": "
        << (*load_picture(path).image)(1, 0);
  }
}

TEST_F(Formats, AHugeHeaderIsRefusedBeforeMemoryIsTaken) {
  const std::string tga = raw(u16{0}, u8{2}, u8{0}, 0, 0, u16{30000}, u16{30000}, u8{24}, u8{0});
  const std::string gif = "GIF89a" + raw(u16{30000}, u16{30000}) + "\x80\0\0\0\0\0\1\1\1,"s +
                          raw(0, u16{30000}, u16{30000}) + "\0\2\2\x44\1\0;"s;
  for (const std::string& bytes : {tga, gif, "PF 30000 30000 -1\n"s,
                                   "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n"s}) {
    write_text(path, bytes);
    std::filesystem::resize_file(path, bytes.starts_with("GIF") ? bytes.size() : 1 << 30);
    const Finished info =
        run({"time", "-q", "-o", folder / "kib", "-f", "%M", program(), "info", path});
    EXPECT_EQ(info.status, 1);
    EXPECT_THAT(info.err, HasSubstr("500 megapixels")) << bytes;
    EXPECT_LT(std::stoi(read_text(folder / "kib")), 200'000);
  }
}

}  // namespace
}  // namespace gridlens

// The files of renderers and instruments: EXR, Radiance, and TIFF with integers or stacks.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <tiffio.h>

#include <map>

#include "tests/support/commands.hpp"
#include "tests/support/formats.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class MeasuredFiles : public Commands {
 protected:
  /// Each channel's values, for the pixels of one row.
  using Part = std::map<std::string, std::vector<float>>;

  Picture write_exr(std::vector<Part> parts, const std::function<void(Imf::Header&)>& change = {}) {
    std::vector<Imf::Header> headers;
    for (const Part& part : parts) {
      Imf::Header& header = headers.emplace_back(static_cast<int>(part.begin()->second.size()), 1);
      header.setName(fmt::format("part {}", headers.size()));
      header.setType(Imf::SCANLINEIMAGE);
      for (const auto& [name, values] : part) header.channels().insert(name, Imf::FLOAT);
      if (change) change(header);
    }
    {
      Imf::MultiPartOutputFile file((folder / "a.exr").c_str(), headers.data(),
                                    static_cast<int>(headers.size()));
      for (std::size_t i = 0; i < parts.size(); ++i) {
        Imf::FrameBuffer frame;
        for (auto& [name, values] : parts[i]) {
          frame.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), headers[i].dataWindow()));
        }
        Imf::OutputPart part(file, static_cast<int>(i));
        part.setFrameBuffer(frame);
        part.writePixels(1);
      }
    }
    return load_picture(folder / "a.exr");
  }

  /// One row of grey for each page. `describe` may set more tags of a page.
  void write_tiff(int bits, int format, std::vector<std::string> pages,
                  const std::function<void(TIFF*, std::size_t)>& describe = {}) {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen((folder / "a.tif").c_str(), "w"), TIFFClose);
    for (std::size_t i = 0; i < pages.size(); ++i) {
      TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, static_cast<int>(pages[i].size()) * 8 / bits);
      TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, 1);
      TIFFSetField(file.get(), TIFFTAG_BITSPERSAMPLE, bits);
      TIFFSetField(file.get(), TIFFTAG_SAMPLEFORMAT, format);
      TIFFSetField(file.get(), TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
      if (describe) describe(file.get(), i);
      TIFFWriteScanline(file.get(), pages[i].data(), 0, 0);
      TIFFWriteDirectory(file.get());
    }
  }

  static Picture layer_of(const Picture& picture, int layer) {
    Progress progress;
    return load_layer(picture, layer, progress);
  }
};

TEST_F(MeasuredFiles, ExrPartsAndChannelsAreNamedLayersAndAreNeverReplaced) {
  const Picture picture = write_exr({{{"View.AO.R", {1}},
                                      {"View.AO.G", {1}},
                                      {"View.AO.B", {1}},
                                      {"View.Combined.R", {0.5F}},
                                      {"View.Combined.G", {0}},
                                      {"View.Combined.B", {0}}},
                                     Part{{"Z", {42}}}});
  EXPECT_THAT(picture.traits->layer_names, ElementsAre("View.Combined", "View.AO", "Z"));
  EXPECT_EQ(picture.image->floats()(0, 0)[0], 0.5F);
  EXPECT_EQ(layer_of(picture, 2).image->floats()(0, 0)[1], 42);
  EXPECT_THAT(gridlens({"info", "a.exr"}).out, HasSubstr("layer 1: View.AO"));
  expect_failure({"render", "a.exr", "-o", "a.exr", "--overwrite"}, 1, "3 layers");
}

TEST_F(MeasuredFiles, ExrShowsItsDisplayWindowInItsPrimaries) {
  const Picture cropped = write_exr({Part{{"Y", {1, 2, 3, 4}}}}, [](Imf::Header& header) {
    header.displayWindow() = {{2, 0}, {4, 0}};
  });
  ASSERT_EQ(cropped.image->size(), (Size{3, 1}));
  EXPECT_EQ(cropped.image->floats()(0, 0)[0], 3);
  EXPECT_EQ(cropped.image->floats()(2, 0)[0], 0);
  expect_failure({"render", "a.exr", "-o", "a.exr", "--overwrite"}, 1,
                 "outside the display window");

  const Picture aces =
      write_exr({Part{{"R", {1}}, {"G", {0}}, {"B", {0}}}}, [](Imf::Header& header) {
        Imf::addChromaticities(
            header, {{0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F}});
      });
  // The first column of the Academy's matrix from AP0 to Rec. 709.
  EXPECT_NEAR(aces.image->floats()(0, 0)[0], 2.5217, 1e-3);
  EXPECT_NEAR(aces.image->floats()(0, 0)[1], -0.2765, 1e-3);
}

TEST_F(MeasuredFiles, ExrKeepsItsAttributesButNotItsPlace) {
  write_exr({Part{{"Y", {1}}}}, [](Imf::Header& header) {
    Imf::addOwner(header, "Acme");
    Imf::addLatitude(header, 51.5F);
  });
  ASSERT_EQ(gridlens({"render", "a.exr", "-o", "b.exr"}).status, 0);
  EXPECT_EQ(run({"exiftool", "-s3", "-Owner", "-Latitude", "-GPSLatitude", folder / "b.exr"}).out,
            "Acme\n");
}

TEST_F(MeasuredFiles, LightAtAlphaZeroShowsAndSurvivesACopy) {
  write_exr({Part{{"R", {3, 0.25F}}, {"G", {0, 0}}, {"B", {0, 0}}, {"A", {0, 0.5F}}}});
  ASSERT_EQ(gridlens({"render", "a.exr", "-o", "b.exr", "--transpose"}).err, "");
  const Picture copy = load_picture(folder / "b.exr");
  EXPECT_EQ((*copy.image)(0, 0), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(copy.image->floats()(0, 0)[0], 3);
  EXPECT_EQ(copy.image->floats()(0, 1)[0], 0.25F);
  ASSERT_NE(copy.traits->matte, nullptr);
  EXPECT_EQ(copy.traits->matte->floats()(0, 0)[0], 0);
  EXPECT_EQ(copy.traits->matte->floats()(0, 1)[0], 0.5F);
}

TEST_F(MeasuredFiles, CheckSeesDifferencesPastWhite) {
  save_image(flat_floats({4, 4}, 2), folder / "right.exr", {.depth = 32});
  for (const float value : {1.F, 2.1F, 50.F, INFINITY}) {
    save_image(flat_floats({4, 4}, value), folder / "other.exr", {.depth = 32});
    const Finished finished = gridlens({"check", "right.exr", "other.exr"});
    EXPECT_EQ(finished.status, 3) << value;
    EXPECT_THAT(finished.out, HasSubstr("should be 2 2 2"));
  }
  save_image(flat_floats({4, 4}, 2.001F), folder / "other.pfm", {.depth = 32});
  EXPECT_EQ(gridlens({"check", "right.exr", "other.pfm", "--blur", "1"}).status, 0);
}

TEST_F(MeasuredFiles, RadianceHasEightWaysRoundAndXyz) {
  const auto open = [&](const std::string& format, const std::string& axes,
                        const std::string& pixels) {
    write_text(folder / "a.hdr",
               "#?RADIANCE\nFORMAT=32-bit_rle_" + format + "\n\n" + axes + "\n" + pixels);
    return load_picture(folder / "a.hdr").image;
  };
  // Two scan lines of three pixels, of which only the first is lit.
  const std::string lit_first = "\x80\x80\x80\x81" + std::string(20, '\0');
  for (const auto& [axes, lit] : std::map<std::string, Index>{{"-Y 2 +X 3", {0, 0}},
                                                              {"-Y 2 -X 3", {2, 0}},
                                                              {"+Y 2 +X 3", {0, 1}},
                                                              {"+Y 2 -X 3", {2, 1}},
                                                              {"+X 2 -Y 3", {0, 0}},
                                                              {"+X 2 +Y 3", {0, 2}},
                                                              {"-X 2 -Y 3", {1, 0}},
                                                              {"-X 2 +Y 3", {1, 2}}}) {
    EXPECT_EQ((*open("rgbe", axes, lit_first))(lit.x, lit.y).g, 255) << axes;
  }
  const Colour daylight = open("xyze", "-Y 1 +X 1", "\x79\x80\x8B\x81")->floats()(0, 0);
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(daylight[c], 1, 0.02);
}

TEST_F(MeasuredFiles, WideAndSignedIntegersAreSavedAsTheyWere) {
  using Byte = std::int8_t;
  using Short = std::int16_t;
  for (const auto& [bits, format, row] : std::vector<std::tuple<int, int, std::string>>{
           {32, SAMPLEFORMAT_INT, raw(0, 1, 2, 50)},
           {32, SAMPLEFORMAT_INT, raw(-9'000'001, 70'001)},
           {32, SAMPLEFORMAT_UINT, raw(3, 16'000'001)},
           {16, SAMPLEFORMAT_INT,
            raw(Short{-32768}, Short{-1000}, Short{0}, Short{999}, Short{32767})},
           {8, SAMPLEFORMAT_INT, raw(Byte{-128}, Byte{-1}, Byte{127})}}) {
    write_tiff(bits, format, {row});
    ASSERT_EQ(gridlens({"render", "a.tif", "-o", "b.tif"}).err, "");
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen((folder / "b.tif").c_str(), "r"), TIFFClose);
    std::string saved(static_cast<std::size_t>(TIFFScanlineSize(file.get())), '\0');
    TIFFReadScanline(file.get(), saved.data(), 0, 0);
    u16 saved_format = 0;
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_SAMPLEFORMAT, &saved_format);
    EXPECT_EQ(saved, row) << bits;
    EXPECT_EQ(saved_format, format);
  }
  EXPECT_THAT(gridlens({"render", "a.tif", "-o", "b.png"}).err, HasSubstr("negative"));
}

TEST_F(MeasuredFiles, ATiffsThumbnailIsNoPage) {
  write_tiff(8, SAMPLEFORMAT_UINT, Words{"t", "page"}, [](TIFF* file, std::size_t page) {
    if (page == 0) TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  });
  const Picture picture = load_picture(folder / "a.tif");
  EXPECT_EQ(picture.image->width(), 4);
  EXPECT_EQ(picture.layers, 1);
}

TEST_F(MeasuredFiles, AnImageJStackInOneDirectoryHasItsSlices) {
  write_tiff(8, SAMPLEFORMAT_UINT, {"aabbcc"}, [](TIFF* file, std::size_t) {
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.53\nimages=3\n");
  });
  std::string bytes = read_text(folder / "a.tif");
  const std::string width = raw(u16{TIFFTAG_IMAGEWIDTH}, u16{TIFF_SHORT}, 1);
  bytes[bytes.find(width) + width.size()] = 2;
  write_text(folder / "a.tif", bytes);
  const Picture stack = load_picture(folder / "a.tif");
  ASSERT_EQ(stack.layers, 3);
  EXPECT_EQ((*layer_of(stack, 2).image)(1, 0).r, 'c');
  expect_failure({"render", "a.tif", "-o", "a.tif", "--overwrite"}, 1, "3 layers");
}

}  // namespace
}  // namespace gridlens

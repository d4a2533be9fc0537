// What a saved file keeps of its source. ExifTool writes the sources' tags and reads the results'.
#include "app/io/codecs/png_chunks.hpp"
#include "app/io/decoding/decoders.hpp"
#include "tests/support/commands.hpp"
#include "tests/support/formats.hpp"
#include "tests/support/wide_gamut.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;
using vips::VImage;

constexpr std::array kTaggedEndings{".jpg", ".png", ".webp", ".avif", ".tif"};

class Saving : public Commands {
 protected:
  /// Returns what it said.
  std::string render(const std::string& from, const std::string& to, const Words& flags = {}) {
    const Finished finished = gridlens(Words{"render", from, "-o", to} + flags);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.err;
  }

  std::string exiftool(const std::string& name, const Words& arguments) {
    const Finished finished = run(Words{"exiftool", "-n", "-s3", "-overwrite_original"} +
                                  arguments + Words{folder / name});
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  Picture open(const std::string& name) { return load_picture(folder / name); }

  /// 64×48 as it is stored, and to be turned a quarter.
  void make_photograph() {
    save_image(flat_image({64, 48}, {90, 120, 200, 255}), folder / "a.jpg");
    save_image(flat_image({8, 8}, {255, 0, 0, 255}), folder / "thumbnail.jpg");
    exiftool("a.jpg", {"-Make=Acme", "-DateTimeOriginal=2020:02:03 04:05:06", "-Orientation=6",
                       "-ExifImageWidth=64", "-GPSLatitude=51.5", "-GPSLatitudeRef=N",
                       "-XMP:City=Leeds", "-XMP:Title=Owl", "-IPTC:Keywords=bird",
                       "-EXIF:XResolution=300", "-EXIF:YResolution=300", "-EXIF:ResolutionUnit=2",
                       "-ThumbnailImage<=" + folder / "thumbnail.jpg"});
  }

  /// wide.png, whose codes are those of Display P3.
  void make_wide(Rgba codes) { save_as_p3(flat_image({32, 32}, codes), folder / "wide.png"); }

  static void expect_colour(const Image& image, Rgba colour, int tolerance) {
    EXPECT_LE(largest_difference(image, flat_image(image.size(), colour)), tolerance)
        << image(0, 0);
  }
};

TEST_F(Saving, ACopyKeepsItsTagsButNotTheLocationOrTheThumbnail) {
  make_photograph();
  for (const std::string ending : kTaggedEndings) {
    SCOPED_TRACE(ending);
    EXPECT_THAT(render("a.jpg", "b" + ending), HasSubstr("the location"));
    EXPECT_EQ(exiftool("b" + ending, {"-Make", "-DateTimeOriginal", "-Title", "-EXIF:Orientation",
                                      "-ExifImageWidth", "-EXIF:XResolution", "-GPSLatitude",
                                      "-City", "-ThumbnailImage"}),
              "Acme\n2020:02:03 04:05:06\nOwl\n1\n48\n300\n");
    EXPECT_EQ(open("b" + ending).image->size(), (Size{48, 64}));
    render("b" + ending, "again.jpg");
    EXPECT_EQ(exiftool("again.jpg", {"-Make", "-Title", "-JFIF:XResolution"}), "Acme\nOwl\n300\n");
  }
  EXPECT_EQ(exiftool("b.jpg", {"-Keywords"}), "bird\n");
  EXPECT_THAT(render("a.jpg", "b.tga"), HasSubstr("leaves out the metadata and the resolution"));
}

TEST_F(Saving, TheSourceItselfKeepsItsLocation) {
  make_photograph();
  EXPECT_EQ(render("a.jpg", "a.jpg", {"--overwrite"}), "");
  EXPECT_EQ(exiftool("a.jpg", {"-GPSLatitude", "-City", "-Make", "-ThumbnailImage"}),
            "51.5\nLeeds\nAcme\n");
}

TEST_F(Saving, TheMetadataFlagKeepsAllOrNone) {
  make_photograph();
  render("a.jpg", "all.jpg", {"--metadata", "all"});
  EXPECT_EQ(exiftool("all.jpg", {"-GPSLatitude"}), "51.5\n");
  make_wide({234, 51, 35, 255});
  for (const std::string ending : kTaggedEndings) {
    render("a.jpg", "none" + ending, {"--metadata", "none"});
    EXPECT_EQ(exiftool("none" + ending, {"-Make", "-Title", "-Keywords", "-GPSLatitude"}), "")
        << ending;
    render("wide.png", "none" + ending, {"--metadata", "none"});
    EXPECT_NE(open("none" + ending).traits->own_colours(), nullptr) << ending;
  }
}

TEST_F(Saving, APngsTextsAreKeptButNotThoseOfAPlace) {
  exiftool("in.png", {"-PNG:Title=Owl"});
  std::string png = read_text(folder / "in.png");
  write_text(folder / "in.png",
             png.insert(png.size() - PngChunk::kFraming,
                        framed_chunk("tEXt", std::string("Location\0Oslo", 13))));
  EXPECT_THAT(render("in.png", "b.png"), HasSubstr("the location"));
  EXPECT_EQ(exiftool("b.png", {"-Title", "-Location"}), "Owl\n");
}

TEST_F(Saving, MetadataThatCannotStayTrueIsNamed) {
  make_photograph();
  exiftool("a.jpg", {"-XMP-crs:Exposure=1", "-XMP-mwg-rs:RegionName=Ann", "-Comment=mine"});
  const std::string said = render("a.jpg", "b.png");
  for (const char* const name : {"Camera Raw", "faces", "the comment"}) {
    EXPECT_THAT(said, HasSubstr(name));
  }
  EXPECT_EQ(exiftool("b.png", {"-Exposure", "-RegionName", "-Warning"}), "");
  for (const std::string ending : kTaggedEndings) {
    const bool named = render("a.jpg", "c" + ending).find("IPTC") != std::string::npos;
    EXPECT_EQ(exiftool("c" + ending, {"-Keywords"}), named ? "" : "bird\n") << ending;
  }

  std::string jpeg = read_text(folder / "a.jpg");
  write_text(folder / "a.jpg", jpeg.replace(jpeg.find("Owl"), 3, "O&<"));
  EXPECT_THAT(render("a.jpg", "b.jpg"), HasSubstr("the XMP, which is damaged"));
}

TEST_F(Saving, AMakersNoteIsKeptUnlessAnEditorHasMovedIt) {
  using namespace std::string_literals;
  const auto word = [](u32 value) {
    std::string bytes(4, '\0');
    put_little_endian(bytes, 0, 4, value);
    return bytes;
  };
  const auto entry = [&](u32 tag, u32 type, u32 count, u32 offset) {
    return word(tag | (type << 16U)) + word(count) + word(offset);
  };
  render("in.png", "plain.jpg");
  // The note, which holds only its owner's name, is 62 bytes into the EXIF.
  const auto render_note = [&](u32 first_offset) {
    const std::string note = "\1\0"s + entry(9, 2, 8, first_offset + 18) + word(0) + "Ann Owl\0"s +
                             "II*\0"s + word(first_offset);
    const std::string exif = "II*\0"s + word(8) + "\2\0"s + entry(0x10F, 2, 6, 38) +
                             entry(0x8769, 4, 1, 44) + word(0) + "Canon\0\1\0"s +
                             entry(0x927C, 7, 34, 62) + word(0) + note;
    write_text(folder / "a.jpg",
               read_text(folder / "plain.jpg").insert(2, "\xFF\xE1\0\150Exif\0\0"s + exif));
    return render("a.jpg", "b.jpg");
  };
  EXPECT_EQ(render_note(62), "");
  EXPECT_EQ(render("b.jpg", "again.jpg"), "");
  EXPECT_EQ(exiftool("again.jpg", {"-OwnerName"}), "Ann Owl\n");
  EXPECT_THAT(render_note(20), HasSubstr("the maker's note"));
  EXPECT_EQ(exiftool("b.jpg", {"-Make", "-OwnerName"}), "Canon\n");
}

TEST_F(Saving, AJpegWithMoreInItIsNeverReplaced) {
  render("in.png", "a.jpg");
  const std::string plain = read_text(folder / "a.jpg");
  const Words replace{"render", "a.jpg", "-o", "a.jpg", "--overwrite"};
  write_text(folder / "a.jpg", plain + std::string(50'000, 'v'));
  expect_failure(replace, 1, "data after the picture");
  write_text(folder / "a.jpg", std::string(plain).insert(2, std::string("\xFF\xE1\0\7FLIR\0", 9)));
  expect_failure(replace, 1, "thermal");
  write_text(folder / "a.jpg", plain + std::string(50'000, '\0'));
  EXPECT_EQ(gridlens(replace).status, 0);
}

TEST_F(Saving, AResolutionIsKeptTurnedAndNeverInvented) {
  SaveOptions scanned;
  scanned.traits.resolution = {300, 301};
  for (const std::string ending : {".jpg", ".png", ".webp", ".avif", ".tif", ".bmp"}) {
    SCOPED_TRACE(ending);
    render("in.png", "plain" + ending);
    EXPECT_EQ(open("plain" + ending).traits->resolution, std::nullopt);
    save_image(source, folder / ("scan" + ending), scanned);
    render("scan" + ending, "turned.tif", {"--transpose"});
    EXPECT_EQ(exiftool("turned.tif", {"-XResolution", "-YResolution", "-ResolutionUnit"}),
              "301\n300\n2\n");
  }
}

TEST_F(Saving, TallPixelsStayInATiffAndBecomeSquareElsewhere) {
  SaveOptions fax;
  fax.traits.resolution = {200, 100};
  save_image(source, folder / "fax.tif", fax);
  render("fax.tif", "copy.tif");
  EXPECT_EQ(open("copy.tif").traits->pixel_height, 2);
  expect_result("copy.tif", "");
  render("fax.tif", "copy.png");
  EXPECT_EQ(open("copy.png").image->size(), (Size{75, 82}));
  EXPECT_EQ(open("copy.png").traits->resolution, (Resolution{200, 200}));
}

TEST_F(Saving, AWideGamutStaysWhereThereIsRoomForItsTag) {
  constexpr Rgba kRedderThanSrgb{255, 0, 0, 255};
  make_wide(kRedderThanSrgb);
  for (const std::string ending : kTaggedEndings) {
    SCOPED_TRACE(ending);
    EXPECT_EQ(render("wide.png", "b" + ending, {"--blur", "2"}), "");
    expect_colour(*open("b" + ending).image, kRedderThanSrgb, 2);
    EXPECT_THAT(exiftool("b" + ending, {"-RedMatrixColumn"}), testing::StartsWith("0.515"));
  }
  render("wide.png", "b.exr");
  EXPECT_NEAR(open("b.exr").image->floats()(0, 0)[0], 1.225, 0.01);
  EXPECT_NEAR(open("b.exr").image->floats()(0, 0)[1], -0.042, 0.01);
}

TEST_F(Saving, AWideGamutIsConvertedForOtherFormatsOrOnRequest) {
  make_wide({200, 100, 50, 255});
  for (const char* const name : {"b.bmp", "b.ppm", "b.dds"}) {
    EXPECT_THAT(render("wide.png", name), HasSubstr("converted to sRGB"));
    expect_colour(*open(name).image, {215, 93, 31, 255}, 4);
  }
  render("wide.png", "b.png", {"--srgb"});
  EXPECT_EQ(open("b.png").traits->colour_space, nullptr);
  expect_colour(*open("b.png").image, {215, 93, 31, 255}, 1);
}

TEST_F(Saving, AFloatTiffReadsRightElsewhere) {
  save_image(flat_floats({4, 4}, 0.5F), folder / "half.tif", {.depth = 32});
  with_vips("libvips", [&] {
    const VImage codes =
        (VImage::new_from_file((folder / "half.tif").c_str()) * 65535)
            .cast(VIPS_FORMAT_USHORT)
            .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_RGB16));
    EXPECT_NEAR(
        codes.icc_transform("srgb", VImage::option()->set("embedded", true)->set("depth", 8)).avg(),
        188, 1);
  });
  EXPECT_EQ(open("half.tif").image->floats()(0, 0)[0], 0.5F);
}

TEST_F(Saving, AFormatWithoutAlphaGetsABackgroundAndNoHiddenColour) {
  save_image(image_of({3, 1}, {{0, 0, 0, 255}, {200, 30, 90, 0}, {0, 0, 0, 128}}),
             folder / "logo.png");
  for (const char* const name : {"b.ppm", "b.pfm", "b.hdr"}) {
    EXPECT_THAT(render("logo.png", name), HasSubstr("the transparency"));
    EXPECT_LE(largest_difference(
                  *open(name).image,
                  image_of({3, 1}, {{0, 0, 0, 255}, {255, 255, 255, 255}, {127, 127, 127, 255}})),
              1)
        << name;
  }
  render("logo.png", "b.ppm", {"--background", "#1020Ff"});
  EXPECT_EQ((*open("b.ppm").image)(1, 0), (Rgba{16, 32, 255, 255}));
  expect_failure({"render", "logo.png", "-o", "b.jpg", "--background", "teal"}, 2, "#RRGGBB");

  make_wide({9, 9, 9, 0});
  render("wide.png", "b.jpg", {"--background", "#D75D1F"});
  expect_colour(*in_srgb(open("b.jpg")), {215, 93, 31, 255}, 3);
}

TEST_F(Saving, AJpegTakesItsSourcesQuality) {
  for (const std::string quality : {"30", "75", "98"}) {
    render("in.png", "a.jpg", {"--quality", quality});
    render("a.jpg", "b.jpg", {"--transpose"});
    EXPECT_EQ(run({"identify", "-format", "%Q", folder / "b.jpg"}).out, quality);
    EXPECT_EQ(exiftool("b.jpg", {"-YCbCrSubSampling"}), quality == "98" ? "1 1\n" : "2 2\n");
  }
  run({"convert", folder / "in.png", "-sampling-factor", "2x1", folder / "camera.jpg"});
  render("camera.jpg", "b.jpg");
  EXPECT_EQ(exiftool("b.jpg", {"-YCbCrSubSampling"}), "2 1\n");
  expect_failure({"render", "in.png", "-o", "b.png", "--quality", "50"}, 2, "--quality");
  expect_failure({"render", "in.png", "-o", "b.jpg", "--quality", "0"}, 2, "--quality");
}

TEST_F(Saving, WebpAndAvifTradeSizeForQuality) {
  for (const std::string ending : {".webp", ".avif"}) {
    render("in.png", "low" + ending, {"--quality", "20"});
    render("in.png", "high" + ending, {"--quality", "95"});
    EXPECT_LT(read_text(folder / ("low" + ending)).size(),
              read_text(folder / ("high" + ending)).size());
    EXPECT_EQ((*open("low" + ending).image)(7, 7).a, source(7, 7).a);
  }
  render("in.png", "exact.webp");
  render("in.png", "exact.avif", {"--quality", "100"});
  render("exact.avif", "exact.avif", {"--overwrite"});
  EXPECT_EQ(largest_difference(*open("exact.webp").image, source), 0);
  EXPECT_EQ(largest_difference(*open("exact.avif").image, source), 0);
}

TEST_F(Saving, AGreySourceKeepsOneChannelWhileItsResultIsGrey) {
  write_text(folder / "grey.pgm", "P2 2 2 255 100 100 100 100");
  for (const std::string ending :
       {".png", ".jpg", ".avif", ".tif", ".tga", ".pnm", ".pfm", ".exr"}) {
    SCOPED_TRACE(ending);
    render("grey.pgm", "b" + ending, {"--blur", "1"});
    EXPECT_TRUE(open("b" + ending).traits->grey);
    expect_colour(*open("b" + ending).image, {100, 100, 100, 255}, 1);
  }
  render("grey.pgm", "red.png", {"--channels", "r"});
  expect_colour(*open("red.png").image, {100, 0, 0, 255}, 0);
  render("in.png", "greyed.png", {"--grey", "bt601"});
  EXPECT_FALSE(open("greyed.png").traits->grey);
}

TEST_F(Saving, GreyKeepsItsAlpha) {
  const Image grey = image_of({2, 1}, {{50, 50, 50, 255}, {200, 200, 200, 51}});
  SaveOptions options{.quality = 100};
  options.traits.grey = true;
  for (const std::string ending : {".png", ".avif", ".tif", ".tga", ".exr"}) {
    save_image(grey, folder / ("b" + ending), options);
    EXPECT_TRUE(open("b" + ending).traits->grey) << ending;
    EXPECT_TRUE(same_pixels(*open("b" + ending).image, grey)) << ending;
  }
}

TEST_F(Saving, ABatchSaysOnceWhatItsResultsLeaveOut) {
  std::filesystem::copy(folder / "in.png", folder / "other.png");
  EXPECT_EQ(render(".", "out/", {"--format", "jpg"}),
            "gridlens: 'out/in.jpg' and 1 more leave out the transparency\n");
}

}  // namespace
}  // namespace gridlens

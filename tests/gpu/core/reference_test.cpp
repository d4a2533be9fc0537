// The reference against values worked out from the definitions.
#include "gpu/core/reference.hpp"

#include "tests/support/support.hpp"

namespace gridlens {
namespace {

Image filtered(const Image& source, const std::string& words) {
  return exact_result(source, settings_of(words));
}

std::vector<int> reds(const Image& image) {
  std::vector<int> values;
  for (int y = 0; y < image.height(); ++y) {
    for (const Rgba pixel : image.row(y)) values.push_back(pixel.r);
  }
  return values;
}

Image red_row(std::initializer_list<u8> values) {
  Image image({static_cast<int>(values.size()), 1});
  std::ranges::transform(values, image.row(0).begin(), [](u8 r) { return Rgba{r, 0, 0, 255}; });
  return image;
}

TEST(Reference, GreyPresets) {
  const Image white = flat_image({1, 1}, {255, 255, 255, 77});
  EXPECT_EQ(filtered(white, "grey=pmpp")(0, 0), (Rgba{252, 252, 252, 77}));
  EXPECT_EQ(filtered(white, "grey=bt601")(0, 0).r, 255);
  EXPECT_EQ(filtered(white, "grey=2,2,2")(0, 0).r, 255);
  EXPECT_EQ(filtered(white, "grey=-1,0,0")(0, 0).r, 0);
  EXPECT_EQ(filtered(white, "channels=gb grey=bt709")(0, 0).r, 201);
}

TEST(Reference, TruncationAltersThirteenPureGreysAndRoundingNone) {
  int truncated = 0;
  for (int level = 0; level < 256; ++level) {
    const auto v = static_cast<u8>(level);
    const Image grey = flat_image({1, 1}, {v, v, v, 255});
    EXPECT_EQ(filtered(grey, "grey=bt601")(0, 0).r, level);
    truncated += filtered(grey, "grey=bt601 round=zero")(0, 0).r != v ? 1 : 0;
  }
  EXPECT_EQ(truncated, 13);
}

TEST(Reference, Borders) {
  const Image row = red_row({10, 20, 90, 240});
  using Reds = std::vector<int>;
  EXPECT_EQ(reds(filtered(row, "blur=2 border=shrink")), (Reds{40, 90, 90, 117}));
  EXPECT_EQ(reds(filtered(row, "blur=2 border=clamp")), (Reds{28, 74, 120, 166}));
  EXPECT_EQ(reds(filtered(row, "blur=2 border=zero")), (Reds{5, 14, 14, 14}));
  EXPECT_EQ(reds(filtered(row, "blur=2 border=repeat")), (Reds{90, 120, 74, 76}));
  EXPECT_EQ(reds(filtered(row, "blur=2 border=mirror")), (Reds{30, 74, 120, 136}));
  EXPECT_EQ(reds(filtered(row, "blur=2 border=keep")), (Reds{10, 20, 90, 240}));
}

TEST(Reference, ZeroBorderIsOpaqueOnlyAroundAnOpaquePicture) {
  EXPECT_EQ(filtered(flat_image({1, 1}, {90, 0, 0, 255}), "blur=1 border=zero")(0, 0),
            (Rgba{10, 0, 0, 255}));
  EXPECT_EQ(filtered(flat_image({1, 1}, {90, 0, 0, 180}), "blur=1 border=zero")(0, 0),
            (Rgba{90, 0, 0, 20}));
}

TEST(Reference, HiddenColourNeverBleeds) {
  const Image pair = image_of({2, 1}, {{255, 0, 0, 0}, {0, 0, 200, 100}});
  EXPECT_EQ(filtered(pair, "pool=2")(0, 0), (Rgba{0, 0, 200, 50}));
  EXPECT_EQ(filtered(pair, "blur=0")(0, 0), (Rgba{0, 0, 0, 0}));
}

TEST(Reference, RoundingsAndEdgeCells) {
  const Image row = red_row({0, 1, 1, 2, 7});
  using Reds = std::vector<int>;
  EXPECT_EQ(reds(filtered(row, "pool=2")), (Reds{0, 2, 7}));
  EXPECT_EQ(reds(filtered(row, "pool=2 round=zero")), (Reds{0, 1, 7}));
  EXPECT_EQ(reds(filtered(row, "pool=2 round=down")), (Reds{0, 1, 7}));
  EXPECT_EQ(reds(filtered(row, "pool=2 round=up")), (Reds{1, 2, 7}));
  EXPECT_EQ(filtered(row, "pool=2 transpose").size(), (Size{1, 3}));
}

TEST(Reference, GroupsRoundInTurnAndARegionReadsPastItsEdge) {
  const Image row = red_row({10, 20, 90, 240});
  using Reds = std::vector<int>;
  EXPECT_EQ(reds(filtered(row, "blur=1 then blur=1")), (Reds{28, 57, 107, 141}));
  EXPECT_EQ(reds(filtered(row, "blur=1 region=2x1+1+0")), (Reds{10, 40, 117, 240}));
  EXPECT_EQ(reds(filtered(row, "channels=none region=9x9+3+0 then pool=2")), (Reds{15, 45}));
}

}  // namespace
}  // namespace gridlens

#include "gpu/core/parameters.hpp"

#include <gmock/gmock.h>

#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

Settings parsed(const char* name, const char* text) {
  Settings settings;
  parameter(name).parse(settings, 0, text);
  return settings;
}

TEST(Parameters, TypedFormsEqualCleanOnes) {
  struct Case {
    const char *name, *typed, *clean;
  };
  for (const auto& [name, typed, clean] : std::initializer_list<Case>{
           {"grey", "BT.601", "bt601"},
           {"grey", " 0.3, .6 , +1e-1 ", "0.3,0.6,0.1"},
           {"grey", "0,3; 0,6; −0,1", "0.3,0.6,-0.1"},
           {"block", "32 × 8", "32x8"},
           {"block", "32X8\r", "32x8"},
           {"blur", "+05\u00a0", "5"},
           {"channels", "B, G", "gb"},
           {"border", "Mirror", "mirror"},
           {"convolve", "[[1, 2, 1],\n [2, 4, 2],\n [1, 2, 1]] / 16", "smooth"},
           {"convolve", "−1\t0\t1\r\n−2\t0\t2\r\n−1\t0\t1\r\n", "Sobel X"},
           {"convolve", "0,25 0,5 0,25;", "0.25,0.5,0.25"},
           {"convolve", "np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0]])", "laplace"},
           {"rotate", "90°", "90"},
           {"fit", "100 px", "100"},
           {"crop", "65535x65535", "65535x65535+0+0"},
           {"levels", "0,5; 15,9", "0.5,15.9"},
           {"sharpen", "1,5;", "1.5"},
           {"resize", " 12,5 %", "12.5%"},
           {"resize", "800 ×", "800x"},
           {"fit", "1600 X 1600", "1600"},
           {"region", " 20 × 10 + 4 + 3", "20x10+4+3"},
           {"region", "20x10", "20x10+0+0"},
           {"kernel", "Gray = naive, blur=naive", "grey=naive,blur=naive"}}) {
    EXPECT_EQ(parsed(name, typed), parsed(name, clean)) << typed;
  }
  EXPECT_EQ(parse_decimal<float>("0,25", -2, 2), 0.25F);
}

TEST(Parameters, BadValuesNameTheCause) {
  struct Case {
    const char *name, *typed, *cause;
  };
  for (const Case& bad :
       std::initializer_list<Case>{{"blur", "256", "0 to 255"},
                                   {"blur", "-1", "0 to 255"},
                                   {"blur", "2.5", "whole number"},
                                   {"blur", "", "whole number"},
                                   {"blur", "99999999999", "0 to 255"},
                                   {"pool", "0", "1 to 256"},
                                   {"convolve", "1 2 1; 2 4; 1 2 1", "row 2 has 2"},
                                   {"convolve", "1 1; 1 1", "must be odd"},
                                   {"convolve", "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1", "at most 15"},
                                   {"convolve", "1 1 1 / 0", "cannot be 0"},
                                   {"convolve", "1/3 1/3 1/3", "one divisor"},
                                   {"convolve", "sobel", "sobel-x"},
                                   {"convolve", "", "no numbers"},
                                   {"gaussian", "0", "0.1 to 100"},
                                   {"sharpen", "6", "0 to 5"},
                                   {"sharpen", "0,5", "decimal comma"},
                                   {"median", "6", "1 to 5"},
                                   {"levels", "200,100", "must be less"},
                                   {"saturation", "-1", "0 to 4"},
                                   {"resize", "800", "800x"},
                                   {"fit", "0", "1 to 65535"},
                                   {"grey", "nan,0,0", "-2 to 2"},
                                   {"grey", "3,0,0", "-2 to 2"},
                                   {"grey", "0,3,0,6,0,1", "decimal commas"},
                                   {"grey", "0.5,0.5", "three weights"},
                                   {"block", "64x32", "2048 threads"},
                                   {"block", "0x4", "no threads"},
                                   {"block", "-4x-4", "no threads"},
                                   {"block", "65536x65536", "at most 1024"},
                                   {"block", "16", "say 16x1"},
                                   {"block", "16x", "width x height"},
                                   {"border", "wrap", "repeat"},
                                   {"region", "10,10,20,20", "WxH+X+Y"},
                                   {"region", "20x10-4+3", "WxH+X+Y"},
                                   {"region", "0x10+4+3", "no pixels"},
                                   {"channels", "rgba", "r, g and b"},
                                   {"kernel", "blur=fast", "tuned, naive"}}) {
    EXPECT_THAT([&] { parsed(bad.name, bad.typed); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(bad.cause)))
        << bad.typed;
  }
}

TEST(Parameters, ASizeKeepsTheShapeAndRoundsHalfUp) {
  const auto size = [](const char* flags, Size source) {
    return from_flags(flags).result_size(source);
  };
  EXPECT_EQ(size("--resize 50%", {5, 3}), (Size{3, 2}));
  EXPECT_EQ(size("--resize 2x", {4, 3}), (Size{2, 2}));
  EXPECT_EQ(size("--resize x600", {4000, 3000}), (Size{800, 600}));
  EXPECT_EQ(size("--fit 1920x1080", {3000, 4000}), (Size{810, 1080}));
  EXPECT_EQ(size("--fit 10", {5000, 3}), (Size{10, 1}));
  EXPECT_EQ(size("--fit 100", {50, 30}), (Size{50, 30}));
}

TEST(Parameters, FlagsSayOnlyWhatDiffers) {
  EXPECT_EQ(to_flags({}), "");
  EXPECT_EQ(to_flags(settings_of("transpose blur=0 grey=0.3,0.6,0.1")),
            "--grey 0.3,0.6,0.1 --blur 0 --transpose");
  EXPECT_EQ(to_flags(settings_of("block=8x4")), "--block 8x4");
  EXPECT_EQ(to_flags(settings_of("block=8x4 kernel=tuned")), "--block 8x4 --kernel tuned");
  EXPECT_EQ(to_flags(settings_of("channels=none kernel=pool=naive")),
            "--channels none --kernel pool=naive");
}

}  // namespace
}  // namespace gridlens

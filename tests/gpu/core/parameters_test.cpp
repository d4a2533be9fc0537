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
  for (const Case& bad : std::initializer_list<Case>{{"blur", "256", "0 to 255"},
                                                     {"blur", "-1", "0 to 255"},
                                                     {"blur", "2.5", "whole number"},
                                                     {"blur", "", "whole number"},
                                                     {"blur", "99999999999", "0 to 255"},
                                                     {"pool", "0", "1 to 256"},
                                                     {"grey", "nan,0,0", "-2 to 2"},
                                                     {"grey", "3,0,0", "-2 to 2"},
                                                     {"grey", "0,3,0,6,0,1", "decimal commas"},
                                                     {"grey", "0.5,0.5", "three weights"},
                                                     {"block", "64x32", "2048 threads"},
                                                     {"block", "0x4", "no threads"},
                                                     {"block", "-4x-4", "no threads"},
                                                     {"block", "65536x65536", "at most 1024"},
                                                     {"block", "16", "width x height"},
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

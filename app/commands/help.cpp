#include "app/commands/help.hpp"

#include "gpu/core/filter.hpp"

namespace gridlens {
namespace {

constexpr const char* kUsage = R"(Usage: gridlens [FILE or FOLDER...] [FILTERS]    open the window
       gridlens render IN -o OUT [FILTERS]       filter files, with no window

Filters, in the order in which they run:
)";

constexpr const char* kRest =
    R"(  --then                 Start again on the result: to repeat or reorder filters
  --region WxH+X+Y       Filter only this rectangle

The window:
  --against FILE         Compare with another picture
  --figure FILE          Save the picture with its grid, for a slide, and exit
  --block XxY            Run the textbook's kernels, with this block
  --lesson NUMBER        Start a lesson on CUDA
  --source FILE.cu       Run a kernel of your own

Commands, each with a --help of its own:
  render, info, bench, launch, trace, sweep, record, check, run, starter

For example: gridlens photo.jpg --grey --blur 5
--help-all lists every flag and format. In the window, ? lists the keys.
)";

std::string usage_of(const Option& option) {
  if (option.value_name == nullptr) return option.name;
  return option.bare_value != nullptr ? fmt::format("{} [{}]", option.name, option.value_name)
                                      : fmt::format("{} {}", option.name, option.value_name);
}

}  // namespace

std::string short_help() {
  std::string text = kUsage;
  for (const Filter* const filter : all_filters()) {
    text += fmt::format("  --{:<20} {}\n", usage_of(filter->options.front()), filter->summary);
  }
  return text + kRest;
}

const char* const kExamples = R"(Examples:
  gridlens photo.jpg --grey bt709 --blur 5
  gridlens ~/Pictures --full-screen --overlays none
  gridlens sample:chart --blur 2 --block 32x8
  gridlens render photo.jpg -o small.png --pool 4
  gridlens render holiday/ -o grey/ --grey bt709 --format jpg
  gridlens render photo.jpg -o half.png --resize 960x540 --linear
  gridlens render photo.jpg -o out.jpg --blur 20 --region 200x100+40+30 --then --pool 2
  gridlens render photo.jpg -o texture.dds
  gridlens sample:gradient --blur 9 --precision f16 --errors ulps
  gridlens bench --blur 16 --size 3840x2160
  gridlens photo.jpg --lesson 1 --present
  gridlens launch --size 76x62 --block 16x16 --gpu t4
  gridlens trace --transpose --kernel tiled --block 32x32
  gridlens --exercise blur
  gridlens photo.jpg --source mine.cu --blur 3
  gridlens run homework.cu -- in.ppm out.ppm
  gridlens check in.bmp out.bmp --grey bt601

Samples: sample:balloons, sample:chart, sample:4k, sample:8k, sample:gradient,
  sample:specials, sample:checks, sample:orbit
Opens: JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, JPEG 2000, GIF, TIFF, cameras' raw files, PSD,
  EXR, HDR, BMP, TGA, DDS, PNM, PFM; - is standard input
Saves: PNG, JPEG, WebP, AVIF, TIFF, BMP, TGA, PPM, PGM, PFM, HDR, EXR, DDS
In the window, ? lists the keys. Each command has a --help of its own.)";

}  // namespace gridlens

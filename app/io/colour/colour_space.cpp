#include "app/io/colour/colour_space.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "app/io/colour/lcms.hpp"

namespace gridlens {
namespace {

/// The RGB profile that gives a grey profile's light to equal codes. Empty if that is broken.
std::string rgb_profile_for(std::string_view grey) {
  const ColourTransform transform =
      make_transform(open_profile(grey), TYPE_GRAY_FLT, linear_srgb_profile(), TYPE_RGBA_FLT);
  if (!transform) return {};
  std::array<u16, 4096> curve{};
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const float code = static_cast<float>(i) / (curve.size() - 1);
    Colour light{};
    cmsDoTransform(transform.get(), &code, &light, 1);
    curve[i] = static_cast<u16>(std::lround(65535 * within(light, 0, 1)[1]));
  }
  return bytes_of(srgb_profile_with(
      {cmsBuildTabulatedToneCurve16(nullptr, curve.size(), curve.data()), cmsFreeToneCurve}));
}

/// Codes from 0 to 1, with red running fastest.
std::vector<Colour> lattice(int side) {
  std::vector<Colour> codes;
  for (int i = 0; i < side * side * side; ++i) {
    const ColourBits place{i % side, i / side % side, i / side / side, 0};
    codes.push_back(__builtin_convertvector(place, Colour) / static_cast<float>(side - 1));
  }
  return codes;
}

/// The transforms leave alpha as it is.
template <class Pixel>
void transform_in_place(const ColourTransform& transform, View<Pixel> pixels) {
  tbb::parallel_for(0, pixels.height, [&](int y) {
    cmsDoTransform(transform.get(), pixels.row(y), pixels.row(y), static_cast<u32>(pixels.width));
  });
}

/// Whether each colour of a lattice becomes, to within a code, the light that `expected` makes of
/// it.
template <class Expected>
bool acts_as(const ColourTransform& to_light, Expected expected) {
  const std::vector<Colour> codes = lattice(6);
  std::vector<Colour> light = codes;
  cmsDoTransform(to_light.get(), light.data(), light.data(), static_cast<u32>(light.size()));
  return std::ranges::equal(codes, light, [&](Colour code, Colour got) {
    // Rounded primaries add a little light to a channel that has none.
    const Colour off =
        encode_srgb(within(got, 0.002F, 1)) - encode_srgb(within(expected(code), 0.002F, 1));
    return std::max({std::abs(off[0]), std::abs(off[1]), std::abs(off[2])}) <= 1.F / 255;
  });
}

/// From codes to light. Little CMS clips a curve that is a table, so past its ends that goes on as
/// a power. NaN and infinities stay.
class UnboundedTransform {
 public:
  explicit UnboundedTransform(const ColourTransform& to_light) : to_light_(to_light.get()) {
    constexpr float kNearWhite = 0.9F;
    std::array<Colour, 5> light{Colour{1, 0, 0, 0}, Colour{0, 1, 0, 0}, Colour{0, 0, 1, 0},
                                all(kNearWhite), all(2)};
    cmsDoTransform(to_light_, light.data(), light.data(), light.size());
    std::copy_n(light.begin(), 3, primaries_.begin());
    gamma_ = std::log(light[3][1]) / std::log(kNearWhite);
    clips_ = light[4][1] < 1.5F && gamma_ > 0;
  }

  void operator()(std::span<Colour> row) const {
    const std::vector<Colour> codes(row.begin(), row.end());
    for (Colour& c : row) c = with_alpha_of(clips_ ? within(c, 0, 1) : within(c, -1e9F, 1e9F), c);
    cmsDoTransform(to_light_, row.data(), row.data(), static_cast<u32>(row.size()));
    for (std::size_t x = 0; x < row.size(); ++x) {
      for (std::size_t c = 0; c < primaries_.size(); ++c) {
        const float code = codes[x][c];
        if (!std::isfinite(code)) {
          row[x][c] = code;
        } else if (clips_ && (code < 0 || code > 1)) {
          row[x] +=
              primaries_[c] * (code < 0 ? -std::pow(-code, gamma_) : std::pow(code, gamma_) - 1);
        }
      }
    }
  }

 private:
  void* to_light_;
  std::array<Colour, 3> primaries_{};
  float gamma_ = 1;
  bool clips_ = false;
};

}  // namespace

ColourSpace::ColourSpace(std::string_view profile, bool grey)
    : rgb_(grey ? rgb_profile_for(profile) : profile), grey_(grey ? profile : "") {
  const Profile opened = open_profile(rgb_);
  to_light_ = make_transform(opened, TYPE_RGBA_FLT, linear_srgb_profile(), TYPE_RGBA_FLT);
  // The table that Little CMS would make of a measured curve is too coarse in the shadows.
  to_bytes_ = make_transform(opened, TYPE_RGBA_8, srgb_profile(), TYPE_RGBA_8,
                             cmsFLAGS_NOCACHE | (grey ? cmsFLAGS_NOOPTIMIZE : 0));
  if (!to_light_) return;
  srgb_ = acts_as(to_light_, decode_srgb);
  linear_srgb_ = acts_as(to_light_, std::identity());
}

// A folder's photographs mostly have one profile, so the last one is kept, with its table.
std::shared_ptr<const ColourSpace> ColourSpace::of(std::string_view profile, bool grey) {
  static std::mutex mutex;
  static std::shared_ptr<const ColourSpace> last;
  if (profile.empty()) return nullptr;
  const std::scoped_lock lock(mutex);
  if (!last || last->profile(grey) != profile || last->grey_.empty() == grey) {
    last = std::make_shared<const ColourSpace>(profile, grey);
  }
  return last->to_light_ && last->to_bytes_ ? last : nullptr;
}

std::string ColourSpace::name() const {
  std::array<char, 100> words{};
  cmsGetProfileInfoASCII(open_profile(profile(!grey_.empty())).get(), cmsInfoDescription, "en",
                         "US", words.data(), words.size());
  return words.data();
}

void ColourSpace::convert_to_light(Image& image) const {
  if (!linear_srgb_) {
    const UnboundedTransform transform(to_light_);
    tbb::parallel_for(0, image.height(),
                      [&](int y) { transform({image.floats().row(y), image.row(y).size()}); });
  }
  image.deepen(Samples::kLight);
  round_to_bytes(image);
}

// Filters that work in linear light decode any codes by sRGB's curve, so it is that which undoes
// it.
Image ColourSpace::in_light(const Image& codes) const {
  Image image = deepened(codes);
  if (image.samples() == Samples::kLight) encode_floats(image);
  convert_to_light(image);
  return image;
}

Image ColourSpace::in_srgb(const Image& codes) const {
  if (codes.deep()) {
    Image image = in_light(codes);
    encode_floats(image);
    return image;
  }
  Image image = codes.clone();
  transform_in_place(to_bytes_, image.view());
  return image;
}

Rgba ColourSpace::from_srgb(Rgba colour) const {
  const ColourTransform transform = make_transform(srgb_profile(), TYPE_RGBA_8, open_profile(rgb_),
                                                   TYPE_RGBA_8, cmsFLAGS_NOOPTIMIZE);
  if (transform) cmsDoTransform(transform.get(), &colour, &colour, 1);
  return colour;
}

const ColourTable& ColourSpace::table() const {
  std::call_once(table_made_, [&] {
    constexpr int kSide = ColourTable::kSide;
    table_.light = lattice(kSide);
    transform_in_place(to_light_,
                       View<Colour>{table_.light.data(), kSide * kSide, kSide, kSide * kSide});
  });
  return table_;
}

}  // namespace gridlens

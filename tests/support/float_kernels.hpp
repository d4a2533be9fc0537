// The fixture that runs the kernels that compute in floats on every back end, against float64.
#pragma once

#include <fmt/core.h>
#include <hwy/targets.h>

#include <random>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/channels/channels.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/grey/principal_axis.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/resize/resize.hpp"
#include "gpu/filters/transpose/transpose.hpp"
#include "tests/support/support.hpp"

namespace gridlens {

/// Within a relative tolerance, or the same NaN or infinity.
inline testing::AssertionResult near(const Image& result, const Image64& exact, double relative,
                                     double absolute = 0) {
  if (!result.deep() || result.size() != exact.size) {
    return testing::AssertionFailure() << "no such floats";
  }
  for (int i = 0; i < 4 * result.size().area(); ++i) {
    const Index at{i / 4 % result.width(), i / 4 / result.width()};
    const double value = result.floats()(at.x, at.y)[i % 4];
    const double wanted = exact(at.x, at.y)[static_cast<std::size_t>(i % 4)];
    const bool right = std::isfinite(wanted)
                           ? std::abs(value - wanted) <= (relative * std::abs(wanted)) + absolute
                           : value == wanted || (std::isnan(value) && std::isnan(wanted));
    if (!right) {
      return testing::AssertionFailure() << "pixel " << at.x << ", " << at.y << " has " << value
                                         << " and should have " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

/// "cuda", "sim", and the CPU with each kind of vectors that it has.
std::vector<std::string> every_backend();

class FloatKernels : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") {
      if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
      backend_ = make_cuda_backend();
      return;
    }
    use_own_target();
    backend_ = GetParam() == "sim" ? make_sim_backend() : make_cpu_backend();
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  bool chance(int in) { return pick(1, in) == 1; }

  void load(Image image) {
    source = std::make_shared<const Image>(std::move(image));
    backend_->load(source);
  }
  Backend& backend() { return *backend_; }
  Product produce(const Settings& settings) {
    return backend_->produce(backend_->plan(settings.keeping_floats()));
  }
  Image result(const std::string& words) { return produce(settings_of(words)).image; }
  Axis axis() {
    const Report report =
        backend_->run(backend_->plan(settings_of("grey=pca")), {}).value_or(Report{});
    return std::bit_cast<Axis>(report.statistics.value_or(Statistics{}));
  }

  /// By the CPU, with its widest vectors.
  [[nodiscard]] Product second_opinion(const Settings& settings) const {
    hwy::SetSupportedTargetsForTest(0);
    const auto cpu = make_cpu_backend();
    cpu->load(source);
    Product product = cpu->produce(cpu->plan(settings));
    use_own_target();
    return product;
  }

  [[nodiscard]] std::string context(const Settings& settings) const {
    return fmt::format("{}x{}{} {}", source->width(), source->height(),
                       describe(*source).opaque ? "" : " with alpha", to_flags(settings));
  }

  void expect_float64(const Settings& settings, double relative = 1e-5, double absolute = 0) {
    EXPECT_TRUE(
        near(produce(settings).image, float64_result(*source, settings), relative, absolute))
        << context(settings);
  }
  void expect_within_a_code(const Settings& settings) {
    EXPECT_LE(measure_errors(*source, settings, produce(settings).image, ErrorUnit::kCodes).largest,
              settings.rounding == Rounding::kNearest ? 0.51 : 1.01)
        << context(settings);
  }

  /// For one step: within a code of the rounded float64 result, but for a faint pixel's colour, and
  /// mostly on it.
  void expect_near_codes(const Settings& settings) {
    const Image made = produce(settings).image;
    const Image wanted = exact_result(*source, settings);
    ASSERT_EQ(made.size(), wanted.size()) << context(settings);
    int off = 0;
    for (int i = 0; i < 4 * made.size().area(); ++i) {
      const Index at{i / 4 % made.width(), i / 4 / made.width()};
      if (i % 4 < 3 && wanted(at.x, at.y).a < 16) continue;
      const float error =
          std::abs(unpacked(made(at.x, at.y))[i % 4] - unpacked(wanted(at.x, at.y))[i % 4]);
      ASSERT_LE(error, 1) << made(at.x, at.y) << " at " << at.x << ", " << at.y << " should be "
                          << wanted(at.x, at.y) << ": " << context(settings);
      off += error > 0 ? 1 : 0;
    }
    // A wide Gaussian is nearly flat, and may lie on a tie as a whole.
    if (describe(*source).opaque && settings.steps.find<filters::gaussian::Values>() == nullptr) {
      EXPECT_LE(off, 20 + (made.size().area() / 2)) << context(settings);
    }
  }

  /// For one step in floats: within a thousandth of white, but for a faint pixel's colour.
  void expect_near_floats(const Settings& settings) {
    Image made = produce(settings).image;
    Image64 wanted = float64_result(*source, settings);
    ASSERT_EQ(made.size(), wanted.size) << context(settings);
    for (int i = 0; i < made.size().area(); ++i) {
      Pixel64& exact = wanted(i % made.width(), i / made.width());
      const Colour c = made.floats()(i % made.width(), i / made.width());
      if (exact[3] < 16. / 255) exact = {c[0], c[1], c[2], exact[3]};
    }
    EXPECT_TRUE(near(made, wanted, 1e-4, 1e-3)) << context(settings);
  }

  Settings random_sampling() {
    filters::resize::Values values{.sampler = filters::resize::Sampler::kLinear};
    if (!chance(3)) values.size = {pick(1, 90), pick(1, 70)};
    const auto shift = [&] {
      return pick(-3000, 3000) / (chance(2) ? 10. : 4.) * (chance(8) ? 80 : 1);
    };
    if (!values.resizes() || chance(2)) values.shift = {shift(), shift() + 0.125};
    if (chance(3)) values.sampler = filters::resize::Sampler::kNearest;
    Settings s = Settings::of(values);
    set_border(s, pick(0, 5));
    s.rounding = static_cast<Rounding>(pick(0, 3));
    return s;
  }

  Settings random_floats(int most_radius) {
    Settings s = chance(3) ? random_sampling() : Settings{};
    s.precision = Precision::kF32;
    s.linear = chance(3);
    if (chance(4)) put_step(s, filters::channels::Values{{chance(2), chance(2), chance(2)}});
    if (chance(3)) {
      put_step(s, filters::grey::kPresets.at(static_cast<std::size_t>(pick(0, 3))).weights);
    }
    if (!chance(4)) put_step(s, filters::blur::Values{pick(0, most_radius)});
    set_border(s, pick(0, 5));
    if (chance(3)) {
      put_step(s, filters::pool::Values{pick(1, chance(3) ? filters::pool::kMaxCell : 9)});
    }
    if (chance(2)) put_step(s, filters::transpose::Values{});
    return s;
  }

  /// 8-bit, or floats over many powers of ten.
  Image random_source(Size size) {
    Image image = random_image(size, chance(2), static_cast<u32>(random_()));
    if (chance(3)) return image;
    image = deepened(image);
    if (chance(3)) return image;
    image.deepen(Samples::kLight);
    for (int i = 0; i < size.area(); ++i) {
      Colour& c = image.floats()(i % size.width, i / size.width);
      c = with_alpha_of(c * (chance(500) ? 1e30F : std::ldexp(1.F, pick(-20, 20))), c);
    }
    round_to_bytes(image);
    return image;
  }

  std::shared_ptr<const Image> source;

 private:
  static void use_own_target() {
    for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
      if (GetParam() == fmt::format("cpu_{}", hwy::TargetName(target))) {
        hwy::SetSupportedTargetsForTest(target);
      }
    }
  }

  std::unique_ptr<Backend> backend_;
  std::minstd_rand random_{20261226};
};

}  // namespace gridlens

#include "app/viewer/jobs/error_analysis.hpp"

#include <random>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/pixels/conversion.hpp"

namespace gridlens {
namespace {

/// The different colours of some pixels, as the grey stage gets them, from 0 to 1.
std::vector<Colour> cloud_of(const Image& source, const Settings& settings) {
  constexpr int kPoints = 1500;
  const bool floats = source.deep() && is_float(settings.format(source.samples()));
  const Conversion conversion{settings.linear && source.samples() != Samples::kLight};
  const auto& keeps = settings.channels;
  const Colour kept{keeps[0] ? 1.F : 0, keeps[1] ? 1.F : 0, keeps[2] ? 1.F : 0, 1};
  std::minstd_rand random(1);
  std::vector<Colour> cloud;
  for (int i = 0; i < kPoints; ++i) {
    const int x = std::uniform_int_distribution(0, source.width() - 1)(random);
    const int y = std::uniform_int_distribution(0, source.height() - 1)(random);
    const Colour c =
        conversion(floats ? source.floats()(x, y) : unpacked(source(x, y)) / 255.F) * kept;
    if (c[3] != 0 && std::isfinite(c[0] + c[1] + c[2])) cloud.push_back(c);
  }
  const auto key = [](Colour c) { return std::array{c[0], c[1], c[2]}; };
  std::ranges::sort(cloud, {}, key);
  cloud.erase(std::ranges::unique(cloud, {}, key).begin(), cloud.end());
  return cloud;
}

void measure(ui::Numbers& numbers, const ErrorAnalysis::Order& order,
             const std::shared_ptr<const Image>& source, BackendChoice backend,
             const std::stop_token& stop) {
  Settings settings = order.settings;
  if (order.cloud) numbers.cloud = cloud_of(*source, settings);
  if (!order.errors && !order.floats && !settings.bc1) return;
  require_measurable(source->size(), settings);
  Filterer filterer(backend);
  Product product = filterer.filter(source, settings).product;
  const auto result = std::make_shared<const Image>(std::move(product.image));
  if (result->deep()) numbers.result = result;
  if (std::exchange(settings.bc1, false)) {
    Image before = filterer.filter(source, settings).product.image;
    const double decibels = psnr(before, *result);
    numbers.compression = std::make_shared<const ui::Compression>(
        ui::Compression{std::move(before), std::move(product.blocks), decibels});
  }
  if (order.errors) {
    numbers.errors = std::make_shared<const Errors>(
        measure_errors(*source, settings, *result, *order.errors, stop));
  }
}

}  // namespace

ErrorAnalysis::Order ErrorAnalysis::wanted() const {
  const ui::State& state = *state_;
  if (state.shown.own) return {state.revision, {}, {}, false, false};
  // Floats that are there already are kept, so that the pointer's coming and going costs nothing.
  const bool had = floats_revision_ == state.revision;
  const bool read = state.readout || state.values_drawn > 0;
  return {state.revision, state.shown.tuned().unexposed(), state.look.errors,
          state.plan.result_samples() != Samples::kBytes && !state.shown.bc1 &&
              (had || (read && state.up_to_date)),
          state.shown.principal() && state.shows(Tab::kNumbers)};
}

void ErrorAnalysis::advance(const std::shared_ptr<const Image>& source) {
  ui::State& state = *state_;
  if (state.revision == 0) return;
  const Order order = wanted();
  latest_.follow(!order.empty(), order, [&] { return analyse(order, source); });
  if (order.empty()) {
    state.numbers = {};
    latest_.forget();
  }
  if (!order.errors) {
    state.numbers.errors = nullptr;
    heat_map_->show(nullptr, true);
  }
  state.numbers_are_late = latest_.overdue();
}

Background::Work ErrorAnalysis::analyse(const Order& order,
                                        const std::shared_ptr<const Image>& source) {
  if (order.floats) floats_revision_ = order.revision;
  const BackendChoice backend = state_->device.gpu ? BackendChoice::kAuto : BackendChoice::kCpu;
  return [this, order, source, backend](const std::stop_token& stop) {
    ui::Numbers numbers;
    numbers.revision = order.revision;
    std::shared_ptr<Pyramid> map;
    try {
      measure(numbers, order, source, backend, stop);
      if (numbers.errors && !stop.stop_requested()) {
        map = std::make_shared<Pyramid>();
        map->lent = {numbers.errors, &numbers.errors->map};
        halve(*map, true);
      }
    } catch (const Error& error) {
      numbers.problem = error.what();
    } catch (const std::bad_alloc&) {
      numbers.problem = "there is not enough memory";
    }
    return [this, numbers, map] {
      state_->numbers = numbers;
      heat_map_->show(map, true);
    };
  };
}

}  // namespace gridlens

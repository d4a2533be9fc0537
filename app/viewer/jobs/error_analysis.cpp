#include "app/viewer/jobs/error_analysis.hpp"

#include <random>

#include "app/backends.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/pixels/conversion.hpp"

namespace gridlens {
namespace {

/// The different colours of some pixels, from 0 to 1, as a step with these settings gets them.
std::vector<Colour> cloud_of(const Image& source, const Settings& settings) {
  constexpr int kPoints = 1500;
  const bool floats = source.deep() && is_float(settings.format(source.samples()));
  const Conversion conversion{settings.linear && source.samples() != Samples::kLight};
  std::minstd_rand random(1);
  std::vector<Colour> cloud;
  for (int i = 0; i < kPoints; ++i) {
    const int x = std::uniform_int_distribution(0, source.width() - 1)(random);
    const int y = std::uniform_int_distribution(0, source.height() - 1)(random);
    const Colour c = conversion(floats ? source.floats()(x, y) : unpacked(source(x, y)) / 255.F);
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
  const Settings& settings = order.settings;
  if (const Step* const step = settings.steps.last_measuring(); step != nullptr && order.cloud) {
    Settings earlier = settings;
    earlier.steps = settings.steps.before(*step);
    numbers.cloud =
        earlier.filters()
            ? cloud_of(Filterer(backend).filter(source, earlier).product.image, settings)
            : cloud_of(*source, settings);
  }
  const bool compressed = settings.steps.end_in_codec();
  if (!order.errors && !order.floats && !compressed) return;
  require_measurable(source->size(), settings);
  Filterer filterer(backend);
  Product product = filterer.filter(source, settings).product;
  const auto result = std::make_shared<const Image>(std::move(product.image));
  if (result->deep()) numbers.result = result;
  if (compressed) {
    Settings earlier = settings;
    earlier.steps = settings.steps.before(*settings.steps.last());
    Image before = filterer.filter(source, earlier).product.image;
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
  if (state.results.shown.own) {
    return {state.results.revision, state.results.shown.tuned(), state.view.look.errors, false,
            false};
  }
  // Floats that are there already are kept, so that the pointer's coming and going costs nothing.
  const bool had = floats_revision_ == state.results.revision;
  const bool read = state.frame.readout || state.frame.values_drawn > 0;
  return {state.results.revision, state.results.shown.tuned(), state.view.look.errors,
          state.results.plan.result_samples() != Samples::kBytes &&
              (had || (read && state.results.up_to_date)),
          state.results.shown.steps.last_measuring() != nullptr && state.shows(Tab::kNumbers)};
}

void ErrorAnalysis::advance(const std::shared_ptr<const Image>& source,
                            const std::shared_ptr<const Pyramid>& shown) {
  ViewerState& state = *state_;
  if (state.results.revision == 0) return;
  const Order order = wanted();
  latest_.follow(!order.empty(), order,
                 [&] { return analyse(order, source, state.results.shown.own ? shown : nullptr); });
  if (order.empty()) {
    state.results.numbers = {};
    latest_.forget();
  }
  if (!order.errors) {
    state.results.numbers.errors = nullptr;
    heat_map_->show(nullptr, true);
  }
  state.results.numbers_are_late = latest_.overdue();
}

Background::Work ErrorAnalysis::analyse(const Order& order,
                                        const std::shared_ptr<const Image>& source,
                                        const std::shared_ptr<const Pyramid>& own) {
  if (order.floats) floats_revision_ = order.revision;
  const BackendChoice backend =
      state_->results.device.gpu ? BackendChoice::kAuto : BackendChoice::kCpu;
  return [this, order, source, own, backend](const std::stop_token& stop) {
    ui::Numbers numbers;
    numbers.revision = order.revision;
    std::shared_ptr<Pyramid> map;
    try {
      if (!own) {
        measure(numbers, order, source, backend, stop);
      } else if (order.errors) {
        require_measurable(source->size(), order.settings);
        numbers.errors = std::make_shared<const Errors>(
            measure_errors(*source, order.settings, own->level(0), *order.errors, stop));
      }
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
      state_->results.numbers = numbers;
      heat_map_->show(map, true);
    };
  };
}

}  // namespace gridlens

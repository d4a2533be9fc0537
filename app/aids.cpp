#include "app/aids.hpp"

#include "gpu/cpu/cpu.hpp"

namespace gridlens {

void Aids::advance(Session& session) {
  if (state_->revision == 0) return;
  prepare_original(session.shown().image);
  count(session);
}

void Aids::prepare_original(const std::shared_ptr<const Image>& source) {
  ui::Sheet& sheet = sheets_->original;
  const bool wanted = state_->comparison != Comparison::kOff || state_->holding_original;
  const float exposure = state_->shown.exposure;
  const auto drop_if_stale = [&] {
    if (prepared_.first == source) return;
    sheet.show(nullptr, true);
    prepared_ = {};
  };
  drop_if_stale();
  if (wanted && prepared_ != std::pair(source, exposure) && !original_.busy()) {
    original_.start([this, source, exposure, opaque = state_->plan.source().opaque] {
      auto pyramid = std::make_shared<Pyramid>();
      if (exposure == 0) {
        pyramid->lent = source;
      } else {
        pyramid->own =
            Filterer(BackendChoice::kCpu).filter(source, {.exposure = exposure}).product.image;
      }
      halve(*pyramid, opaque);
      return [this, source, exposure, pyramid, opaque] {
        sheets_->original.show(pyramid, opaque);
        prepared_ = {source, exposure};
      };
    });
  }
  try {
    original_.collect(std::chrono::milliseconds(8));
  } catch (const Error&) {
    state_->comparison = Comparison::kOff;
    throw;
  }
  drop_if_stale();
}

void Aids::count(Session& session) {
  ui::State& state = *state_;
  counting_.collect();
  if (!state.shows_histogram) {
    state.histogram.reset();
    counted_ = 0;
  }
  if (!state.shows_histogram || counting_.busy() || counted_ == state.revision) return;
  if (const std::shared_ptr<const Pyramid> pyramid = sheets_->result.pyramid()) {
    counted_ = state.revision;
    counting_.start([&state, pyramid] {
      return [&state, counts = count_codes(pyramid->level(0))] { state.histogram = counts; };
    });
  } else if (const auto counts = session.texture_histogram()) {
    counted_ = state.revision;
    state.histogram = counts;
  }
}

}  // namespace gridlens

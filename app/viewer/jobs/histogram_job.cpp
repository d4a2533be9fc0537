#include "app/viewer/jobs/histogram_job.hpp"

#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {

void HistogramJob::advance(Session& session) {
  ViewerState& state = *state_;
  const bool wanted = state.view.shows_histogram && state.results.revision > 0;
  const std::shared_ptr<const Pyramid> pyramid = result_->pyramid();
  on_host_.follow(wanted && pyramid, state.results.revision, [&] {
    return [&state, pyramid](const std::stop_token&) {
      return
          [&state, counts = count_codes(pyramid->level(0))] { state.results.histogram = counts; };
    };
  });
  if (!wanted) {
    state.results.histogram.reset();
    on_host_.forget();
    texture_revision_ = 0;
  } else if (!pyramid && !busy() && texture_revision_ != state.results.revision) {
    if (const auto counts = session.texture_histogram()) {
      texture_revision_ = state.results.revision;
      state.results.histogram = counts;
    }
  }
}

}  // namespace gridlens

#include "app/viewer/jobs/histogram_job.hpp"

#include "gpu/analysis/codes.hpp"
#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {

namespace {

/// The settings up to the first step that wants a histogram, even if that has nothing to do yet.
std::optional<Settings> before_histogram_step(const Settings& whole) {
  Settings earlier = whole.tuned();
  bool found = false;
  earlier.steps.edit([&](std::vector<Group>& groups) {
    for (Group& group : groups) {
      std::erase_if(group.steps, [&](const Step& step) {
        return found = found || step.filter->wants_histogram;
      });
    }
  });
  return found ? std::optional(earlier) : std::nullopt;
}

}  // namespace

void HistogramJob::follow_input(const std::shared_ptr<const Image>& source) {
  ViewerState& state = *state_;
  if (followed_ != state.document.settings) {
    followed_ = state.document.settings;
    earlier_ = before_histogram_step(followed_);
  }
  const bool wanted = earlier_ && source;
  of_input_.follow(wanted, {source.get(), earlier_.value_or(Settings{})}, [&] {
    const BackendChoice backend =
        state.results.device.gpu ? BackendChoice::kAuto : BackendChoice::kCpu;
    return [&state, source, backend,
            settings = earlier_.value_or(Settings{})](const std::stop_token&) {
      const bool floats = is_float(settings.format(source->samples()));
      const auto count = [&](const Image& image) { return sampled_histogram(image, floats); };
      const Histogram counts = settings.filters() || settings.linear
                                   ? count(Filterer(backend).filter(source, settings).product.image)
                                   : count(*source);
      return [&state, counts] { state.results.input_histogram = counts; };
    };
  });
  if (wanted) return;
  state.results.input_histogram.reset();
  of_input_.forget();
}

void HistogramJob::advance(Session& session) {
  follow_input(session.shown().image);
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
  } else if (!pyramid && !on_host_.busy() && texture_revision_ != state.results.revision) {
    if (const auto counts = session.texture_histogram()) {
      texture_revision_ = state.results.revision;
      state.results.histogram = counts;
    }
  }
}

}  // namespace gridlens

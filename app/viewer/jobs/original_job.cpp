#include "app/viewer/jobs/original_job.hpp"

#include "app/backends.hpp"
#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {

void OriginalJob::advance(const std::shared_ptr<const Image>& source) {
  if (state_->results.revision == 0) return;
  if (std::exchange(source_, source) != source) {
    original_->show(nullptr, true);
    latest_.forget();
  }
  const auto prepare = [&] {
    return [this, source, opaque = state_->results.plan.source().opaque](const std::stop_token&) {
      const auto pyramid = std::make_shared<Pyramid>();
      pyramid->lent = source;
      halve(*pyramid, opaque);
      return [this, pyramid, opaque] { original_->show(pyramid, opaque); };
    };
  };
  try {
    latest_.follow(
        state_->view.other_file.empty() &&
            (state_->view.comparison != Comparison::kOff || state_->view.holding_original),
        source.get(), prepare, std::chrono::milliseconds(8));
  } catch (const Error&) {
    state_->view.comparison = Comparison::kOff;
    latest_.forget();
    throw;
  }
}

}  // namespace gridlens

#include "app/presenter.hpp"

#include "gpu/core/error.hpp"

namespace gridlens {

Presenter::Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted)
    : texture_(&texture),
      backend_(&backend),
      wanted_(backend.device().gpu ? wanted : DisplayPath::kHost) {
  share();
}

void Presenter::share() {
  if (wanted_ == DisplayPath::kHost) return;
  try {
    shared_ = share_texture(texture_->name());
  } catch (const GpuError& error) {
    wanted_ = DisplayPath::kHost;
    why_ = error.what();
  }
}

void Presenter::resize(Size size) {
  if (size == texture_->size()) return;
  shared_.reset();  // A registered texture must not be reallocated.
  texture_->resize(size);
  share();
}

Report Presenter::run(const Plan& plan) {
  if (path() == DisplayPath::kInterop) return shared_->run(*backend_, plan);
  const Report report = backend_->run(plan, std::atomic<bool>{false}).value_or(Report{});
  copy_result();
  return report;
}

}  // namespace gridlens

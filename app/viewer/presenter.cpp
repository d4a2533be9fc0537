#include "app/viewer/presenter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/core/support/error.hpp"

namespace gridlens {

Presenter::Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted)
    : texture_(&texture),
      backend_(&backend),
      wanted_(backend.device().gpu ? wanted : DisplayPath::kHost) {}

bool Presenter::might_share(Size size) const {
  return wanted_ != DisplayPath::kHost && size != refused_ &&
         std::max(size.width, size.height) <= most_side_;
}

bool Presenter::resize(Size size) {
  if (!might_share(size)) return false;
  if (shared_ && size == texture_->size()) return true;
  shared_.reset();  // A registered texture must not be reallocated.
  try {
    texture_->resize(size);
    shared_ = share_texture(texture_->name());
    worked_ = true;
  } catch (const GpuError& error) {
    why_ = error.what();
    if (!worked_) wanted_ = DisplayPath::kHost;
  } catch (const Error& error) {
    why_ = error.what();
  }
  if (!shared_) refused_ = size;
  return shared_ != nullptr;
}

void Presenter::release(Size size) {
  if (wanted_ != DisplayPath::kHost && size != refused_) {
    why_ = fmt::format("a texture holds at most {} pixels a side", most_side_);
  }
  shared_.reset();
  if (texture_->size().area() > 1) texture_->resize({1, 1});
}

Report Presenter::run(const Plan& plan) {
  if (path() == DisplayPath::kInterop) return shared_->run(*backend_, plan);
  const Report report = backend_->run(plan, {}).value_or(Report{});
  copy_result();
  return report;
}

}  // namespace gridlens

#include "app/viewer/presenter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/core/support/error.hpp"

namespace gridlens {

Presenter::Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted)
    : texture_(&texture), backend_(&backend), wanted_(wanted) {}

bool Presenter::might_hold(Size size) const { return backend_->device().gpu && size != refused_; }

bool Presenter::resize(Size size) {
  if (!might_hold(size)) return false;
  if (held_ && size == size_) return true;
  held_.reset();  // A registered texture must not be reallocated.
  unshared_.reset();
  size_ = size;
  if (wanted_ != DisplayPath::kHost) share(size);
  if (held_) return true;
  try {
    held_ = unshared_ = make_unshared_texture(size);
    if (texture_->size().area() > 1) texture_->resize({1, 1});
  } catch (const GpuError&) {
    refused_ = size;
  }
  return held_ != nullptr;
}

void Presenter::share(Size size) {
  if (std::max(size.width, size.height) > most_side_) {
    why_ = fmt::format("a texture holds at most {} pixels a side", most_side_);
    return;
  }
  try {
    texture_->resize(size);
    held_ = share_texture(texture_->name());
    worked_ = true;
  } catch (const GpuError& error) {
    why_ = error.what();
    if (!worked_) wanted_ = DisplayPath::kHost;
  } catch (const Error& error) {
    why_ = error.what();
  }
}

void Presenter::release() {
  held_.reset();
  unshared_.reset();
  if (texture_->size().area() > 1) texture_->resize({1, 1});
}

Report Presenter::run(const Plan& plan) {
  if (path() != DisplayPath::kCopy) return held_->run(*backend_, plan);
  const Report report = backend_->run(plan, {}).value_or(Report{});
  copy_result();
  return report;
}

}  // namespace gridlens

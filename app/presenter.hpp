#pragma once

#include <memory>
#include <string>

#include "gpu/cuda/cuda.hpp"
#include "ui/choices.hpp"
#include "ui/texture.hpp"

namespace gridlens {

/// Gets a back end's result into the texture: by interop where that works, else through the host.
class Presenter {
 public:
  /// The path that is in use may be another than the one that is wanted.
  Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted);

  [[nodiscard]] DisplayPath path() const { return shared_ ? wanted_ : DisplayPath::kHost; }
  /// Why frames go through the host.
  [[nodiscard]] const std::string& why() const { return why_; }

  /// Gives the texture a size, after which `path` may have changed.
  void resize(Size size);

  /// With interop: runs a tuned plan of the texture's size into it.
  Report run(const Plan& plan);
  /// With interop: copies the last result into it.
  void copy_result() { shared_->copy_result(*backend_); }

 private:
  void share();

  ui::Texture* texture_;
  Backend* backend_;
  DisplayPath wanted_;
  std::unique_ptr<SharedTexture> shared_;
  std::string why_ = "it was asked for";
};

}  // namespace gridlens

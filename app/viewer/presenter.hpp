#pragma once

#include <memory>
#include <string>

#include "app/documents/choices.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "ui/platform/texture.hpp"

namespace gridlens {

/// Gets a back end's result into the texture by interop, and says where that does not work.
class Presenter {
 public:
  /// The path that is in use may be another than the one that is wanted.
  Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted);

  [[nodiscard]] DisplayPath path() const { return shared_ ? wanted_ : DisplayPath::kHost; }
  /// Why frames go through the host.
  [[nodiscard]] const std::string& why() const { return why_; }

  /// Whether `resize` is worth trying.
  [[nodiscard]] bool might_share(Size size) const;
  /// Readies the texture for a result, and returns whether CUDA can write it.
  bool resize(Size size);
  /// Frees the texture, now that a result of this size has come through the host.
  void release(Size size);

  /// With interop: runs a tuned plan of the texture's size into it.
  Report run(const Plan& plan);
  /// With interop: copies the last result into it.
  void copy_result() { shared_->copy_result(*backend_); }
  /// With interop.
  Histogram histogram() { return shared_->histogram(*backend_, texture_->size()); }

 private:
  ui::Texture* texture_;
  Backend* backend_;
  DisplayPath wanted_;
  std::unique_ptr<SharedTexture> shared_;
  int most_side_ = ui::Texture::max_side();
  bool worked_ = false;
  Size refused_;  ///< The last size that there was no room for.
  std::string why_ = "it was asked for";
};

}  // namespace gridlens

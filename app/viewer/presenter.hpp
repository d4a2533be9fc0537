#pragma once

#include <memory>
#include <string>

#include "app/documents/choices.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "ui/platform/texture.hpp"

namespace gridlens {

/// Keeps a GPU's result in a texture: OpenGL's by interop or, where that does not work, CUDA's own.
class Presenter {
 public:
  /// The path that is in use may be another than the one that is wanted.
  Presenter(ui::Texture& texture, Backend& backend, DisplayPath wanted);

  [[nodiscard]] DisplayPath path() const {
    return held_ && !unshared_ ? wanted_ : DisplayPath::kHost;
  }
  [[nodiscard]] bool holds_result() const { return held_ != nullptr; }
  /// Null unless the texture is CUDA's own.
  [[nodiscard]] std::shared_ptr<DevicePicture> unshared() const { return unshared_; }
  /// Why frames go through the host.
  [[nodiscard]] const std::string& why() const { return why_; }

  /// Whether `resize` is worth trying.
  [[nodiscard]] bool might_hold(Size size) const;
  /// Readies the texture for a result, and returns whether CUDA can write it.
  bool resize(Size size);
  /// Frees the texture, now that a whole result has come to the host.
  void release();

  /// Runs a tuned plan of the texture's size into it.
  Report run(const Plan& plan);
  /// Copies the last result into it.
  void copy_result() { held_->copy_result(*backend_); }
  Histogram histogram() { return held_->histogram(*backend_, size_); }

 private:
  void share(Size size);

  ui::Texture* texture_;
  Backend* backend_;
  DisplayPath wanted_;
  std::shared_ptr<SharedTexture> held_;
  std::shared_ptr<UnsharedTexture> unshared_;  ///< The same, if it is one.
  Size size_;
  int most_side_ = ui::Texture::max_side();
  bool worked_ = false;
  Size refused_;  ///< The last size that there was no room for.
  std::string why_ = "it was asked for";
};

}  // namespace gridlens

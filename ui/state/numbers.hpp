// What is known of the result beyond the bytes on the screen.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens::ui {

struct Compression {
  Image before;
  std::vector<Bc1Block> blocks;
  double psnr = 0;
};

/// Each part is there only if it was wanted.
struct Numbers {
  u64 revision = 0;                     ///< Of the picture that they are about.
  std::shared_ptr<const Image> result;  ///< With its floats.
  std::shared_ptr<const Errors> errors;
  std::shared_ptr<const Compression> compression;
  std::vector<Colour> cloud;  ///< Some of the colours that the principal axis is fitted to.
  std::string problem;        ///< Why a part that was wanted is not there.
};

}  // namespace gridlens::ui

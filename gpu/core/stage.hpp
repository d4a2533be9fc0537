// The stages of the chain, and the kernels that each can run on.
#pragma once

#include <array>
#include <span>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// The stages that have teaching kernels, and all others.
enum class Stage : u8 { kChannels, kGrey, kBlur, kPool, kTranspose, kOther };
enum class Kernel : u8 { kTuned, kNaive, kSeparable, kTiled, kPadded };

// The names that flags and controls use, in the order of each enumeration.
inline constexpr std::array kStageNames{"channels", "grey", "blur", "pool", "transpose"};
inline constexpr std::array kKernelNames{"tuned", "naive", "separable", "tiled", "padded"};

/// A stage's kernels, from the plainest to the fastest. All but the last are teaching kernels.
inline std::span<const Kernel> ladder(Stage stage) {
  using enum Kernel;
  static constexpr std::array kBlur{kNaive, kSeparable, kTiled, kTuned};
  static constexpr std::array kTranspose{kNaive, kTiled, kPadded, kTuned};
  static constexpr std::array kOthers{kNaive, kTuned};
  if (stage == Stage::kBlur) return kBlur;
  if (stage == Stage::kTranspose) return kTranspose;
  return kOthers;
}

}  // namespace gridlens

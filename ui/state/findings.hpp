// What the program has worked out or measured for the inspector's tabs. Each finding names what it
// is about, since it may be a few frames behind the settings.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gpu/analysis/occupancy.hpp"
#include "gpu/analysis/replay.hpp"
#include "gpu/analysis/roofline.hpp"
#include "gpu/analysis/stages.hpp"

namespace gridlens::ui {

/// How a pass's blocks fit on an SM.
struct Residency {
  GpuModel gpu;
  BlockNeeds needs;
  const char* registers_from = "";
  int uncapped = 0;                   ///< The blocks per SM if no cap were set.
  std::optional<int> runtime_blocks;  ///< By the CUDA runtime, where it can be asked.
  std::string problem;                ///< Why the pass cannot be planned for this GPU.

  /// For each SM, by the hardware's rules; 0 if it cannot be launched.
  [[nodiscard]] int blocks() const {
    return problem.empty() ? hardware_occupancy(gpu, needs).blocks : 0;
  }
};

struct TracedWarp {
  Pass pass;
  WarpTrace trace;
};

struct SteppedBlock {
  Pass pass;
  BlockStages run;
};

struct LabelledTime {
  float ms = 0;
  Size size;           ///< Of the picture.
  std::string origin;  ///< "Recorded on NVIDIA H100 at 3840 × 2160"
};

/// One side of a comparison.
struct Contender {
  std::string flags;
  Plan plan;                       ///< Only its featured pass, if both sides have one.
  std::optional<Traffic> traffic;  ///< Of all passes, if none is tuned.
  std::optional<LabelledTime> recorded;
};

/// The pinned one, then the current one.
template <class Side>
using Sides = std::array<Side, 2>;

struct Findings {
  std::optional<Residency> residency;
  std::optional<TracedWarp> warp;
  std::optional<Traffic> traffic;
  std::optional<SteppedBlock> block;
  std::string trace_problem;     ///< Why the user's kernel has none of those.
  std::optional<Roof> gpu_roof;  ///< Of the GPU, once one has been asked.
  /// The studied pass's time in recorded sweeps, by the cap on resident blocks; 0 is no cap.
  std::array<std::optional<LabelledTime>, kMaxBlocksPerSm + 1> recorded;
  std::optional<Sides<Contender>> contenders;
  std::optional<Sides<Summary>> contest;  ///< Measured on the GPU.
};

/// The built-in kernels' median times for the same job, where they can be had.
struct Rivals {
  std::optional<float> naive_ms, tuned_ms;
  std::optional<Traffic> naive_traffic;  ///< With the user's block.
};

/// A sweep or a replay that is in the window.
template <class Data>
struct Kept {
  std::shared_ptr<const Data> data;
  std::string caption;   ///< What was measured, and on what.
  std::string file;      ///< Empty until it is saved.
  bool current = false;  ///< Whether it is of the launch on the screen.

  [[nodiscard]] bool unsaved() const { return data && file.empty(); }
};

std::string caption_of(const Origin& origin);

template <class Data>
Kept<Data> keep(Data data, std::string file) {
  std::string caption = caption_of(data.origin);
  return {std::make_shared<const Data>(std::move(data)), std::move(caption), std::move(file)};
}

}  // namespace gridlens::ui

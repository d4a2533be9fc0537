// What goes with each rung of a stage's ladder of kernels: its function, its file and its launch.
#pragma once

#include <optional>
#include <string>

#include "gpu/core/plan.hpp"

namespace gridlens {

struct KernelSource {
  const char* function;
  const char* file;  ///< From the project's root.
};

KernelSource source_of(const Pass& pass);

/// One thread per pixel, in the settings' block.
Launch teaching_launch(const Pass& pass, const Settings& settings, const GpuModel& gpu);

/// How far a teaching blur's thread reads to each side, along the picture's axes.
Size blur_reach(const Pass& pass);

/// The shared memory that a teaching kernel uses, which is less than it asks for under a cap.
int tile_bytes(const Pass& pass, Size block);

/// Why the settings' kernels cannot take their block or radius on a GPU, if they cannot.
std::optional<std::string> kernel_problem(const Settings& settings, const GpuModel& gpu);

/// Without what the user's kernel has no way to be told of.
Settings for_user_kernel(Settings settings);

/// The settings, with tuned kernels in the place of a blur that has a problem, and for floats.
Settings launchable(Settings settings, Samples source, const GpuModel& gpu);

/// The settings with something to study: a filter, and for one at least a teaching kernel.
Settings for_study(Settings settings, Samples source = Samples::kBytes);

}  // namespace gridlens

// What the teaching kernels need: their launch, and settings that they can run.
#pragma once

#include <optional>
#include <string>

#include "gpu/core/settings.hpp"

namespace gridlens {

/// One thread for each pixel, or for as many as its coarsening says, in the settings' block.
Launch teaching_launch(const Pass& pass, const Settings& settings, const GpuModel& gpu);

/// The first step whose teaching kernel cannot take its values on a GPU; null if there is none.
const Step* unlaunchable_step(const Settings& settings, const GpuModel& gpu);

/// Why the settings' kernels cannot take their block or their values on a GPU, if they cannot.
std::optional<std::string> kernel_problem(const Settings& settings, const GpuModel& gpu);

/// Without what the user's kernel has no way to be told of.
Settings for_user_kernel(Settings settings);

/// The settings, with tuned kernels in the place of any that has a problem, and for floats.
Settings launchable(Settings settings, Samples source, const GpuModel& gpu);

/// The settings with something to study: a filter, and for one at least a teaching kernel.
Settings for_study(Settings settings, Samples source = Samples::kBytes);

}  // namespace gridlens

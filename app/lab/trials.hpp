// What is tried of a kernel beyond the user's own picture.
#pragma once

#include "app/lab/user_kernel.hpp"

namespace gridlens {

TrialResult faulted(const Trial& trial, const KernelFault& fault);

/// With what the run has shown. A race is wrong even where it happens to give the right picture;
/// a read of what was never written is wrong if the picture is.
TrialResult judged(const Trial& trial, const Verdict& verdict, const RunNotes& notes);

/// Awkward sizes, other blocks, and the exercise's technique. Fewer if it is cancelled.
Trials try_kernel(const UserKernel& kernel, const Settings& settings, const Exercise* exercise,
                  int tolerance, const std::stop_token& stop);

}  // namespace gridlens

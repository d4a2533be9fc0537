// What is tried of a kernel beyond the user's own picture.
#pragma once

#include "app/lab/answer_kernel.hpp"

namespace gridlens {

/// What a kernel is held to, beside the filters.
struct Criteria {
  const Exercise* exercise = nullptr;
  int tolerance = kTolerance;
  std::shared_ptr<AnswerKernel> answer{};  ///< It takes the filters' place.
};

TrialResult faulted(const Trial& trial, const KernelFault& fault);

/// With what the run has shown. A race is wrong even where it happens to give the right picture;
/// a read of what was never written is wrong if the picture is.
TrialResult judged(const Trial& trial, const Verdict& verdict, const RunNotes& notes);

/// Awkward sizes, other blocks, and the exercise's technique. Fewer if it is cancelled.
Trials try_kernel(const UserKernel& kernel, const Settings& settings, const Criteria& criteria,
                  const std::stop_token& stop);

}  // namespace gridlens

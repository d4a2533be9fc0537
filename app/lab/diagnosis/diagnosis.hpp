// Compares a result with the right answer, and finds the mistake that would give it.
#pragma once

#include <stop_token>
#include "gpu/analysis/verdict.hpp"

namespace gridlens {

/// A cause is named only if making that mistake gives every pixel of the result. After a stop is
/// requested, the cause is unknown.
Verdict diagnose(const Submission& submission, const std::stop_token& stop = {});

/// The pixels that are past the tolerance in colour, from orange to yellow, on a dim copy of the
/// right answer. The verdict must have a distance.
Image difference_map(const Submission& submission, const Verdict& verdict);

}  // namespace gridlens

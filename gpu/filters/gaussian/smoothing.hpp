// The Gaussian, for this filter and for sharpen.
#pragma once

#include "gpu/core/planner.hpp"
#include "gpu/core/reference.hpp"

namespace gridlens::filters::gaussian {

/// The definition.
void smooth(Reference& r, double sigma);

/// Nothing for one that goes through a smaller picture on the CPU.
std::optional<int> direct_reach(double sigma);

/// With a `sharpening`, the result is the input and so much of what the Gaussian takes from it.
void add_smoothing(Pass pass, double sigma, float sharpening, Planner& planner);

}  // namespace gridlens::filters::gaussian

#pragma once

#include <string>

#include "gpu/core/plan.hpp"

namespace gridlens {

/// A pass's teaching kernel as a file for the Lab, with the line that binds it as the pass does.
/// A rung of several launches becomes a whole program.
std::string rung_source(const Plan& plan, std::size_t index);

}  // namespace gridlens

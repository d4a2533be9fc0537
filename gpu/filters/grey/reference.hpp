#pragma once

#include "gpu/core/reference.hpp"

namespace gridlens::filters::grey {

/// It finds the principal axis by another method than the kernels do.
void reference(const Step& step, Reference& r);

}  // namespace gridlens::filters::grey

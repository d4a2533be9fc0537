// The teaching kernels in a module of their own, which is compiled as a user's kernel is.
#include "gpu/backends/sim/teaching_kernels.hpp"

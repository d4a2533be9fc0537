// From a pass to its filter's launch_NAME, which calls
// launcher.run<kernel>(arguments...). CUDA and the simulator each
// include this after teaching_kernels.inc, which CMake makes from the
// list: it has every teaching.cuh, for a scope named Kernels.

template <class Launcher>
HostCopy dispatch(const Pass& pass, const Launcher& launcher) {
  HostCopy copy;
  const TeachingArguments usual(pass, launcher.memory, copy);
#define GRIDLENS_FILTER(name)                  \
  if (pass.filter == &filters::name::filter()) \
    Kernels::launch_##name(pass, usual, launcher);
#include "taught_filters.inc"
#undef GRIDLENS_FILTER
  return copy;
}

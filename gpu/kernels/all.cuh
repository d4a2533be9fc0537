// The teaching kernels. CUDA and the simulator each include them in a
// scope named Kernels, after teaching.cuh and before dispatch.cuh.
#include "gpu/kernels/blur.cuh"
#include "gpu/kernels/channels.cuh"
#include "gpu/kernels/grey.cuh"
#include "gpu/kernels/pool.cuh"
#include "gpu/kernels/transpose.cuh"

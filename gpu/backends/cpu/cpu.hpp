#pragma once

#include <functional>
#include <memory>

#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/histogram.hpp"

namespace gridlens {

/// Vectors of the widest kind that the processor has, on every core that the process may use.
std::unique_ptr<Backend> make_cpu_backend();

/// What that back end would produce, in the least memory.
Product filter_on_cpu(Image image, const Settings& settings);

int cpu_threads();

/// As Backend::time_copy.
float time_host_copy(const Image& source, Format format);

Histogram count_codes(const Image& image);

/// Times work as the CPU back end times a plan, for comparison with other libraries. `work` gets
/// a copy of the source and an image of the given size to write.
std::vector<float> measure_cpu_work(const Image& source, Size result,
                                    const std::function<void(const Image&, Image&)>& work);

}  // namespace gridlens

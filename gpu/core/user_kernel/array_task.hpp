// The tasks whose result is an array of numbers, and not a picture.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/pixels/view.hpp"
#include "gpu/core/user_kernel/signature.hpp"

namespace gridlens {

/// A histogram and a sum are of the picture's greys. A scan is of their histogram.
enum class ArrayTask : u8 { kNone, kHistogram, kReduce, kScan };
inline constexpr std::array kArrayTaskNames{"none", "histogram", "reduce", "scan"};

constexpr int kGreyBins = 256;

/// Its input's shape, for a picture. A scan gets as many bins as the picture is wide, up to all.
Size array_input_size(ArrayTask task, Size picture);
int array_output_length(ArrayTask task, Size picture);

/// BT.601's, in whole numbers.
inline u8 task_grey(Rgba p) {
  return static_cast<u8>(((77 * p.r) + (150 * p.g) + (29 * p.b) + 128) >> 8);
}

/// From a picture's pixels without padding.
std::vector<u32> array_input(ArrayTask task, std::span<const Rgba> pixels, Size picture);

/// As an array of that type holds them.
std::vector<u8> to_elements(std::span<const u32> numbers, const GridlensType& type);
/// NaN for each element whose first byte is not marked as written.
std::vector<double> from_elements(std::span<const u8> bytes, std::span<const u8> written,
                                  const GridlensType& type);

/// What a kernel has left in its output.
struct ArrayResult {
  ArrayTask task = ArrayTask::kNone;
  std::string name{};
  std::vector<double> values{};
  GridlensType type{};
  int block_threads = 0;
};

}  // namespace gridlens

#include "gpu/core/user_kernel/array_task.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/core/user_kernel/binding.hpp"

namespace gridlens {

Size array_input_size(ArrayTask task, Size picture) {
  return task == ArrayTask::kScan ? Size{std::min(picture.width, kGreyBins), 1} : picture;
}

int array_output_length(ArrayTask task, Size picture) {
  if (task == ArrayTask::kScan) return array_input_size(task, picture).width;
  return task == ArrayTask::kHistogram ? kGreyBins : 1;
}

std::vector<u32> array_input(ArrayTask task, std::span<const Rgba> pixels, Size picture) {
  std::vector<u32> numbers(static_cast<std::size_t>(array_input_size(task, picture).area()));
  if (task != ArrayTask::kScan) {
    std::ranges::transform(pixels, numbers.begin(), task_grey);
    return numbers;
  }
  for (const Rgba pixel : pixels) ++numbers[task_grey(pixel) * numbers.size() / kGreyBins];
  return numbers;
}

std::vector<u8> to_elements(std::span<const u32> numbers, const GridlensType& type) {
  const auto size = static_cast<std::size_t>(type.bytes);
  std::vector<u8> bytes(numbers.size() * size);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const u64 bits = bits_of(numbers[i], type);
    std::memcpy(&bytes[i * size], &bits, size);
  }
  return bytes;
}

std::vector<double> from_elements(std::span<const u8> bytes, std::span<const u8> written,
                                  const GridlensType& type) {
  std::vector<double> values;
  const auto size = static_cast<std::size_t>(type.bytes);
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    u64 bits = 0;
    std::memcpy(&bits, &bytes[at], size);
    values.push_back(written[at] != 0 ? number_in(bits, type) : NAN);
  }
  return values;
}

}  // namespace gridlens

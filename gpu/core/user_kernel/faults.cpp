#include "gpu/core/user_kernel/faults.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

i64 index_at(i64 offset, int element_bytes) {
  const i64 index = (offset < 0 ? offset - element_bytes + 1 : offset) / element_bytes;
  return index >> 31 == 1 ? static_cast<i32>(index) : index;
}

std::string coordinates(Dim3 shape, i64 number) {
  const auto [x, y, z] = shape.at(number);
  return shape.z > 1 ? fmt::format("({}, {}, {})", x, y, z) : fmt::format("({}, {})", x, y);
}

}  // namespace

std::string Diagnostic::located(const std::string& usual_file) const {
  return fmt::format("{}{}: {}: {}", file.empty() ? usual_file : file,
                     line > 0 ? fmt::format(":{}", line) : "", error ? "error" : "warning", text);
}

std::string Dim3::text() const {
  if (z != 1) return fmt::format("{} × {} × {}", x, y, z);
  return y != 1 ? fmt::format("{} × {}", x, y) : std::to_string(x);
}

std::string thread_name(Dim3 grid, Dim3 block, i64 block_number, i64 thread_number) {
  return fmt::format("thread {} of block {}", coordinates(block, thread_number),
                     coordinates(grid, block_number));
}

std::string ArrayLabel::element(i64 offset) const {
  return fmt::format("{}[{}]", name, index_at(offset, element_bytes));
}

std::string ArrayLabel::out_of_bounds(const char* verb, i64 offset) const {
  const i64 index = index_at(offset, element_bytes);
  const i64 count = bytes / element_bytes;
  std::string holds = fmt::format("{} element{}", count, count == 1 ? "" : "s");
  if (pixels.area() == count) {
    holds = fmt::format("{} pixels ({} × {})", count, pixels.width, pixels.height);
  } else if (pixels.area() > 0) {
    holds += fmt::format(" ({} × {} pixels)", pixels.width, pixels.height);
  } else if (element_bytes > 1) {
    holds += fmt::format(" ({} bytes)", bytes);
  }
  // A wide access may begin inside and end outside.
  return fmt::format("{0} {1}[{2}], {3}: {1} has {4}", verb, name,
                     index < 0 ? index : std::max(index, count),
                     index < 0 ? "before its start" : "past its end", holds);
}

std::string ArrayLabel::written_though_input(i64 offset) const {
  return fmt::format("writes {}, and {} is only to be read", element(offset), name);
}

std::string strays(const char* verb) {
  return fmt::format("{} outside in, out and the kernel's own arrays", verb);
}

std::string misaligned(const char* verb, std::size_t bytes) {
  return fmt::format("{0} {1} bytes at an address that is no multiple of {1}", verb, bytes);
}

std::string tile_hint(Dim3 block) {
  return fmt::format(
      ". The block has {} threads: if the tile is made for another block size, give that with "
      "--block",
      block.text());
}

}  // namespace gridlens

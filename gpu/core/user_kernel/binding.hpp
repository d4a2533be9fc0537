// What each parameter of a user's kernel is given, and the grid that it is launched with.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/core/user_kernel/faults.hpp"
#include "gpu/core/user_kernel/layouts.hpp"
#include "gpu/core/user_kernel/signature.hpp"
#include "gpu/core/user_kernel/user_grid.hpp"

namespace gridlens {

enum class Role : u8 {
  kIn,
  kOut,
  kInOut,
  kWidth,
  kHeight,
  kPixels,
  kRadius,
  kWindow,  ///< 2·radius + 1
  kPitch,   ///< The elements in a row of the input.
  kOutWidth,
  kOutHeight,
  kOutPitch,
  kSamples,  ///< The elements of the input.
  kNumber,
};
inline constexpr std::array kRoleNames{"in",         "out",       "inout",  "width", "height",
                                       "pixels",     "radius",    "window", "pitch", "out_width",
                                       "out_height", "out_pitch", "samples"};

/// A number as a variable of that type holds it, and back.
u64 bits_of(double value, const GridlensType& type);
double number_in(u64 bits, const GridlensType& type);

struct BoundParameter {
  /// "in:rgb8", "width" or "3". Throws a UsageError if that does not suit its type.
  void parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  std::string name;
  GridlensType type{};
  std::optional<Role> role{};
  std::optional<PixelLayout> layout{};  ///< Of a picture.
  double number = 0;
};

/// One launch on a picture.
struct UserLaunch {
  Size in, out, grid, block;
  int radius = 0;
  bool operator==(const UserLaunch&) const = default;
};

/// The same, as a GPU or the simulator needs it.
struct KernelLaunch {
  Dim3 grid, block;
  int shared_bytes = 0;
  Size domain;                ///< The threads that have a pixel, if each has one.
  std::vector<u64> values{};  ///< Each parameter's bytes. The pictures' addresses are left open.
  std::size_t in_index = 0, out_index = 0;  ///< The same, for a kernel that works in place.
  ArrayLabel in{}, out{};
  bool accumulates = false;   ///< Whether `out` begins as zeros, for the kernel to add to.
  bool writes_input = false;  ///< Whether it may use `in` as scratch, as a reduction does.

  [[nodiscard]] bool in_place() const { return in_index == out_index; }
  bool operator==(const KernelLaunch&) const = default;
};

struct Binding {
  /// Takes "w=width,h=height". Throws a UsageError.
  void parse(std::string_view text);
  /// As `parse` takes it.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] bool has(Role role) const;
  [[nodiscard]] bool takes_radius() const { return has(Role::kRadius) || has(Role::kWindow); }
  // The rest needs every parameter to be bound.
  [[nodiscard]] const BoundParameter& input() const;
  [[nodiscard]] const BoundParameter& output() const;
  [[nodiscard]] PixelLayout in_layout() const { return input().layout.value_or(PixelLayout{}); }
  [[nodiscard]] PixelLayout out_layout() const { return output().layout.value_or(PixelLayout{}); }
  [[nodiscard]] KernelLaunch launch(const UserLaunch& on_picture) const;

  std::vector<BoundParameter> parameters;
  UserGrid grid;
  bool lab_signature = false;  ///< Whether it is the one that the exercises' starters have.
};

}  // namespace gridlens

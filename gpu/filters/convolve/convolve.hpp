#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>
#include "gpu/core/pass.hpp"

namespace gridlens::filters::convolve {

constexpr int kMaxRadius = 7;
constexpr int kMaxSide = (2 * kMaxRadius) + 1;
constexpr double kMaxWeight = 1e6;

constexpr Kernel kConstant{2};
constexpr Kernel kTiled{3};

/// Numbers about a centre, with zeros around them.
template <class Number>
struct Square {
  GRIDLENS_SHARED Number& operator()(int dx, int dy) { return numbers[index(dx, dy)]; }
  GRIDLENS_SHARED Number operator()(int dx, int dy) const { return numbers[index(dx, dy)]; }
  GRIDLENS_SHARED static std::size_t index(int dx, int dy) {
    return static_cast<std::size_t>((i64{dy + kMaxRadius} * kMaxSide) + dx + kMaxRadius);
  }

  std::array<Number, std::size_t{kMaxSide} * kMaxSide> numbers{};

  bool operator==(const Square&) const = default;
};

struct Matrix {
  [[nodiscard]] int radius() const { return std::max(size.width, size.height) / 2; }
  /// The numbers over the divisor.
  [[nodiscard]] Square<float> weights() const;
  /// The weights within the radius, row by row.
  [[nodiscard]] std::vector<float> square_rows(bool transposed) const;

  Size size{1, 1};  ///< Both are odd.
  Square<double> numbers;
  double divisor = 1;

  bool operator==(const Matrix&) const = default;
};

/// A preset's name, or rows of numbers and perhaps a divisor. Throws a UsageError.
Matrix parse_matrix(std::string_view text);
/// As parse_matrix reads it.
std::string matrix_text(const Matrix& matrix);

/// For benchmarks: the flag for a mean over a square, with one number doubled so that it is not
/// separable.
std::string dense_flags(int side);

struct Preset {
  const char* name;
  const char* title;
  const char* matrix;
};
inline constexpr std::array kPresets{
    Preset{"identity", "Identity", "0 0 0; 0 1 0; 0 0 0"},
    Preset{"smooth", "Smooth", "1 2 1; 2 4 2; 1 2 1 / 16"},
    Preset{"sharpen", "Sharpen", "0 -1 0; -1 5 -1; 0 -1 0"},
    Preset{"sobel-x", "Sobel x", "-1 0 1; -2 0 2; -1 0 1"},
    Preset{"sobel-y", "Sobel y", "-1 -2 -1; 0 0 0; 1 2 1"},
    Preset{"laplace", "Laplace", "0 1 0; 1 -4 1; 0 1 0"},
    Preset{"emboss", "Emboss", "-2 -1 0; -1 1 1; 0 1 2"},
};

/// What a step holds. Its pass gets the same as its arguments.
struct Values {
  /// A matrix is too large for a step, so each that is used is kept once, for as long as the
  /// program runs.
  static Values of(const Matrix& matrix);

  const Matrix* matrix = nullptr;

  bool operator==(const Values&) const = default;
};

// Of the GPU's kernel on the tensor cores, which is built for a radius of 4 and one of 7.
constexpr Size kTensorTile{128, 32};
constexpr int kRowPairs = 40;  ///< For each column of the matrix; see tuned.cu.
constexpr int tensor_radius(int radius) { return radius <= 4 ? 4 : kMaxRadius; }
constexpr Size tensor_halo(int radius) { return {round_up(radius, 4), radius}; }

}  // namespace gridlens::filters::convolve

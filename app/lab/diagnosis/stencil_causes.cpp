// Mistakes in a convolution, and in the tile of any stencil.
#include <fmt/core.h>

#include "app/lab/diagnosis/causes.hpp"
#include "gpu/filters/convolve/convolve.hpp"

namespace gridlens {
namespace {

using filters::convolve::Matrix;
using MatrixValues = filters::convolve::Values;

template <class Change>
bool fits_matrix(const Evidence& evidence, Change change) {
  if (!evidence.has<MatrixValues>()) return false;
  const Matrix& right = *evidence.values<MatrixValues>().matrix;
  Matrix other = right;
  change(other, right);
  return other != right && evidence.fits(evidence.filtered(evidence.with(MatrixValues::of(other))));
}

/// Whether the matrix fits whose number at (dx, dy) is the right one's at place(dx, dy).
bool fits_moved_matrix(const Evidence& evidence, Index (*place)(int, int)) {
  return fits_matrix(evidence, [&](Matrix& other, const Matrix& right) {
    const int radius = right.radius();
    other.size = {(2 * radius) + 1, (2 * radius) + 1};
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        other.numbers(dx, dy) = right.numbers(place(dx, dy).x, place(dx, dy).y);
      }
    }
  });
}

/// Whether any pixel is wrong, and each that is passes the test.
template <class Test>
bool wrong_only_where(const Evidence& evidence, Test test) {
  bool any = false;
  for (int y = 0; y < evidence.result().height(); ++y) {
    for (int x = 0; x < evidence.result().width(); ++x) {
      if (!evidence.wrong(x, y)) continue;
      if (!test(x, y)) return false;
      any = true;
    }
  }
  return any;
}

/// How far the only step reads, if it is a stencil; else 0.
int radius_of_only_step(const Evidence& evidence) {
  const Steps& steps = evidence.settings().steps;
  const Step* const step = steps.last();
  if (step == nullptr || step->filter->kind != Filter::Kind::kStencil ||
      !steps.before(*step).empty()) {
    return 0;
  }
  return step->traits().user_radius.value_or(0);
}

bool is_near_edge(Index at, Size size, int reach) {
  return std::min({at.x, at.y, size.width - 1 - at.x, size.height - 1 - at.y}) < reach;
}

}  // namespace

Sentence explain_by_turned_matrix(const Evidence& evidence) {
  if (!fits_moved_matrix(evidence, [](int dx, int dy) { return Index{dy, dx}; })) return {};
  return "the matrix's rows and columns are swapped: its first index goes with y, and its second "
         "with x";
}

Sentence explain_by_mirrored_matrix(const Evidence& evidence) {
  if (!fits_moved_matrix(evidence, [](int dx, int dy) { return Index{-dx, -dy}; })) return {};
  return "the matrix is mirrored: its first weight belongs to the pixel above and to the left";
}

Sentence explain_by_shifted_window(const Evidence& evidence) {
  for (const int sign : {1, -1}) {
    const auto shift = [&](Matrix& other, const Matrix& right) {
      const int radius = right.radius();
      if (2 * radius > filters::convolve::kMaxRadius) return;
      other = {{(4 * radius) + 1, (4 * radius) + 1}, {}, right.divisor};
      for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
          other.numbers(dx + (sign * radius), dy + (sign * radius)) = right.numbers(dx, dy);
        }
      }
    };
    if (fits_matrix(evidence, shift)) {
      return fmt::format("the window {} at the pixel, and should have it in its middle",
                         sign > 0 ? "begins" : "ends");
    }
  }
  return {};
}

Sentence explain_by_short_window(const Evidence& evidence) {
  const auto shorten = [](Matrix& other, const Matrix& right) {
    const int radius = right.radius();
    for (int i = -radius; i <= radius; ++i) other.numbers(i, radius) = other.numbers(radius, i) = 0;
  };
  if (!fits_matrix(evidence, shorten)) return {};
  return "the window lacks its last row and column, as by < where <= belongs";
}

Sentence explain_by_divisor(const Evidence& evidence) {
  if (!evidence.has<MatrixValues>()) return {};
  const Matrix& right = *evidence.values<MatrixValues>().matrix;
  for (const double divisor : {1., static_cast<double>(right.size.area())}) {
    if (!fits_matrix(evidence, [&](Matrix& other, const Matrix&) { other.divisor = divisor; })) {
      continue;
    }
    return divisor == 1 ? fmt::format("the sum is not divided by {}", right.divisor)
                        : fmt::format("the sum is divided by the window's {} pixels, and not by {}",
                                      divisor, right.divisor);
  }
  return {};
}

Sentence explain_by_no_clamp(const Evidence& evidence) {
  const auto wrong_only_if_clamped = [&](int x, int y) {
    return std::ranges::all_of(std::array{&Rgba::r, &Rgba::g, &Rgba::b}, [&](u8 Rgba::* colour) {
      const u8 right = (*evidence.right())(x, y).*colour;
      return right == 0 || right == 255 ||
             std::abs(evidence.result()(x, y).*colour - right) <= evidence.slack();
    });
  };
  if (!evidence.has<MatrixValues>() || !wrong_only_where(evidence, wrong_only_if_clamped)) {
    return {};
  }
  return "only the sums below 0 or above 255 are wrong: clamp them before they become bytes";
}

Sentence explain_by_matrix_border(const Evidence& evidence) {
  const int radius = radius_of_only_step(evidence);
  const Size size = evidence.result().size();
  if (!evidence.has<MatrixValues>() || std::min(size.width, size.height) <= 2 * radius ||
      !wrong_only_where(evidence,
                        [&](int x, int y) { return is_near_edge({x, y}, size, radius); })) {
    return {};
  }
  const Border border = evidence.settings().steps.group_of(*evidence.step<MatrixValues>()).border;
  return fmt::format(
      "only the border is wrong: outside the picture, {}",
      border == Border::kZero
          ? "each colour counts as 0"
          : fmt::format("the rule is {}", name_of(with_every_pixel(border), kBorderNames)));
}

Sentence explain_by_halo(const Evidence& evidence) {
  const int radius = radius_of_only_step(evidence);
  const Size block = evidence.settings().block;
  const Size size = evidence.result().size();
  const auto needs_halo = [&](int x, int y) {
    return is_near_edge({x % block.width, y % block.height}, block, radius) ||
           is_near_edge({x, y}, size, radius);
  };
  if (evidence.from_file() || evidence.written() != nullptr ||
      std::min(block.width, block.height) <= 2 * radius ||
      wrong_only_where(evidence,
                       [&](int x, int y) { return is_near_edge({x, y}, size, radius); }) ||
      !wrong_only_where(evidence, needs_halo)) {
    return {};
  }
  const auto needs_corner = [&](int x, int y) {
    const auto near = [&](int place, int side) {
      return std::min(place % side, side - 1 - (place % side)) < radius;
    };
    return near(x, block.width) && near(y, block.height);
  };
  if (wrong_only_where(evidence, needs_corner)) {
    return "only the corners of each block are wrong: the halo has four corners to load too";
  }
  return fmt::format(
      "only the pixels within {0} of a block's edge are wrong: its tile needs a halo of {0} on "
      "each side",
      radius);
}

}  // namespace gridlens

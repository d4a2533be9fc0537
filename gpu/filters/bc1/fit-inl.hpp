// Chooses a BC1 block's ends and indices. It has no branches, so that `Real` may be a float, with
// a GPU thread for each block, or a vector, with a CPU lane for each. It is included inside a
// namespace that names Real, after <array> and bc1_block.hpp.

using Real3 = std::array<Real, 3>;
using BlockColours = std::array<Real3, kBc1Pixels>;

/// The parts of a Bc1Block, sixteen bits in each.
struct Fit {
  Real first, second, low_indices, high_indices;
};

/// Two ends in 5, 6 and 5 bits, and their squared error less that of black.
struct Ends {
  Real3 from, to;
  Real error;
};

/// The number and the sum of the pixels that take each step of the palette, from end to end.
struct Clusters {
  std::array<Real, 4> count;
  std::array<Real3, 4> sum;
};

GRIDLENS_INLINE Real real(float value) { return Real{} + value; }
GRIDLENS_INLINE Real least(Real a, Real b) { return a < b ? a : b; }
GRIDLENS_INLINE Real most(Real a, Real b) { return a > b ? a : b; }
GRIDLENS_INLINE Real nearest(Real value) { return (value + 0x1.8p23F) - 0x1.8p23F; }
GRIDLENS_INLINE Real inner(const Real3& a, const Real3& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}
GRIDLENS_INLINE Real3 minus(const Real3& a, const Real3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

// These two give what Bc1Block::palette does.
GRIDLENS_INLINE Real code_of(Real level, std::size_t channel) {
  return nearest(channel == 1 ? (level * 4.0625F) - 0.46875F : (level * 8.25F) - 0.375F);
}
GRIDLENS_INLINE Real third(Real from, Real to) {
  return nearest((from + from + to - 1.F) * (1.F / 3));
}

/// The first eigenvector of the covariance, by squaring, as in principal_axis.hpp. It is not of
/// length 1, and is 0 for a flat block.
GRIDLENS_INLINE Real3 block_axis(const BlockColours& colours, const Real3& mean) {
  std::array<Real3, 3> m{};
  GRIDLENS_UNROLL
  for (const Real3& colour : colours) {
    const Real3 d = minus(colour, mean);
    for (std::size_t i = 0; i < 9; ++i) m[i / 3][i % 3] += d[i / 3] * d[i % 3];
  }
  for (int step = 0; step < 5; ++step) {
    const Real scale = 1.F / (inner(m[0], m[0]) + inner(m[1], m[1]) + inner(m[2], m[2]) + 1e-20F);
    std::array<Real3, 3> square{};
    for (std::size_t i = 0; i < 9; ++i) square[i / 3][i % 3] = inner(m[i / 3], m[i % 3]) * scale;
    m = square;
  }
  Real3 axis{};
  for (std::size_t c = 0; c < 3; ++c) {
    const Real better = m[0][0] >= m[1][1] ? m[0][c] : m[1][c];
    axis[c] = m[2][2] > most(m[0][0], m[1][1]) ? m[2][c] : better;
  }
  return axis;
}

/// Sorts the pixels by their place along an axis, on which the palette begins at `start`.
GRIDLENS_INLINE Clusters cluster(const BlockColours& colours, const Real3& total, const Real3& axis,
                                 Real start, Real length) {
  Clusters past{{real(kBc1Pixels)}, {total}};  // At first, each step with all those after it.
  const std::array<Real, 4> limits{start, start + (length * (1.F / 6)), start + (length * 0.5F),
                                   start + (length * (5.F / 6))};
  GRIDLENS_UNROLL
  for (const Real3& colour : colours) {
    const Real place = inner(colour, axis);
    GRIDLENS_UNROLL
    for (std::size_t k = 1; k < 4; ++k) {
      const auto beyond = place > limits[k];
      past.count[k] = beyond ? past.count[k] + 1.F : past.count[k];
      for (std::size_t c = 0; c < 3; ++c) {
        past.sum[k][c] = beyond ? past.sum[k][c] + colour[c] : past.sum[k][c];
      }
    }
  }
  for (std::size_t k = 0; k < 3; ++k) {
    past.count[k] -= past.count[k + 1];
    past.sum[k] = minus(past.sum[k], past.sum[k + 1]);
  }
  return past;
}

/// Rounds one channel's ends, trying the levels on both sides against the very palette.
GRIDLENS_INLINE void round_ends(const Clusters& clusters, std::size_t c, Real from, Real to,
                                Ends& ends) {
  const float top = c == 1 ? 63 : 31;
  const auto level = [&](Real code, float step) {
    return least(most(nearest(code * (top / 255)) + step, Real{}), real(top));
  };
  const auto cost = [&](std::size_t k, Real code) {
    return code * ((clusters.count[k] * code) - (2.F * clusters.sum[k][c]));
  };
  Real best = real(1e30F);
  GRIDLENS_UNROLL
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3;
    const Real first = level(from, static_cast<float>(row - 1));
    const Real second = level(to, static_cast<float>((i % 3) - 1));
    const Real a = code_of(first, c);
    const Real b = code_of(second, c);
    const Real error = cost(0, a) + cost(3, b) + cost(1, third(a, b)) + cost(2, third(b, a));
    ends.from[c] = error < best ? first : ends.from[c];
    ends.to[c] = error < best ? second : ends.to[c];
    best = least(error, best);
  }
  ends.error += best;
}

/// By least squares. Where all pixels take one step, both ends begin at their mean.
GRIDLENS_INLINE Ends fit_ends(const Clusters& clusters, const Real3& mean) {
  const auto& [n, sum] = clusters;
  const Real aa = (9.F * n[0]) + (4.F * n[1]) + n[2];
  const Real bb = n[1] + (4.F * n[2]) + (9.F * n[3]);
  const Real ab = 2.F * (n[1] + n[2]);
  const Real determinant = (aa * bb) - (ab * ab);
  const Real scale = 3.F / most(determinant, real(1));
  Ends ends{};
  GRIDLENS_UNROLL
  for (std::size_t c = 0; c < 3; ++c) {
    const Real a = (3.F * sum[0][c]) + (2.F * sum[1][c]) + sum[2][c];
    const Real b = sum[1][c] + (2.F * sum[2][c]) + (3.F * sum[3][c]);
    round_ends(clusters, c, determinant > 0.F ? ((a * bb) - (b * ab)) * scale : mean[c],
               determinant > 0.F ? ((b * aa) - (a * ab)) * scale : mean[c], ends);
  }
  return ends;
}

GRIDLENS_INLINE Real3 codes_of(const Real3& levels) {
  return {code_of(levels[0], 0), code_of(levels[1], 1), code_of(levels[2], 2)};
}

/// Gives each pixel the nearest of the palette's colours.
GRIDLENS_INLINE Fit choose_indices(const BlockColours& colours, const Ends& ends) {
  const Real3 places{real(2048), real(32), real(1)};
  const Real from = inner(ends.from, places);
  const Real to = inner(ends.to, places);
  std::array<Real3, 4> palette{};
  for (std::size_t c = 0; c < 3; ++c) {
    palette[0][c] = code_of(from > to ? ends.from[c] : ends.to[c], c);
    palette[1][c] = code_of(from > to ? ends.to[c] : ends.from[c], c);
    palette[2][c] = third(palette[0][c], palette[1][c]);
    palette[3][c] = third(palette[1][c], palette[0][c]);
  }
  std::array<Real, 2> indices{};
  GRIDLENS_UNROLL
  for (std::size_t done = 0; done < kBc1Pixels; ++done) {
    const std::size_t i = kBc1Pixels - 1 - done;
    Real index{};
    Real best = real(1e30F);
    for (std::size_t k = 0; k < 4; ++k) {
      const Real3 d = minus(colours[i], palette[k]);
      const Real error = inner(d, d);
      index = error < best ? real(static_cast<float>(k)) : index;
      best = least(error, best);
    }
    indices[i / 8] = (indices[i / 8] * 4.F) + index;
  }
  return {most(from, to), least(from, to), indices[0], indices[1]};
}

/// Lays the palette on the best-fit line in several ways, and keeps the best after least squares:
/// on the colours' extent, and reaching past it so that the finer middle steps serve.
GRIDLENS_INLINE Fit fit_block(const BlockColours& colours) {
  Real3 total{};
  GRIDLENS_UNROLL
  for (const Real3& colour : colours) {
    for (std::size_t c = 0; c < 3; ++c) total[c] += colour[c];
  }
  const Real3 mean{total[0] / 16.F, total[1] / 16.F, total[2] / 16.F};
  const Real3 axis = block_axis(colours, mean);
  Real low = real(1e30F);
  Real high = -low;
  GRIDLENS_UNROLL
  for (const Real3& colour : colours) {
    low = least(low, inner(colour, axis));
    high = most(high, inner(colour, axis));
  }

  Ends best = fit_ends({{Real{}, real(kBc1Pixels)}, {Real3{}, total}}, mean);  // For a flat block.
  constexpr int kStarts = 3;
  constexpr int kTries = kStarts + 2;  // The last ones refine the best so far.
  GRIDLENS_KEEP_LOOP
  for (int attempt = 0; attempt < kTries; ++attempt) {
    Real3 line = axis;
    Real start = attempt == 1 ? low - ((high - low) * 0.5F) : low;
    Real length = (high - low) * (attempt == 0 ? 1.F : 1.5F);
    if (attempt >= kStarts) {
      line = minus(codes_of(best.to), codes_of(best.from));
      start = inner(codes_of(best.from), line);
      length = inner(line, line);
    }
    const Ends ends = fit_ends(cluster(colours, total, line, start, length), mean);
    for (std::size_t c = 0; c < 3; ++c) {
      best.from[c] = ends.error < best.error ? ends.from[c] : best.from[c];
      best.to[c] = ends.error < best.error ? ends.to[c] : best.to[c];
    }
    best.error = least(ends.error, best.error);
  }
  return choose_indices(colours, best);
}

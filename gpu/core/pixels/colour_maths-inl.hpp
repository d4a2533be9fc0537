// Arithmetic on a Colour, whether that is one pixel or, in the CPU's wide vectors, several. It is
// included inside a namespace that has Colour, all, where_above, root, alpha_of and with_alpha_of.

/// NaN becomes `least`.
GRIDLENS_SHARED inline Colour within(Colour c, float least, float most) {
  c = where_above(c, least, c, all(least));
  return where_above(c, most, all(most), c);
}

/// Where alpha is 0 or NaN, so is all.
GRIDLENS_SHARED inline Colour unless_clear(Colour alpha, Colour c) {
  return where_above(alpha, 0, c, where_above(all(0) - alpha, 0, c, alpha + 0.F));
}

// The two powers are found by Newton's method, because each library's pow() rounds in its own way.
// Both take values from 0 to 1, and leave alpha alone.

GRIDLENS_SHARED inline Colour decode_srgb(Colour c) {
  const Colour u = (within(c, 0.04F, 1) + 0.055F) / 1.055F;
  const Colour s = root(u);
  Colour y = (((s * 0.4F) - 0.909F) * s) + 1.509F;  // Towards s^(-1/5); u^2.4 is u²·s·y.
  for (int step = 0; step < 3; ++step) {
    const Colour square = y * y;
    y = y - (y * 0.2F * ((s * y * (square * square)) - 1.F));
  }
  return with_alpha_of(where_above(c, 0.04045F, u * u * (s * y), c / 12.92F), c);
}

GRIDLENS_SHARED inline Colour encode_srgb(Colour c) {
  const Colour s = root(within(c, 0.003F, 1));
  const Colour t = root(s);
  Colour y = (((t * 1.015F) - 2.063F) * t) + 2.048F;  // Towards t^(-1/3); c^(1/2.4) is s·y.
  for (int step = 0; step < 3; ++step) y = y - (y * (1.F / 3) * ((t * y * (y * y)) - 1.F));
  return with_alpha_of(where_above(c, 0.0031308F, (s * y * 1.055F) - 0.055F, c * 12.92F), c);
}

/// R, with codes up to `most`. NaN is 0. A value within a millionth of a code is that code, or a
/// float's last bit would send every second pixel of a flat picture to the code below.
GRIDLENS_SHARED inline Colour whole_codes(Colour value, float most, Rounding rounding) {
  constexpr float kSlack = 0x1p-20F;
  constexpr float kShift = 0x1.8p23F;  // Adding it rounds to a whole number.
  value = within(value, 0, most);
  if (rounding == Rounding::kUp) {
    value = (value * (1 - kSlack)) + 0.5F;
  } else if (rounding != Rounding::kNearest) {
    value = (value * (1 + kSlack)) - 0.5F;
  }
  return (value + kShift) - kShift;
}

/// What happens to a pixel on the way from one storage to another.
GRIDLENS_SHARED inline Colour after(Colour c, bool decodes, bool encodes) {
  if (decodes) c = decode_srgb(c);

  return encodes ? encode_srgb(c) : c;
}

/// For means of float pixels. They are made of additions alone, so that a NaN or a huge value bears
/// only on the windows that hold it.
struct Weighting {
  bool opaque = true;
  float gain = 1;  ///< A power of two that keeps sums of huge values finite.

  /// What a pixel adds to a sum. A clear one adds nothing, whatever its colour.
  [[nodiscard]] GRIDLENS_SHARED Colour term(Colour c) const {
    return (opaque ? c : unless_clear(alpha_of(c), with_alpha_of(c * alpha_of(c), c))) * gain;
  }

  [[nodiscard]] GRIDLENS_SHARED Colour mean(Colour sum, Colour count) const {
    if (opaque) return with_alpha_of(sum / (count * gain), all(1));
    return unless_clear(alpha_of(sum), sum / with_alpha_of(alpha_of(sum), count * gain));
  }

  /// Of terms whose weights add up to 1. `full` is the alpha that is opaque.
  [[nodiscard]] GRIDLENS_SHARED Colour blend(Colour sum, float full) const {
    return opaque ? with_alpha_of(sum, all(full)) : mean(sum, all(1));
  }
};

/// A value with no weight is left out, since 0 × infinity would be NaN.
GRIDLENS_SHARED inline Colour mixed(Colour first, Colour second,
                                    const std::array<float, 2>& weights) {
  if (weights[1] == 0) return first;
  return weights[0] == 0 ? second : (first * weights[0]) + (second * weights[1]);
}

/// A pixel, and `amount` more of what smoothing would take from it. Alpha stays.
GRIDLENS_SHARED inline Colour sharpened(Colour c, Colour smooth, float amount) {
  return with_alpha_of(c + ((c - smooth) * amount), c);
}

using Chunk = std::array<Colour, kChunk>;

/// The sum of the terms at(0) to at(7).
template <class At>
GRIDLENS_SHARED Colour chunk_total(At at) {
  return ((at(0) + at(1)) + (at(2) + at(3))) + ((at(4) + at(5)) + (at(6) + at(7)));
}

/// The sums of the eight windows that begin at the terms at(0) to at(7). total(k) is the
/// chunk_total from at(8·k) on. A window is the rest of the first chunk, some whole chunks, and the
/// start of what follows, so that no term goes through more than eighty roundings.
template <class At, class Total>
GRIDLENS_SHARED inline Chunk window_sums(At at, Total total, int length) {
  Chunk sums{};
  if (length < kChunk) {
    for (int i = 0; i < length; ++i) {
      for (std::size_t j = 0; j < kChunk; ++j) sums[j] = sums[j] + at(i + static_cast<int>(j));
    }
    return sums;
  }
  Colour head{};
  for (int j = kChunk - 1; j >= 0; --j) sums[static_cast<std::size_t>(j)] = head = head + at(j);
  Colour rest{};
  for (int k = 1; k < length / kChunk; ++k) rest = rest + total(k);
  for (int i = length / kChunk * kChunk; i < length - 1; ++i) rest = rest + at(i);
  for (std::size_t j = 0; j < kChunk; ++j) {  // An odd length ends past its whole chunks.
    rest = rest + at(length - 1 + static_cast<int>(j));
    sums[j] = sums[j] + rest;
  }
  return sums;
}

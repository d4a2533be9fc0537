// Medians by Batcher's sorting networks, on values of any type that has lesser and greater. It is
// included inside a namespace that has those. The compiler drops each comparison that no median
// depends on.

template <std::size_t Count, class At>
GRIDLENS_INLINE auto array_from(const At& at) {
  std::array<decltype(at(0)), Count> values{};
  GRIDLENS_UNROLL
  for (std::size_t i = 0; i != Count; ++i) values[i] = at(i);
  return values;
}

template <class Value, std::size_t A, std::size_t B>
GRIDLENS_INLINE std::array<Value, A + B> merged(const std::array<Value, A>& a,
                                                const std::array<Value, B>& b) {
  if constexpr (A == 0) {
    return b;
  } else if constexpr (B == 0) {
    return a;
  } else if constexpr (A + B == 2) {
    return {lesser(a[0], b[0]), greater(a[0], b[0])};
  } else {
    const auto even = merged(array_from<(A + 1) / 2>([&](std::size_t i) { return a[2 * i]; }),
                             array_from<(B + 1) / 2>([&](std::size_t i) { return b[2 * i]; }));
    const auto odd = merged(array_from<A / 2>([&](std::size_t i) { return a[(2 * i) + 1]; }),
                            array_from<B / 2>([&](std::size_t i) { return b[(2 * i) + 1]; }));
    return array_from<A + B>([&](std::size_t i) {
      if (i == 0) return even[0];
      const std::size_t pair = (i - 1) / 2;
      if (pair == odd.size()) return even.back();
      if (pair + 1 == even.size()) return odd.back();
      return i % 2 == 1 ? lesser(odd[pair], even[pair + 1]) : greater(odd[pair], even[pair + 1]);
    });
  }
}

/// The values at(First) to at(First + Count − 1).
template <int First, int Count, class At>
GRIDLENS_INLINE auto sorted(const At& at) {
  if constexpr (Count == 1) {
    return std::array{at(First)};
  } else {
    return merged(sorted<First, Count / 2>(at),
                  sorted<First + (Count / 2), Count - (Count / 2)>(at));
  }
}

/// Of two sorted lists, of which the first holds more than half.
template <class Value, std::size_t A, std::size_t B>
GRIDLENS_INLINE Value median_of(const std::array<Value, A>& most,
                                const std::array<Value, B>& rest) {
  constexpr std::size_t kRank = (A + B) / 2;
  Value median = most[kRank];
  GRIDLENS_UNROLL
  for (std::size_t i = 0; i < B; ++i)
    median = lesser(median, greater(most[kRank - 1 - i], rest[i]));
  return median;
}

/// Calls put(y, median) for an even number of pixels down a column, whose neighbours are at(dx, y).
/// Each row is sorted once, and two pixels share the merging of the rows that both their windows
/// hold.
template <int Radius, int Pixels, class At, class Put>
GRIDLENS_INLINE void medians_down(const At& at, const Put& put) {
  static_assert(Radius == 1 || Radius == 2);
  const auto rows = array_from<Pixels + (2 * Radius)>([&](std::size_t i) {
    return sorted<-Radius, (2 * Radius) + 1>(
        [&](int dx) { return at(dx, static_cast<int>(i) - Radius); });
  });
  const auto pairs = array_from<(Pixels / 2) + Radius - 1>(
      [&](std::size_t i) { return merged(rows[(2 * i) + 1], rows[(2 * i) + 2]); });
  GRIDLENS_UNROLL
  for (std::size_t y = 0; y < Pixels; y += 2) {
    const auto both = [&](const auto& shared) {
      put(static_cast<int>(y), median_of(shared, rows[y]));
      put(static_cast<int>(y) + 1, median_of(shared, rows[y + (std::size_t{2} * Radius) + 1]));
    };
    if constexpr (Radius == 1) {
      both(pairs[y / 2]);
    } else {
      both(merged(pairs[y / 2], pairs[(y / 2) + 1]));
    }
  }
}

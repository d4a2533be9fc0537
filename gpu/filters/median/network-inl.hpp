// Medians by Batcher's sorting networks, on values of any type that has lesser and greater. It is
// included inside a namespace that has those. The compiler drops each comparison that no median
// depends on.

/// Each index is a constant of its own type, so that every value stays in a register.
template <class At, std::size_t... Indices>
GRIDLENS_INLINE auto array_from(const At& at, std::index_sequence<Indices...> /*indices*/) {
  using Value = decltype(at(std::integral_constant<std::size_t, 0>()));
  return std::array<Value, sizeof...(Indices)>{
      at(std::integral_constant<std::size_t, Indices>())...};
}

template <std::size_t Count, class At>
GRIDLENS_INLINE auto array_from(const At& at) {
  return array_from(at, std::make_index_sequence<Count>());
}

template <std::size_t First, class Value, std::size_t Count>
GRIDLENS_INLINE auto every_other(const std::array<Value, Count>& values) {
  if constexpr (Count == First) {
    return std::array<Value, 0>{};
  } else {
    return array_from<(Count + 1 - First) / 2>([&](auto i) { return values[First + (2 * i)]; });
  }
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
    const auto even = merged(every_other<0>(a), every_other<0>(b));
    const auto odd = merged(every_other<1>(a), every_other<1>(b));
    return array_from<A + B>([&]<std::size_t I>(std::integral_constant<std::size_t, I>) {
      constexpr std::size_t kPair = (I + 1) / 2;
      if constexpr (I == 0 || kPair > (A / 2) + (B / 2)) {
        return even[kPair];
      } else if constexpr (kPair == ((A + 1) / 2) + ((B + 1) / 2)) {
        return odd[kPair - 1];
      } else {
        return I % 2 == 1 ? lesser(odd[kPair - 1], even[kPair])
                          : greater(odd[kPair - 1], even[kPair]);
      }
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
  for (std::size_t i = 0; i < B; ++i) {
    median = lesser(median, greater(most[kRank - 1 - i], rest[i]));
  }
  return median;
}

/// Calls put(y, median) for an even number of pixels down a column, whose neighbours are at(dx, y).
/// Each row is sorted once, and two pixels share the merging of the rows that both their windows
/// hold.
template <int Radius, int Pixels, class At, class Put>
GRIDLENS_INLINE void medians_down(const At& at, const Put& put) {
  static_assert(Radius == 1 || Radius == 2);
  const auto rows = array_from<Pixels + (2 * Radius)>([&](auto i) {
    return sorted<-Radius, (2 * Radius) + 1>(
        [&](int dx) { return at(dx, static_cast<int>(i) - Radius); });
  });
  const auto pairs = array_from<(Pixels / 2) + Radius - 1>(
      [&](auto i) { return merged(rows[(2 * i) + 1], rows[(2 * i) + 2]); });
  const auto medians = array_from<Pixels / 2>([&](auto i) {
    const auto both = [&](const auto& shared) {
      return std::array{median_of(shared, rows[2 * i]),
                        median_of(shared, rows[(2 * (i + Radius)) + 1])};
    };
    if constexpr (Radius == 1) {
      return both(pairs[i]);
    } else {
      return both(merged(pairs[i], pairs[i + 1]));
    }
  });
  GRIDLENS_UNROLL
  for (std::size_t y = 0; y < std::size_t{Pixels}; ++y) {
    put(static_cast<int>(y), medians[y / 2][y % 2]);
  }
}

#pragma once

#include "gpu/filters/common/resampling/resampling.hpp"

namespace gridlens {

/// What one of the CPU's threads keeps during a Resampling. Laid out at null, it tells its size.
struct ResamplingScratch {
  static constexpr int kLines = 4;  ///< The rows of the output that are made together.

  /// The inputs of one output.
  struct Taps {
    int first;
    int count;
  };

  ResamplingScratch(const Resampling& r, i32* memory)
      : start(memory),
        halfway(take<Colour>({r.columns.from, kLines})),
        lines(take<Colour>({r.columns.to, kLines})),
        across_taps(take<Taps>({r.columns.to, 1}).data),
        across_weights(take<float>({r.columns.most_taps(1), r.columns.to}, 1)),
        down_weights(take<float>({r.rows.most_taps(kLines), kLines}).data) {}

  i32* start;
  std::size_t words = 0;
  View<Colour> halfway;  ///< Summed down, but not yet across.
  View<Colour> lines;
  Taps* across_taps;
  View<float> across_weights;
  float* down_weights;  ///< For each row of the input, its weight in each line.

 private:
  /// Rows of a round length would all fall on the same few sets of the cache.
  template <class T>
  View<T> take(Size size, int alignment = 16) {
    const int pitch = round_up(size.width, alignment) + (alignment / 2);
    T* const data = start == nullptr ? nullptr : reinterpret_cast<T*>(start + words);
    words +=
        ((static_cast<std::size_t>(Size{pitch, size.height}.area()) * sizeof(T) / 64) + 1) * 16;
    return {data, size.width, size.height, pitch};
  }
};

}  // namespace gridlens

// The blur of floats. It goes down a strip of columns, with the rows' sums in a ring that stays in
// the cache.
#include <algorithm>
#include <utility>

#include "gpu/core/means.hpp"
#include "gpu/core/stored.hpp"
#include "gpu/cpu/rows.hpp"

namespace gridlens {
namespace {

constexpr int kMostChunks = (2 * kMaxRadius / kChunk) + 2;

/// How a thread's scratch memory is laid out, in Colours.
struct Ring {
  explicit Ring(int radius)
      : chunks(ceil_div(2 * radius, kChunk) + 1),
        width(std::max(256, (40'000 / rows()) & ~63)),
        pitch(width + 4),  // So that a column's lines do not share one set of the cache.
        line(width + (chunks * kChunk)) {}

  /// Each chunk's eight, and then its total.
  [[nodiscard]] int rows() const { return chunks * (kChunk + 1); }
  [[nodiscard]] int colours() const { return (rows() * pitch) + line + (line / kChunk); }

  int chunks;
  int width;
  int pitch;
  int line;  ///< A row of the strip with its halo.
};

template <class Pixel, bool Opaque>
class StripBlur {
 public:
  StripBlur(const Pass& pass, const Share& share)
      : in_(view_as<Pixel>(share.in, pass.in)),
        out_(view_as<Pixel>(share.out, pass.out)),
        radius_(pass.radius),
        border_(pass.border),
        gain_(pass.gain),
        ring_(pass.radius),
        sums_{reinterpret_cast<Colour*>(share.scratch), ring_.width, ring_.rows(), ring_.pitch} {}

  [[gnu::flatten]] void run(int top, int end) {
    for (left_ = 0; left_ < in_.width; left_ += ring_.width) {
      width_ = std::min(ring_.width, in_.width - left_);
      const int ahead = ring_.chunks - 1;
      for (int chunk = 0; top + ((chunk - ahead) * kChunk) < end; ++chunk) {
        sum_chunk(chunk, top - radius_ + (chunk * kChunk));
        const int y = top + ((chunk - ahead) * kChunk);
        if (chunk >= ahead) write_chunk(chunk - ahead, y, std::min(kChunk, end - y));
      }
    }
  }

 private:
  [[nodiscard]] Colour* row_of(int chunk, int row) const {
    return sums_.row((chunk % ring_.chunks * (kChunk + 1)) + row);
  }

  void sum_row(int y, Colour* sums) const {
    const Weighting weighting{Opaque, gain_};
    Colour* const terms = sums_.row(ring_.rows());
    Colour* const totals = terms + ring_.line;
    const int first = left_ - radius_;
    const int count = round_up(width_, kChunk) + round_up(2 * radius_, kChunk);
    const Pixel* const row = in_.row(y);
    const auto read_past_edge = [&](int from, int to) {
      for (int i = from; i < to; ++i) {
        const int x = border_index(first + i, in_.width, border_);
        terms[i] = x == kOutside ? Colour{} : weighting.term(widened(row[x]));
      }
    };
    const int begin = std::max(-first, 0);
    const int end = std::min(count, in_.width - first);
    read_past_edge(0, begin);
    for (int i = begin; i < end; ++i) terms[i] = weighting.term(widened(row[first + i]));
    read_past_edge(end, count);

    const int length = (2 * radius_) + 1;
    for (int x = 0; length > 2 * kChunk && x < count; x += kChunk) {
      totals[x / kChunk] = chunk_total([&](int i) { return terms[x + i]; });
    }
    for (int x = 0; x < width_; x += kChunk) {
      std::ranges::copy(window_sums([&](int i) { return terms[x + i]; },
                                    [&](int k) { return totals[(x / kChunk) + k]; }, length),
                        sums + x);
    }
  }

  void sum_chunk(int chunk, int top) const {
    for (int i = 0; i < kChunk; ++i) {
      const int y = border_index(top + i, in_.height, border_);
      if (y == kOutside) {
        std::fill_n(row_of(chunk, i), width_, Colour{});
      } else {
        sum_row(y, row_of(chunk, i));
      }
    }
    const View<Colour> rows{row_of(chunk, 0), width_, kChunk, ring_.pitch};
    for (int x = 0; radius_ >= kChunk && x < rows.width; ++x) {
      rows(x, kChunk) = chunk_total([&](int i) { return rows(x, i); });
    }
  }

  void write_chunk(int chunk, int top, int height) const {
    std::array<const Colour*, std::size_t{kMostChunks} * kChunk> rows{};
    std::array<const Colour*, kMostChunks> totals{};
    for (int i = 0; i < ring_.chunks * kChunk; ++i) {
      rows[static_cast<std::size_t>(i)] = row_of(chunk + (i / kChunk), i % kChunk);
      totals[static_cast<std::size_t>(i / kChunk)] = row_of(chunk + (i / kChunk), kChunk);
    }
    std::array<float, kChunk> down{};
    for (int j = 0; j < kChunk; ++j) {
      down[static_cast<std::size_t>(j)] =
          static_cast<float>(window_count(top + j, radius_, in_.height, border_));
    }
    const Weighting weighting{Opaque, gain_};
    const View<Pixel> out{&out_(left_, top), width_, height, out_.pitch};
    for (int x = 0; x < out.width; ++x) {
      const Chunk sums = window_sums([&](int i) { return rows[static_cast<std::size_t>(i)][x]; },
                                     [&](int k) { return totals[static_cast<std::size_t>(k)][x]; },
                                     (2 * radius_) + 1);
      const auto across = static_cast<float>(window_count(left_ + x, radius_, in_.width, border_));
      GRIDLENS_UNROLL
      for (std::size_t j = 0; j < kChunk; ++j) {
        if (std::cmp_less(j, height)) {
          out(x, static_cast<int>(j)) = narrowed<Pixel>(weighting.mean(sums[j], across * down[j]));
        }
      }
    }
    if (border_ == Border::kKeep) keep_edges(top, height);
  }

  void keep_edges(int top, int height) const {
    for (int y = top; y < top + height; ++y) {
      for (int x = left_; x < left_ + width_; ++x) {
        if (!window_fits(x, radius_, in_.width) || !window_fits(y, radius_, in_.height)) {
          out_(x, y) = in_(x, y);
        }
      }
    }
  }

  View<const Pixel> in_;
  View<Pixel> out_;
  int radius_;
  Border border_;
  float gain_;
  Ring ring_;
  View<Colour> sums_;
  int left_ = 0;
  int width_ = 0;
};

}  // namespace

std::size_t float_blur_words(int radius) {
  return 4 * static_cast<std::size_t>(round_up(Ring(radius).colours(), 4));
}

void float_blur_rows(const Pass& pass, const Share& share) {
  with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
    if (pass.opaque) {
      StripBlur<Pixel, true>(pass, share).run(share.first_row, share.end_row);
    } else {
      StripBlur<Pixel, false>(pass, share).run(share.first_row, share.end_row);
    }
  });
}

}  // namespace gridlens

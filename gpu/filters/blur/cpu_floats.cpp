// The blur of floats. It goes down a strip of columns, with the rows' sums in a ring that stays in
// the cache. Along the rows a vector holds a pixel from each of several; down the columns,
// neighbours.
#include "gpu/filters/blur/cpu_floats.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/blur/cpu_floats.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

using filters::blur::kMaxRadius;
using filters::blur::radius_of;
using filters::blur::window_count;
using wide::kPixels;
constexpr int kMostChunks = (2 * kMaxRadius / kChunk) + 2;

template <class Pixel, bool Opaque>
class StripBlur {
 public:
  StripBlur(const Pass& pass, const Share& share)
      : in_(view_as<Colour>(share.in, pass.in)),
        out_(view_as<Pixel>(share.out, pass.out)),
        radius_(radius_of(pass)),
        border_(pass.border),
        gain_(pass.gain),
        ring_(radius_),
        sums_{reinterpret_cast<Colour*>(share.scratch), ring_.width, ring_.rows(), ring_.pitch} {}

  void run(int top, int end) {
    for (left_ = 0; left_ < in_.width; left_ += ring_.width) {
      width_ = std::min(ring_.width, in_.width - left_);
      for (int x = 0; x < ring_.width; ++x) {
        counts()[x] = all(static_cast<float>(window_count(left_ + x, radius_, in_.width, border_)));
      }
      const int ahead = ring_.chunks - 1;
      for (int chunk = 0; top + ((chunk - ahead) * kChunk) < end; ++chunk) {
        sum_chunk(chunk, top - radius_ + (chunk * kChunk));
        const int y = top + ((chunk - ahead) * kChunk);
        if (chunk >= ahead) write_chunk(chunk - ahead, y, std::min(kChunk, end - y));
      }
    }
    hwy::FlushStream();
    if (border_ == Border::kKeep) keep_edges(top, end);
  }

 private:
  [[nodiscard]] Colour* row_of(int chunk, int row) const {
    return sums_.row((chunk % ring_.chunks * (kChunk + 1)) + row);
  }
  [[nodiscard]] Colour* counts() const { return sums_.row(ring_.rows()); }
  [[nodiscard]] Colour* terms() const { return sums_.row(ring_.rows() + 1); }
  [[nodiscard]] int term_count() const {
    return round_up(width_, kChunk) + round_up(2 * radius_, kChunk);
  }

  /// Puts the strip's part of a row, with its halo, in one place of each vector of terms.
  HWY_FLATTEN void read_row(int y, Colour* to) const {
    const View<Colour> terms{to, 1, term_count(), kPixels};
    const int first = left_ - radius_;
    const Colour* const row = in_.row(std::max(y, 0));
    const auto read_past_edge = [&](int from, int end) {
      for (int i = from; i < end; ++i) {
        const int x = border_index(first + i, in_.width, border_);
        terms(0, i) = x == kOutside || y == kOutside ? Colour{} : row[x];
      }
    };
    const int begin = y == kOutside ? 0 : std::max(-first, 0);
    const int end = y == kOutside ? 0 : std::min(terms.height, in_.width - first);
    read_past_edge(0, begin);
    for (int i = begin; i < end; ++i) terms(0, i) = row[first + i];
    read_past_edge(end, terms.height);
  }

  /// Sums kPixels rows along their length, and meanwhile asks for the next ones.
  HWY_FLATTEN void sum_rows(int top, View<Colour> sums) const {
    for (int i = 0; i < kPixels; ++i) {
      read_row(border_index(top + i, in_.height, border_), terms() + i);
    }
    const View<Colour> line{terms(), kPixels, term_count(), kPixels};
    const View<Colour> totals{line.row(ring_.line), kPixels, 0, kPixels};
    const wide::Weighting weighting{Opaque, gain_};
    const auto put = [](wide::Colour c, Colour* to) { std::memcpy(to, &c, sizeof c); };
    for (int x = 0; (!Opaque || gain_ != 1) && x < line.height; ++x) {
      put(weighting.term(wide::load(line.row(x))), line.row(x));
    }
    for (int x = 0; radius_ >= kChunk && x < line.height; x += kChunk) {
      put(wide::chunk_total([&](int i) { return wide::load(line.row(x + i)); }),
          totals.row(x / kChunk));
    }
    const int length = (2 * radius_) + 1;
    const Colour* const next =
        &in_(left_, std::clamp(top + kPixels, 0, std::max(in_.height - kPixels, 0)));
    const int pitch = in_.height < kPixels ? 0 : in_.pitch;
    for (int x = 0; x < sums.width; x += kChunk) {
      for (int i = 0; i < 2 * kPixels; ++i) {
        __builtin_prefetch(next + (i64{i / 2} * pitch) + x + (i64{i % 2} * 4), 0, 2);
      }
      const wide::Chunk windows = wide::window_sums(
          [&](int i) { return wide::load(line.row(x + i)); },
          [&](int k) { return wide::load(totals.row((x / kChunk) + k)); }, length);
      GRIDLENS_UNROLL
      for (int j = 0; const wide::Colour& sum : windows) {
        GRIDLENS_UNROLL
        for (int i = 0; i < kPixels; ++i) {
          sums(x + j, i) = Colour{sum[4 * i], sum[(4 * i) + 1], sum[(4 * i) + 2], sum[(4 * i) + 3]};
        }
        ++j;
      }
    }
  }

  HWY_FLATTEN void sum_chunk(int chunk, int top) const {
    for (int i = 0; i < kChunk; i += kPixels) {
      sum_rows(top + i, {row_of(chunk, i), width_, kPixels, ring_.pitch});
    }
    const View<Colour> rows{row_of(chunk, 0), width_, kChunk, ring_.pitch};
    for (int x = 0; radius_ >= kChunk && x < rows.width; x += kPixels) {
      const wide::Colour total = wide::chunk_total([&](int i) { return wide::load(&rows(x, i)); });
      std::memcpy(&rows(x, kChunk), &total, sizeof total);
    }
  }

  HWY_FLATTEN void write_chunk(int chunk, int top, int height) const {
    std::array<const Colour*, std::size_t{kMostChunks} * kChunk> rows{};
    std::array<const Colour*, kMostChunks> totals{};
    for (int k = 0; k < ring_.chunks; ++k) {
      const Colour* const first = row_of(chunk + k, 0);
      for (int i = 0; i < kChunk; ++i) {
        rows[static_cast<std::size_t>((i64{k} * kChunk) + i)] = first + (i64{i} * ring_.pitch);
      }
      totals[static_cast<std::size_t>(k)] = first + (i64{kChunk} * ring_.pitch);
    }
    std::array<float, kChunk> down{};
    for (int j = 0; j < kChunk; ++j) {
      down[static_cast<std::size_t>(j)] =
          static_cast<float>(window_count(top + j, radius_, in_.height, border_));
    }
    const wide::Weighting weighting{Opaque, gain_};
    const View<Pixel> out{&out_(left_, top), width_, height, out_.pitch};
    const Colour* const across = counts();
    const int length = (2 * radius_) + 1;
    for (int x = 0; x < out.width; x += kPixels) {
      const wide::Chunk sums = wide::window_sums(
          [&](int i) { return wide::load(rows[static_cast<std::size_t>(i)] + x); },
          [&](int k) { return wide::load(totals[static_cast<std::size_t>(k)] + x); }, length);
      GRIDLENS_UNROLL
      for (std::size_t j = 0; j < kChunk; ++j) {
        if (std::cmp_less(j, height)) {
          wide::store(weighting.mean(sums[j], wide::load(across + x) * down[j]),
                      &out(x, static_cast<int>(j)));
        }
      }
    }
  }

  void keep_edges(int top, int end) const {
    for (int y = top; y < end; ++y) {
      for (int x = 0; x < in_.width; ++x) {
        if (!window_fits(x, radius_, in_.width) || !window_fits(y, radius_, in_.height)) {
          out_(x, y) = Pixel{in_(x, y)};
        }
      }
    }
  }

  View<const Colour> in_;
  View<Pixel> out_;
  int radius_;
  Border border_;
  float gain_;
  BlurRing ring_;
  View<Colour> sums_;
  int left_ = 0;
  int width_ = 0;
};

template <class Pixel>
void blur_as(const Pass& pass, const Share& share) {
  if (pass.opaque) {
    StripBlur<Pixel, true>(pass, share).run(share.first_row, share.end_row);
  } else {
    StripBlur<Pixel, false>(pass, share).run(share.first_row, share.end_row);
  }
}

void blur_floats(const Pass& pass, const Share& share) {
  pass.in_format == Format::kHalf ? blur_as<Halves>(pass, share) : blur_as<Colour>(pass, share);
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(blur_floats);

CpuKernel float_blur_kernel(const Pass& pass) {
  // A sum's last bit depends on where its chunk begins, which must not be the threads' doing.
  return {HWY_DYNAMIC_DISPATCH(blur_floats), kChunk,
          BlurRing(filters::blur::radius_of(pass)).words()};
}

}  // namespace gridlens
#endif

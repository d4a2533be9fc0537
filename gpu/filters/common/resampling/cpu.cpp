// A Resampling, a few rows at a time: down the columns into lines of floats, and then along those.
#include "gpu/filters/common/resampling/cpu_scratch.hpp"
#include "gpu/filters/common/stencil/strips.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/common/resampling/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

constexpr int kLines = ResamplingScratch::kLines;

/// Puts an output's weights `stride` apart, from the place of input `start` on.
void write_weights(const ResampledAxis& axis, int output, int start, float* weights, i64 stride) {
  const int first = axis.first_tap(output);
  const int last = axis.last_tap(output);
  float sum = 0;
  for (int input = axis.first_weighted(output); input <= axis.last_weighted(output); ++input) {
    const float weight = axis.weight(input, axis.offset(output, input));
    sum += weight;
    if (input >= first && input <= last) weights[(input - start) * stride] = weight;
  }
  for (int input = first; input <= last && sum != 0; ++input) {
    weights[(input - start) * stride] /= sum;
  }
}

/// Adds some rows to the lines, or with `fresh` starts them. Each row has a weight for each line.
template <class Pixel, bool Opaque>
HWY_FLATTEN void add_rows(std::span<const Pixel* const> rows, const float* weights,
                          View<Colour> lines, bool fresh) {
  constexpr int kVectors = 2;
  for (int x = 0; x < lines.width; x += kVectors * wide::kPixels) {
    std::array<wide::Colour, std::size_t{kLines} * kVectors> sums{};
    const auto each_sum = [&](const auto& use) {
      GRIDLENS_UNROLL
      for (int i = 0; i < kLines * kVectors; ++i) {
        use(sums[static_cast<std::size_t>(i)], i / kVectors, x + (i % kVectors * wide::kPixels));
      }
    };
    if (!fresh) {
      each_sum([&](wide::Colour& sum, int line, int at) { sum = wide::load(&lines(at, line)); });
    }
    for (const float* weight = weights; const Pixel* const row : rows) {
      each_sum([&](wide::Colour& sum, int line, int at) {
        // A float with no weight is left out, since 0 × infinity would be NaN.
        if (!std::is_same_v<Pixel, Rgba> && weight[line] == 0) return;
        sum = wide::multiply_add(wide::Weighting{Opaque}.term(wide::load(row + at)),
                                 wide::all(weight[line]), sum);
      });
      weight += kLines;
    }
    each_sum([&](const wide::Colour& sum, int line, int at) {
      std::memcpy(&lines(at, line), &sum, sizeof sum);
    });
  }
}

template <class Pixel, bool Opaque>
void sum_down(View<const Pixel> in, const ResampledAxis& axis, int top, int count,
              const ResamplingScratch& scratch) {
  constexpr int kRowsAtOnce = 12;  // More streams than this defeat the prefetcher.
  const int first = axis.first_tap(top);
  const int taps = std::max(axis.last_tap(top + count - 1) + 1 - first, 0);
  std::fill_n(scratch.down_weights, taps * kLines, 0);
  for (int line = 0; line < count; ++line) {
    write_weights(axis, top + line, first, scratch.down_weights + line, kLines);
  }
  std::array<const Pixel*, kRowsAtOnce> rows{};
  for (int tap = 0; tap == 0 || tap < taps; tap += kRowsAtOnce) {
    const std::span some(rows.data(), static_cast<std::size_t>(std::min(kRowsAtOnce, taps - tap)));
    for (int input = first + tap; const Pixel*& row : some) {
      row = in.row(border_index(input++, axis.from, axis.border));
    }
    add_rows<Pixel, Opaque>(some, scratch.down_weights + (i64{tap} * kLines), scratch.halfway,
                            tap == 0);
  }
}

/// Only floats can be infinite, and so need a weight of 0 to be left out.
template <bool Floats>
HWY_NOINLINE HWY_FLATTEN void sum_across(const ResampledAxis& axis,
                                         const ResamplingScratch& scratch) {
  const View<Colour> halfway = scratch.halfway;
  const View<Colour> lines = scratch.lines;
  for (int x = 0, width = axis.to, from = axis.from; x < width; ++x) {
    const auto [first, count] = scratch.across_taps[x];
    const float* const weights = scratch.across_weights.row(x);
    std::array<Colour, kLines> sums{};
    const auto add = [&](float weight, const Colour* column) {
      if (Floats && weight == 0) return;
      GRIDLENS_UNROLL
      for (Colour& sum : sums) {
        sum = wide::multiply_add(*column, all(weight), sum);
        column += halfway.pitch;
      }
    };
    if (first >= 0 && first + count <= from) {
      const Colour* const inputs = halfway.data + first;
      for (i64 tap = 0; tap < count; ++tap) add(weights[tap], inputs + tap);
    } else {
      for (int tap = 0; tap < count; ++tap) {
        add(weights[tap], halfway.data + border_index(first + tap, from, axis.border));
      }
    }
    for (int line = 0; line < kLines; ++line) lines(x, line) = sums[static_cast<std::size_t>(line)];
  }
}

template <class Pixel>
HWY_FLATTEN void store_line(const Pass& pass, const Share& share, const Colour* line, int y) {
  const wide::Weighting weighting{pass.opaque};
  const float sharpening = pass.arguments.as<Resampling>().sharpening;
  const Rounding rounding = pass.rounding;
  const Pixel* const given = sharpening != 0 ? view_as<Pixel>(share.in, pass.in).row(y) : nullptr;
  Pixel* const out = view_as<Pixel>(share.out, pass.out).row(y);
  for (int x = 0, width = pass.out.width; x < width; x += wide::kPixels) {
    const wide::Colour c = weighting.blend(wide::load(line + x), kFull<Pixel>);
    wide::store(given != nullptr ? wide::sharpened(wide::load(given + x), c, sharpening) : c,
                out + x, rounding);
  }
}

void sum_input_down(const Pass& pass, const Share& share, int top, int count,
                    const ResamplingScratch& scratch) {
  const auto& r = pass.arguments.as<Resampling>();
  const auto from = [&]<class Pixel>(View<const Pixel> in) {
    (pass.opaque || r.reads_small ? sum_down<Pixel, true> : sum_down<Pixel, false>)(in, r.rows, top,
                                                                                    count, scratch);
  };
  if (r.reads_small || is_float(pass.in_format)) {
    from(view_as<Colour>(r.reads_small ? share.sums : share.in, r.from()));
  } else {
    from(view_as<Rgba>(share.in, r.from()));
  }
}

void resample(const Pass& pass, const Share& share) {
  const auto& r = pass.arguments.as<Resampling>();
  const ResamplingScratch scratch(r, share.scratch);
  for (int x = 0; x < r.columns.to; ++x) {
    const int first = r.columns.first_tap(x);
    scratch.across_taps[x] = {first, r.columns.last_tap(x) + 1 - first};
    write_weights(r.columns, x, first, scratch.across_weights.row(x), 1);
  }
  for (int top = share.first_row; top < share.end_row; top += kLines) {
    const int count = std::min(kLines, share.end_row - top);
    sum_input_down(pass, share, top, count, scratch);
    (is_float(pass.in_format) ? sum_across<true> : sum_across<false>)(r.columns, scratch);
    for (int i = 0; i < count; ++i) {
      if (r.writes_small) {
        std::copy_n(scratch.lines.row(i), r.columns.to,
                    view_as<Colour>(share.sums, r.to()).row(top + i));
      } else {
        with_pixel_type(pass.in_format, [&](auto pixel) {
          store_line<decltype(pixel)>(pass, share, scratch.lines.row(i), top + i);
        });
      }
    }
  }
  hwy::FlushStream();
  if (r.kept_edge > 0) {
    with_host_pixel(pass.in_format,
                    [&](auto pixel) { keep_edges<decltype(pixel)>(pass, share, r.kept_edge); });
  }
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(resample);

CpuKernel filters::common::resampling_cpu_kernel(const Pass& pass) {
  return {HWY_DYNAMIC_DISPATCH(resample), ResamplingScratch::kLines,
          ResamplingScratch(pass.arguments.as<Resampling>(), nullptr).words};
}

}  // namespace gridlens
#endif

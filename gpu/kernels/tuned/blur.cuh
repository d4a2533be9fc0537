// A box blur whose work per pixel does not grow with the window's area.
//
// A block walks along a tall tile, a few rows at a step:
//   1. Down. Each thread keeps the running sums of its own columns. For each row it adds the pixel
//      that enters the window, takes away the one that leaves, and puts the sums in shared memory.
//   2. Across. Each warp takes one of those rows, and each lane slides the window over its own run
//      of pixels. A scan over the warp gives every lane the sum that its run starts from.
//   3. Out. The finished row replaces its sums in shared memory, and leaves in 16-byte stores.
#pragma once

#include "gpu/kernels/tuned/rounding.cuh"
#include "gpu/kernels/tuned/strip.cuh"
#include "gpu/kernels/tuned/warp.cuh"

#ifndef LAB_REGS
#define LAB_REGS 128
#endif

namespace gridlens {

struct BlurArguments {
  int radius;
  Border border;
  u32 mask;  ///< The channel stage, which commutes with the blur.
  bool transposes;
  RoundingRule rule;
  OddDivider by_area;
  int tile_height;
  int step_rows;
  int band_count;
  View<const u32> bands;
};

/// `Sum` holds a whole window: 64 bits where alpha weights and a wide window overflow 32.
template <class Pixel, bool Opaque, class Sum>
class BlurTile {
  using Columns = Strip<Pixel, Opaque>;
  using Sums = typename Columns::Sums;
  static constexpr int kPlanes = Sums::kPlanes;

 public:
  __device__ BlurTile(View<const Pixel> in, Output<u32> out, const BlurArguments& arguments,
                      u32* shared)
      : in_(in),
        out_(out),
        a_(arguments),
        shared_(shared),
        span_(blockDim.x * Columns::kColumns),
        left_(blockIdx.x * kBlurWidth),
        top_(blockIdx.y * arguments.tile_height),
        bottom_(min(top_ + arguments.tile_height, in.height)) {}

  __device__ void run() const {
    const Columns columns(in_, left_ - blur_halo(a_.radius) + threadIdx.x * Columns::kColumns,
                          a_.border);
    // Tiles walk down and up by turns, so that two neighbours want the rows that they share at the
    // same moment, and the second finds them in the cache.
#ifdef LAB_DOWN
    const int direction = 1;
#else
    const int direction = a_.band_count > 0 || blockIdx.y % 2 == 0 ? 1 : -1;
#endif
    const int steps = ceil_div(bottom_ - top_, a_.step_rows);
    const int ahead = direction * a_.radius;
    const int behind = -direction * (a_.radius + 1);
    int y = direction > 0 ? top_ : top_ + steps * a_.step_rows - 1;

    auto entering = columns.template load<kBlurStepRows>(y + ahead, direction, a_.step_rows);
    Sums sums = first_window(columns, y + behind, direction);
    auto leaving = columns.template load<kBlurStepRows, true>(y + behind, direction, a_.step_rows);

    for (int step = 1; step <= steps; ++step) {
#pragma unroll
      for (int i = 0; i < kBlurStepRows; ++i) {
        sums.add(entering.row[i]);
        sums.template add<-1>(leaving.row[i]);
        if (i < a_.step_rows) sums.store(slot(i) + threadIdx.x * Columns::kColumns, span_);
      }
      __syncthreads();

      // The next step's rows travel while this step's are finished.
      const int next = y + direction * a_.step_rows;
      if (step < steps) {
        entering = columns.template load<kBlurStepRows>(next + ahead, direction, a_.step_rows);
#ifdef LAB_EARLY
        leaving = columns.template load<kBlurStepRows, true>(next + behind, direction, a_.step_rows);
#endif
      }
      for (int i = threadIdx.x / kWarpSize; i < a_.step_rows; i += blockDim.x / kWarpSize) {
        if (y + i * direction < bottom_) finish_row(slot(i), y + i * direction);
      }
#ifndef LAB_EARLY
      if (step == steps) leaving = {};
      else leaving = columns.template load<kBlurStepRows, true>(next + behind, direction, a_.step_rows);
#endif
      __syncthreads();
      if (a_.transposes) {
        store_columns(min(y, next - direction), direction);
        __syncthreads();
      }
      y = next;
    }
  }

 private:
  [[nodiscard]] __device__ u32* slot(int index) const {
    return shared_ + index * blur_row_words(span_, kPlanes);
  }

  /// The column sums of the 2·radius + 1 rows from `first` on.
  [[nodiscard]] __device__ Sums first_window(const Columns& columns, int first,
                                             int direction) const {
    Sums sums;
#pragma unroll 4
    for (int i = 0; i < a_.band_count; ++i) columns.add_band(sums, a_.bands, blockIdx.y + i);
    const int side = 2 * a_.radius + 1;
    const int covered = a_.band_count * a_.tile_height;
    columns.accumulate(sums, first + covered, direction, side - covered);
    columns.template accumulate<-1>(sums, first + side, direction, covered - side);
    return sums;
  }

  /// One warp turns a row of column sums into pixels.
  __device__ void finish_row(u32* row, int y) const {
    const int lane = threadIdx.x % kWarpSize;
    Sum start[kPlanes];
    i32 change[kPlanes][kBlurRun];
#pragma unroll
    for (int p = 0; p < kPlanes; ++p) {
      start[p] = slide(row + p * span_ + blur_halo(a_.radius) - a_.radius, lane, change[p]);
    }
    __syncwarp();

    const auto write_means = [&](auto divider_for) {
#pragma unroll
      for (int i = 0; i < kBlurRun; ++i) {
        Sum window[kPlanes];
#pragma unroll
        for (int p = 0; p < kPlanes; ++p) window[p] = start[p] + static_cast<Sum>(change[p][i]);
        row[lane * kBlurRun + i] =
            mean_pixel<Sums::kColours, Opaque>(window, divider_for(i), a_.rule);
      }
    };
    const bool clear_of_edges = window_fits(y, a_.radius, in_.height) && left_ >= a_.radius &&
                                left_ + kBlurWidth + a_.radius <= in_.width;
    if (a_.radius > 0 && (clear_of_edges || a_.border != Border::kShrink)) {
      write_means([&](int) { return a_.by_area; });
    } else {
      const int rows = positions_inside(y, a_.radius, in_.height);
      const int x = here(left_ + lane * kBlurRun);
      write_means([&](int i) {
        return Divider(rows * positions_inside(x + i, a_.radius, in_.width), a_.rule);
      });
    }
    __syncwarp();

    if (a_.border == Border::kKeep && !clear_of_edges) restore_edges(row, y, here(lane));
    if (a_.transposes) return;
#pragma unroll
    for (int pass = 0; pass < ceil_div(kBlurWidth, kWarpSize * kQuad); ++pass) {
      const int x = (pass * kWarpSize + lane) * kQuad;
      if (x < kBlurWidth) store(left_ + x, y, *reinterpret_cast<const Quad<u32>*>(row + x));
    }
  }

  /// Slides the window over a lane's run of one plane; `sums` begins at the tile's first window.
  /// The sum for the run's pixel i is the returned value plus change[i].
  __device__ Sum slide(const u32* sums, int lane, i32 (&change)[kBlurRun]) const {
    u32 share = 0;
#pragma unroll 1
    for (int i = lane; i < 2 * a_.radius; i += kWarpSize) share += sums[i];

    const u32* const trailing = sums + lane * kBlurRun;
    const u32* const leading = trailing + 2 * a_.radius;
    i32 running = 0;
#pragma unroll
    for (int i = 0; i < kBlurRun; ++i) {
      change[i] = running + static_cast<i32>(leading[i]);
      running = change[i] - static_cast<i32>(trailing[i]);
    }
    return warp_total(static_cast<Sum>(share)) + total_before(static_cast<Sum>(running), lane);
  }

  /// The `keep` border: pixels whose window leaves the picture are the source's own.
  __device__ void restore_edges(u32* row, int y, int lane) const {
    const bool row_fits = window_fits(y, a_.radius, in_.height);
    Pixel own[kBlurRun];
    const auto kept = [&](int x) {
      return x < in_.width && !(row_fits && window_fits(x, a_.radius, in_.width));
    };
#pragma unroll
    for (int i = 0; i < kBlurRun; ++i) {
      const int x = left_ + i * kWarpSize + lane;
      own[i] = kept(x) ? __ldg(&in_(x, y)) : 0;
    }
#pragma unroll
    for (int i = 0; i < kBlurRun; ++i) {
      if (kept(left_ + i * kWarpSize + lane)) row[i * kWarpSize + lane] = widen(own[i]);
    }
    __syncwarp();
  }

  /// The fused transpose: a step's rows, from `top` down, leave as short pieces of columns.
  __device__ void store_columns(int top, int direction) const {
    const int pieces = a_.step_rows / kQuad;  // 1 or 2
    for (int i = threadIdx.x; i < kBlurWidth * pieces; i += blockDim.x) {
      const int x = i >> (pieces - 1);
      const int first = (i & (pieces - 1)) * kQuad;
      Quad<u32> quad;
#pragma unroll
      for (int k = 0; k < kQuad; ++k) {
        quad[k] = slot(direction > 0 ? first + k : a_.step_rows - 1 - first - k)[x];
      }
      store(top + first, left_ + x, quad);
    }
  }

  __device__ void store(int x, int y, Quad<u32> quad) const {
    if constexpr (sizeof(Pixel) == 4) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) quad[i] &= a_.mask;
    }
    out_.store(x, y, quad);
  }

  View<const Pixel> in_;
  Output<u32> out_;
  BlurArguments a_;
  u32* shared_;
  int span_;  ///< Columns in shared memory: the tile and its halo.
  int left_, top_, bottom_;
};

template <class Pixel, bool Opaque, class Sum>
__global__ void __maxnreg__(sizeof(Pixel) == 4 ? (Opaque ? LAB_REGS : 128) : 80)
    blur_tuned(View<const Pixel> in, Output<u32> out, BlurArguments arguments) {
  extern __shared__ uint4 shared[];
  BlurTile<Pixel, Opaque, Sum>(in, out, arguments, reinterpret_cast<u32*>(shared)).run();
}

}  // namespace gridlens

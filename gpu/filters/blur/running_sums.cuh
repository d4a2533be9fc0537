// A box blur whose work per pixel does not grow with the window's area.
//
// A block walks along a tall tile, a few rows at a step:
//   1. Down. Each thread keeps the running sums of its own columns. For each row it adds the pixel
//      that enters the window, takes away the one that leaves, and puts the sums in shared memory.
//   2. Across. Each warp takes one of those rows, and each lane slides the window over its own run
//      of pixels. A scan over the warp gives every lane the sum that its run starts from.
//   3. Out. The finished row replaces its sums in shared memory, and leaves in 16-byte stores.
#pragma once

#include "gpu/filters/blur/strip.cuh"
#include "gpu/filters/common/dividers.cuh"
#include "gpu/filters/common/register_limit.cuh"

namespace gridlens {

struct BlurArguments {
  int radius;
  Border border;
  u32 mask;  ///< Of the channels that are kept, which commutes with the blur.
  bool transposes;
  RoundingRule rule;
  OddDivider by_area;
  int tile_height;
  int step_rows;
  bool alternates;
  int band_count;
  View<const u32> bands;
};

/// `Sum` holds a whole window: 64 bits where alpha weights and a wide window overflow 32.
template <class Sums, class Sum, int Runs>
class BlurTile {
  using Pixel = Sums::Pixel;
  using Columns = Strip<Sums>;
  /// Up to this radius, a row is still in the cache when it leaves the window.
  static constexpr int kMaxCachedRadius = 16;
  static constexpr u32 kLift =
      1U << 29;  ///< Keeps a run's own part positive as the window darkens.
  using Column = Sums::Column;
  static constexpr int kPlanes = Sums::kPlanes;

 public:
  __device__ BlurTile(View<const Pixel> in, Output<u32> out, const BlurArguments& arguments,
                      u32* shared)
      : in_(in),
        out_(out),
        a_(arguments),
        shared_(shared),
        row_words_(
            blur_row_words(blockDim.x * Columns::kColumns, Sums::kSumWords, arguments.step_rows)),
        left_(blockIdx.x * Runs * kBlurWidth),
        top_(blockIdx.y * arguments.tile_height),
        bottom_(min(top_ + arguments.tile_height, in.height)) {}

  __device__ void run() const {
    const Columns columns(in_, left_ - blur_halo(a_.radius), a_.border);
    const int direction = a_.alternates && blockIdx.y % 2 != 0 ? -1 : 1;
    const int steps = ceil_div(bottom_ - top_, a_.step_rows);
    const int ahead = direction * a_.radius;
    const int behind = -direction * (a_.radius + 1);
    int y = direction > 0 ? top_ : top_ + steps * a_.step_rows - 1;

    columns.prefetch(y + ahead, direction);
    Sums sums = first_window(columns, y + behind, direction);

    for (int step = 1; step <= steps; ++step) {
      const int next = y + direction * a_.step_rows;
      typename Columns::template Rows<kBlurStepRows> rows[2];
      const auto& [entering, leaving] = rows;
      columns.load(rows, {y + ahead, y + behind}, direction, a_.step_rows);
      if (step < steps) {
        columns.prefetch(next + ahead, direction);
        if (a_.radius > kMaxCachedRadius) columns.prefetch(next + behind, direction);
      }
      __syncthreads();  // The last step's rows have left shared memory.

      u32* place = shared_ + here(threadIdx.x) * Columns::kColumns * Sums::kSumWords;
#pragma unroll
      for (int i = 0; i < kBlurStepRows; ++i) {
        sums.add(entering.row[i]);
        sums.template add<-1>(leaving.row[i]);
        sums.store(place);
        place += i + 1 < a_.step_rows ? row_words_ : 0;
      }
      __syncthreads();

#pragma unroll 1
      for (int task = warp_index(); task < a_.step_rows * Runs; task += blockDim.x / kWarpSize) {
        const int i = task & (a_.step_rows - 1);
        if (y + i * direction < bottom_) {
          part(Runs > 1 && task >= a_.step_rows).finish_row(i, y + i * direction);
        }
      }
      if (sizeof(Pixel) == 4 && a_.transposes) {
        __syncthreads();
        store_transposed(min(y, next - direction), direction);
      }
      y = next;
    }
  }

 private:
  __device__ void store_transposed(int top, int direction) const {
#pragma unroll 1
    for (int run = 0; run < Runs; ++run) part(run != 0).store_columns(top, direction);
  }

  /// Where a row's finished pixels go.
  [[nodiscard]] __device__ u32* slot(int index) const {
    return shared_ + index * row_words_ + pixels_at_;
  }

  /// The first or the second run of each row. The second's pixels replace sums at the row's end,
  /// which the first does not read.
  [[nodiscard]] __device__ BlurTile part(bool second) const {
    BlurTile half = *this;
    if (!second) return half;
    half.left_ += kBlurWidth;
    half.sums_at_ = kBlurWidth * Sums::kSumWords;
    half.pixels_at_ =
        2 * kBlurWidth * Sums::kSumWords + 2 * blur_halo(a_.radius) * Sums::kSumWords - kBlurWidth;
    return half;
  }

  /// The column sums of the 2·radius + 1 rows from `first` on.
  [[nodiscard]] __device__ Sums first_window(const Columns& columns, int first,
                                             int direction) const {
    Sums sums;
    if (a_.band_count > 0) columns.add_bands(sums, a_.bands, blockIdx.y, a_.band_count);
    // The bands may fall short of the window, or pass its end.
    const int side = 2 * a_.radius + 1;
    const int covered = a_.band_count * a_.tile_height;
    if (covered > side) sums.negate();
    columns.accumulate(sums, first + min(side, covered), direction, abs(side - covered));
    if (covered > side) sums.negate();
    return sums;
  }

  /// The sums of the windows of one lane's run of pixels.
  struct Run {
    Sum common[kPlanes];
    u32 own[kBlurRun][kPlanes];
  };

  /// One warp turns a row of column sums into pixels.
  __device__ void finish_row(int index, int y) const {
    u32* const row = slot(index);
    const int lane = here(lane_index());
    const bool row_fits = window_fits(y, a_.radius, in_.height);
    const bool clear_of_edges =
        row_fits && left_ >= a_.radius && left_ + kBlurWidth + a_.radius <= in_.width;
    const bool keeps = a_.border == Border::kKeep && !clear_of_edges;
    if (keeps && left_ + lane * 16 < in_.width) {
      asm volatile("prefetch.global.L1 [%0];" ::"l"(&in_(left_ + lane * 16, y)));
    }
    if (row_fits || !keeps) average_row(row, y, lane, clear_of_edges);
    if (keeps) restore_edges(row, y, lane);
    if (!a_.transposes) store_row(row, y, lane);
  }

  __device__ void average_row(u32* row, int y, int lane, bool clear_of_edges) const {
    const int radius = a_.radius;
    const Run run = slide(
        reinterpret_cast<const Column*>(row - pixels_at_ + sums_at_) + blur_halo(radius) - radius,
        lane);
    __syncwarp();
    if (radius > 0 && (clear_of_edges || a_.border != Border::kShrink)) {
      write_means(row, run, lane, [&](int) { return a_.by_area; });
    } else if (Sums::kOpaque && radius <= kMaxNarrowRadius) {
      if constexpr (Sums::kOpaque) write_edge_means<SmallDivider>(row, run, lane, y);
    } else {
      write_edge_means<Divider>(row, run, lane, y);
    }
    __syncwarp();
  }

  /// Slides the window over this lane's run; `columns` begins at the tile's first window.
  [[nodiscard]] __device__ Run slide(const Column* columns, int lane) const {
    const Column* const trailing = columns + lane * kBlurRun;
    const Column* const leading = trailing + 2 * a_.radius;

    u32 share[kPlanes] = {};  // Of the columns that the warp's first window starts with.
    constexpr int kUnrolled = Runs * Runs;
#pragma unroll kUnrolled
    for (int i = lane; i < 2 * a_.radius; i += kWarpSize) {
      const Column column = columns[i];
#pragma unroll
      for (int p = 0; p < kPlanes; ++p) share[p] = Sums::add_plane(share[p], column, p);
    }

    Run run;
    u32 running[kPlanes];
#pragma unroll
    for (int p = 0; p < kPlanes; ++p) running[p] = kLift;
#pragma unroll
    for (int i = 0; i < kBlurRun; ++i) {
      const Column entering = leading[i];
      const Column leaving = trailing[i];
#pragma unroll
      for (int p = 0; p < kPlanes; ++p) {
        run.own[i][p] = Sums::add_plane(running[p], entering, p);
        running[p] = Sums::template add_plane<-1>(run.own[i][p], leaving, p);
      }
    }
#pragma unroll
    for (int p = 0; p < kPlanes; ++p) {
      // Wide sums are added in two halves.
      constexpr u32 kLow = sizeof(Sum) == 4 ? ~0U : 0xFFFF;
      Sum common = warp_total(share[p] & kLow) + total_before(running[p] & kLow);
      if (sizeof(Sum) > 4) {
        common += Sum{warp_total(share[p] >> 16) + total_before(running[p] >> 16)} << 16;
      }
      run.common[p] = common - Sum{kLift} * (lane + 1);
    }
    return run;
  }

  template <class DividerFor>
  __device__ void write_means(u32* row, const Run& run, int lane, DividerFor divider_for) const {
#pragma unroll
    for (int i = 0; i < kBlurRun; ++i) {
      Sum window[kPlanes];
#pragma unroll
      for (int p = 0; p < kPlanes; ++p) window[p] = run.common[p] + run.own[i][p];
      row[lane * kBlurRun + i] =
          masked(mean_pixel<Sums::kColours, Sums::kOpaque>(window, divider_for(i), a_.rule));
    }
  }

  /// The `shrink` border: a window counts only the pixels that are in the picture.
  template <class Divide>
  __device__ void write_edge_means(u32* row, const Run& run, int lane, int y) const {
    const int rows = positions_inside(y, a_.radius, in_.height);
    const int x = left_ + lane * kBlurRun;
    const int most = min(2 * a_.radius + 1, in_.width);
    const int from_left = x + a_.radius + 1;
    const int from_right = in_.width - x + a_.radius;
    write_means(row, run, lane, [&](int i) {
      return Divide(rows * min(from_left + i, min(from_right - i, most)), a_.rule);
    });
  }

  __device__ void store_row(const u32* row, int y, int lane) const {
    constexpr int kStride = kWarpSize * kQuad;
    const int first = lane * kQuad;
    const int width = min(kBlurWidth, in_.width - left_) - first;
    const auto quad = [&](int x) { return *reinterpret_cast<const Quad<u32>*>(row + first + x); };
    if (out_.surface != 0) {
#pragma unroll 1
      for (int x = 0; x < width; x += kStride) out_.store(left_ + first + x, y, quad(x));
      return;
    }
    u32* const pixels = &out_.view(left_ + first, y);
#pragma unroll
    for (int x = 0; x < kBlurWidth; x += kStride) {
      const Quad<u32> ready = quad(x);
      if (x < width) stream_quad(pixels + x, ready);
    }
  }

  /// The `keep` border: pixels whose window leaves the picture are the source's own.
  __device__ void restore_edges(u32* row, int y, int lane) const {
    const bool row_fits = window_fits(y, a_.radius, in_.height);
#pragma unroll 1
    for (int i = 0; i < kBlurRun; ++i) {
      const int x = left_ + i * kWarpSize + lane;
      if (x < in_.width && !(row_fits && window_fits(x, a_.radius, in_.width))) {
        row[x - left_] = masked(widen(__ldg(&in_(x, y))));
      }
    }
    __syncwarp();
  }

  /// The fused transpose: a step's rows, from `top` down, leave as short pieces of columns.
  __device__ void store_columns(int top, int direction) const {
    const int pieces = a_.step_rows / kQuad;  // 1 or 2
#pragma unroll 1
    for (int i = here(threadIdx.x); i < kBlurWidth * pieces; i += blockDim.x) {
      const int x = i >> (pieces - 1);
      const int first = (i & (pieces - 1)) * kQuad;
      Quad<u32> quad;
#pragma unroll
      for (int k = 0; k < kQuad; ++k) {
        quad[k] = slot(direction > 0 ? first + k : a_.step_rows - 1 - first - k)[x];
      }
      out_.store(top + first, left_ + x, quad);
    }
  }

  [[nodiscard]] __device__ u32 masked(u32 pixel) const {
    return sizeof(Pixel) == 4 ? pixel & a_.mask : pixel;
  }

  View<const Pixel> in_;
  Output<u32> out_;
  BlurArguments a_;
  u32* shared_;
  int row_words_;
  int left_, top_, bottom_;
  int sums_at_ = 0, pixels_at_ = 0;  ///< In a row of shared memory.
};

template <class Sums, class Sum, int Runs = 1>
__global__ void GRIDLENS_REGISTER_LIMIT(blur_registers(Sums::kPlanes, Sums::kColumns,
                                                       kCompiledMajor))
    blur_tuned(View<const typename Sums::Pixel> in, Output<u32> out, BlurArguments arguments) {
  BlurTile<Sums, Sum, Runs>(in, out, arguments, shared_memory<u32>()).run();
}

}  // namespace gridlens

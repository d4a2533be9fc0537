// Grey, a small blur and the transpose in one pass over an opaque picture.
//
// A block takes a square tile with its halo through shared memory in three steps:
//   1. In. Pixels become grey bytes. Transposing commutes with the blur, so it happens here.
//   2. Across. A thread slides the window along half a row, and leaves 16-bit sums.
//   3. Down. A lane slides the window down four columns of those, and writes a quad for each row.
#pragma once

#include "gpu/filters/blur/shapes.hpp"
#include "gpu/filters/common/dividers.cuh"
#include "gpu/filters/common/point_function.cuh"

namespace gridlens {

struct GreyBlurArguments {
  PointFunction grey;
  int radius;
  Border border;
  bool transposes;
  RoundingRule rule;
  OddDivider by_area;
};

class GreyBlurTile {
 public:
  __device__ GreyBlurTile(View<const u32> in, Output<u32> out, const GreyBlurArguments& arguments,
                          u32* shared)
      : in_(in),
        out_(out),
        a_(arguments),
        halo_(grey_blur_halo(arguments.radius)),
        side_(kGreyBlurSpan - 2 * halo_),
        greys_(shared),
        sums_(reinterpret_cast<uint2*>(shared + kGreyBlurSpan * kGreyRowWords)),
        lane_(threadIdx.x),
        warp_(threadIdx.y) {}

  __device__ void run() const {
    const int left = blockIdx.x * side_;
    const int top = blockIdx.y * side_;
    const bool clear_of_edges = min(left, top) >= halo_ && left + side_ + halo_ <= in_.width &&
                                top + side_ + halo_ <= in_.height;
    if (clear_of_edges) {
      const u32* const first = &in_(left - halo_, top - halo_);
      load_greys([&](int x, int y) { return load_shared_quad(first + (y * in_.pitch + x)); });
    } else {
      load_greys([&](int x, int y) { return load_bordered(left - halo_ + x, top - halo_ + y); });
    }
    __syncthreads();
    sum_across();
    __syncthreads();

    const int2 corner = a_.transposes ? int2{top, left} : int2{left, top};
    if (clear_of_edges || (a_.border != Border::kShrink && a_.border != Border::kKeep)) {
      sum_down(corner, [&](u32 sum, int, int) { return mean_colour<1>(&sum, a_.by_area); });
    } else {
      sum_down(corner, [&](u32 sum, int x, int y) { return edge_pixel(sum, corner, x, y); });
    }
  }

 private:
  /// Neighbouring tiles read it too, so it stays in the cache.
  __device__ static Quad<u32> load_shared_quad(const u32* pixels) {
    const uint4 quad = __ldg(reinterpret_cast<const uint4*>(pixels));
    return {{quad.x, quad.y, quad.z, quad.w}};
  }

  [[nodiscard]] __device__ Quad<u32> load_bordered(int x, int y) const {
    y = border_index(y, in_.height, a_.border);
    if (y == kOutside) return {};
    if (x >= 0 && x + kQuad <= in_.width) return load_shared_quad(&in_(x, y));
    Quad<u32> quad;
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      const int column = border_index(x + i, in_.width, a_.border);
      quad[i] = column == kOutside ? 0 : __ldg(&in_(column, y));
    }
    return quad;
  }

  /// The grey bytes of four pixels, as a word.
  __device__ static u32 pack(u32 a, u32 b, u32 c, u32 d) {
    return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
  }

  template <class Load>
  __device__ void load_greys(Load load) const {
    constexpr int kPatches = 2;  // Of 4×4 pixels, in flight for each thread.
    constexpr int kPatchRows = kGreyBlurSpan / kQuad;
#pragma unroll 1
    for (int first = warp_ * kPatches; first < kPatchRows; first += kGreyBlurWarps * kPatches) {
      Quad<u32> rows[kQuad * kPatches];
#pragma unroll
      for (int i = 0; i < kQuad * kPatches; ++i) rows[i] = load(lane_ * kQuad, first * kQuad + i);
      a_.grey.apply(rows);
#pragma unroll
      for (int patch = 0; patch < kPatches; ++patch) {
        store_patch(&rows[patch * kQuad], first + patch);
      }
    }
  }

  __device__ void store_patch(const Quad<u32>* p, int patch_row) const {
    if (a_.transposes) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        greys_[(lane_ * kQuad + i) * kGreyRowWords + patch_row] =
            pack(p[0][i], p[1][i], p[2][i], p[3][i]);
      }
    } else {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        greys_[(patch_row * kQuad + i) * kGreyRowWords + lane_] =
            pack(p[i][0], p[i][1], p[i][2], p[i][3]);
      }
    }
  }

  /// Reads bytes four at a time, from any byte of a row on.
  class ByteReader {
   public:
    __device__ ByteReader(const u32* row, int first)
        : word_(row + first / 4), shift_(8 * (first % 4)), held_(*word_) {}
    __device__ u32 next() {
      const u32 low = held_;
      held_ = *++word_;
      return __funnelshift_r(low, held_, shift_);
    }

   private:
    const u32* word_;
    u32 shift_, held_;
  };

  [[nodiscard]] __device__ uint2* sums_row(int y) const {
    return sums_ + y * grey_sums_pitch(side_);
  }

  __device__ void sum_across() const {
    const int thread = warp_ * kWarpSize + lane_;
    const int y = thread % kGreyBlurSpan;
    const int quads = side_ / (2 * kQuad);
    const int first = thread / kGreyBlurSpan * quads;
    const u32* const row = greys_ + y * kGreyRowWords;
    const int start = halo_ + first * kQuad - a_.radius;

    u32 sum = 0;  // The window, less its last pixel.
    ByteReader head(row, start);
#pragma unroll 2
    for (int i = 0; i < a_.radius / 2; ++i) sum = __dp4a(head.next(), 0x01010101U, sum);
    if (a_.radius % 2 != 0) sum = __dp4a(head.next(), 0x0101U, sum);

    ByteReader trailing(row, start);
    ByteReader leading(row, start + 2 * a_.radius);
    uint2* const sums = sums_row(y) + first;
#pragma unroll 4
    for (int quad = 0; quad < quads; ++quad) {
      const u32 entering = leading.next();
      const u32 leaving = trailing.next();
      u32 window[kQuad];
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        window[i] = sum = add_byte<1>(sum, entering, i);
        sum = add_byte<-1>(sum, leaving, i);
      }
      sums[quad] = {__byte_perm(window[0], window[1], 0x5410),
                    __byte_perm(window[2], window[3], 0x5410)};
    }
  }

  template <int Sign>
  __device__ static void add_halves(u32 (&sums)[kQuad], uint2 halves) {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      sums[i] = add_half<Sign>(sums[i], i < 2 ? halves.x : halves.y, i % 2);
    }
  }

  /// `finish(sum, x, y)` gives the pixel at (x, y) of the tile.
  template <class Finish>
  __device__ void sum_down(int2 corner, Finish finish) const {
    const int x = lane_ * kQuad;
    if (x >= min(side_, out_.view.width - corner.x)) return;
    const int rows = side_ / kGreyBlurWarps;
    const int first = warp_ * rows;
    const int pitch = grey_sums_pitch(side_);
    const uint2* trailing = sums_row(halo_ + first - a_.radius) + lane_;
    const uint2* leading = trailing;

    u32 sums[kQuad] = {};
#pragma unroll 2
    for (int i = 0; i < a_.radius; ++i, leading += 2 * pitch) {
      const uint2 upper = leading[0];
      const uint2 lower = leading[pitch];
      add_halves<1>(sums, {upper.x + lower.x, upper.y + lower.y});
    }
    const int end = min(first + rows, out_.view.height - corner.y);
    const auto slide = [&](auto store) {
#pragma unroll 2
      for (int y = first; y < end; ++y, leading += pitch, trailing += pitch) {
        add_halves<1>(sums, *leading);
        Quad<u32> quad;
#pragma unroll
        for (int i = 0; i < kQuad; ++i) quad[i] = finish(sums[i], x + i, y);
        store(y, quad);
        add_halves<-1>(sums, *trailing);
      }
    };
    if (out_.surface != 0) {
      slide([&](int y, Quad<u32> quad) { out_.store(corner.x + x, corner.y + y, quad); });
    } else {
      u32* const column = &out_.view(corner.x + x, corner.y);
      slide([&](int y, Quad<u32> quad) { stream_quad(column + y * out_.view.pitch, quad); });
    }
  }

  /// The `shrink` and `keep` borders, in a tile near the picture's edge.
  [[nodiscard]] __device__ u32 edge_pixel(u32 sum, int2 corner, int x, int y) const {
    const int count = positions_inside(corner.x + x, a_.radius, out_.view.width) *
                      positions_inside(corner.y + y, a_.radius, out_.view.height);
    const int side = 2 * a_.radius + 1;
    if (a_.border == Border::kKeep && count != side * side) {
      return widen(reinterpret_cast<const u8*>(greys_ + (halo_ + y) * kGreyRowWords)[halo_ + x]);
    }
    return mean_colour<1>(&sum, SmallDivider(count, a_.rule));
  }

  View<const u32> in_;
  Output<u32> out_;
  GreyBlurArguments a_;
  int halo_, side_;
  u32* greys_;
  uint2* sums_;
  int lane_, warp_;
};

static __global__ void __launch_bounds__(kGreyBlurWarps* kWarpSize, 4)
    grey_blur_tuned(View<const u32> in, Output<u32> out, GreyBlurArguments arguments) {
  GreyBlurTile(in, out, arguments, shared_memory<u32>()).run();
}

}  // namespace gridlens

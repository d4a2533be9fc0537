#include "gpu/backends/cpu/runner.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cpu/float_blur.hpp"
#include "gpu/backends/cpu/rows.hpp"
#include "gpu/core/sampling.hpp"
#include "gpu/core/support/stopwatch.hpp"

namespace gridlens {
namespace {

/// One thread for each share. A small picture is not worth waking them all.
int share_count(i64 pixels) {
  constexpr i64 kPixelsPerThread = 1 << 15;
  return static_cast<int>(std::clamp<i64>(pixels / kPixelsPerThread, 1, cpu_threads()));
}

/// Calls work(share, first row, end row) in parallel. Shares begin at multiples of `grain`.
template <class Work>
void share_rows(int rows, int shares, int grain, const Work& work) {
  const int each = round_up(ceil_div(rows, shares), grain);
  if (each >= rows) {
    work(0, 0, rows);
    return;
  }
  // On a busy machine this thread takes the shares that no other has started, and never spins.
  tbb::parallel_for(
      0, ceil_div(rows, each),
      [&](int share) { work(share, share * each, std::min((share + 1) * each, rows)); },
      tbb::simple_partitioner());
}

struct RowKernel {
  void (*run)(const Pass&, const Share&);
  int grain = 1;
  std::size_t scratch_words = 0;
};

RowKernel general_kernel(const Pass& pass) {
  switch (pass.operation) {
    case Operation::kConvert: return {convert_rows};
    case Operation::kMoments: return {moment_rows};
    case Operation::kSample:
      return {
          sample_rows, 1,
          padded_bytes({pass.out.width, 1}, (sizeof(Taps) + (2 * sizeof(Colour))) / sizeof(i32))};
    // A sum's last bit depends on where its chunk begins, which must not be the threads' doing.
    case Operation::kBlur: return {float_blur_rows, kChunk, BlurRing(pass.radius).words()};
    case Operation::kPool: return {float_pool_rows};
    case Operation::kBc1: return {bc1_rows, kBc1Side};
    default: return {is_float(pass.in_format) ? float_point_rows : principal_grey_rows};
  }
}

RowKernel kernel_of(const Pass& pass) {
  if (pass.general()) return general_kernel(pass);
  if (pass.operation == Operation::kBlur) return {blur_rows, 1, scratch_words(pass)};
  if (pass.operation == Operation::kPool) return {pool_rows, 1, scratch_words(pass)};
  return pass.transposes ? RowKernel{transpose_rows, kCpuTile} : RowKernel{point_rows};
}

std::size_t host_bytes(Size size, Format format) {
  return padded_bytes(size, is_float(format) ? sizeof(Colour) : bytes_per_pixel(format));
}

/// With stores that go past the cache, which is faster than memcpy at these sizes.
void copy_rows(const void* from, void* to, Size size, Format format) {
  Pass copy;
  copy.in = copy.out = {static_cast<int>(host_bytes({size.width, 1}, format) / sizeof(Rgba)),
                        size.height};
  share_rows(size.height, share_count(copy.in.area()), 1,
             [&](int /*share*/, int first, int end) { point_rows(copy, {from, to, first, end}); });
}

void* destination(Image& image, Format format) {
  if (!is_float(format)) return image.view().data;
  image.deepen(Samples::kCodes);
  return image.floats().data;
}

}  // namespace

void copy_pixels(const Image& from, Image& to, Format format) {
  copy_rows(from.pixels(format), destination(to, format), from.size(), format);
}

void Runner::run_tuned(const Pass& pass, const PassMemory& memory) {
  const RowKernel kernel = kernel_of(pass);
  const auto shares =
      static_cast<std::size_t>(share_count(std::max(pass.in.area(), pass.out.area())));
  auto* const scratch =
      static_cast<i32*>(scratch_.reserve(shares * kernel.scratch_words * sizeof(i32)));
  moments_.assign(shares, {});
  share_rows(
      pass.out.height, static_cast<int>(shares), kernel.grain, [&](int share, int first, int end) {
        const auto own = static_cast<std::size_t>(share);
        kernel.run(pass, {memory.in, memory.out, first, end, scratch + (own * kernel.scratch_words),
                          &moments_[own], &axis_, static_cast<Bc1Block*>(memory.sums)});
      });
  if (pass.operation != Operation::kMoments) return;
  Moments whole{};
  for (const Moments& part : moments_) {
    std::ranges::transform(whole, part, whole.begin(), std::plus());
  }
  axis_ = principal_axis(whole);
}

std::optional<Report> Runner::run(const Plan& plan, const Image& source, Image& result,
                                  const std::stop_token& stop, const Teacher& teacher) {
  if (stop.stop_requested()) return std::nullopt;
  Report report;
  result.reshape(plan.result_size());
  const void* in = source.pixels(plan.source_format());
  std::size_t turn = 0;
  for (std::size_t i = 0; const Pass& pass : plan.passes()) {
    void* out = nullptr;
    if (&pass == &plan.passes().back()) {
      out = destination(result, pass.out_format);
    } else if (!pass.prepares()) {
      out = between_[turn++ % 2].reserve(host_bytes(pass.out, pass.out_format));
    }
    const PassMemory memory{in, out, sums_.reserve(pass.sums_bytes())};
    const Stopwatch watch;
    pass.kernel == Kernel::kTuned ? run_tuned(pass, memory) : teacher(pass, memory);
    if (stop.stop_requested()) return std::nullopt;
    report.total_ms += report.pass_ms[i++] = watch.milliseconds();
    if (pass.operation == Operation::kMoments) report.axis = axis_;
    last_input_ = in;
    if (!pass.prepares()) in = out;
  }
  return report;
}

Product Runner::produce(const Plan& plan, const Image& source, const Teacher& teacher) {
  Product product;
  Image& image = product.image;
  run(plan, source, image, {}, teacher);
  image.deepen(plan.result_samples());
  if (image.deep()) copy_rows(last_input_, image.floats().data, image.size(), Format::kFloat);
  if (plan.has(Operation::kBc1)) {
    const auto* const blocks = static_cast<const Bc1Block*>(sums_.data());
    product.blocks.assign(blocks, blocks + bc1_blocks(image.size()).area());
  }
  return product;
}

std::size_t Runner::memory_bytes() const {
  return between_[0].capacity() + between_[1].capacity() + sums_.capacity() + scratch_.capacity();
}

}  // namespace gridlens

#include "gpu/backends/cpu/runner.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "gpu/filters/common/cpu_kernel.hpp"

namespace gridlens {
namespace {

/// One thread for each share. A small picture is not worth waking them all.
int share_count(i64 pixels) {
  constexpr i64 kPixelsPerThread = 1 << 15;
  return static_cast<int>(std::clamp<i64>(pixels / kPixelsPerThread, 1, cpu_threads()));
}

/// Calls work(share, first row, end row) in parallel, and returns how often. Shares begin at
/// multiples of `grain`.
template <class Work>
int share_rows(int rows, int shares, int grain, const Work& work) {
  const int each = round_up(ceil_div(rows, shares), grain);
  if (each >= rows) {
    work(0, 0, rows);
    return 1;
  }
  // On a busy machine this thread takes the shares that no other has started, and never spins.
  tbb::parallel_for(
      0, ceil_div(rows, each),
      [&](int share) { work(share, share * each, std::min((share + 1) * each, rows)); },
      tbb::simple_partitioner());
  return ceil_div(rows, each);
}

CpuKernel kernel_of(const Pass& pass) {
#define GRIDLENS_FILTER(name) \
  if (pass.kernels == &filters::name::filter()) return filters::name::cpu_kernel(pass);
#include "tuned_filters.inc"
#undef GRIDLENS_FILTER
  return filters::common::cpu_kernel(pass);
}

std::size_t host_bytes(Size size, Format format) {
  return padded_bytes(size, is_float(format) ? sizeof(Colour) : bytes_per_pixel(format));
}

/// With stores that go past the cache, which is faster than memcpy at these sizes.
void copy_rows(const void* from, void* to, Size size, Format format) {
  Pass copy;
  copy.in = copy.out = {static_cast<int>(host_bytes({size.width, 1}, format) / sizeof(Rgba)),
                        size.height};
  share_rows(size.height, share_count(copy.in.area()), 1, [&](int /*share*/, int first, int end) {
    kernel_of(copy).run(copy, {{from, to}, first, end});
  });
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
  const CpuKernel kernel = kernel_of(pass);
  const auto shares =
      static_cast<std::size_t>(share_count(std::max(pass.in.area(), pass.out.area())));
  auto* const scratch =
      static_cast<i32*>(scratch_.reserve(shares * kernel.scratch_words * sizeof(i32)));
  const int used = share_rows(
      pass.out.height, static_cast<int>(shares), kernel.grain, [&](int share, int first, int end) {
        kernel.run(pass, {memory, first, end,
                          scratch + (static_cast<std::size_t>(share) * kernel.scratch_words)});
      });
  if (pass.measures) statistics_ = kernel.combine(pass, scratch, used, memory.sums);
}

std::optional<Report> Runner::run(const Plan& plan, const Image& source, Image& result,
                                  const std::stop_token& stop, const Teacher& teacher) {
  if (stop.stop_requested()) return std::nullopt;
  Report report;
  result.reshape(plan.result_size());
  const auto buffer = [&](Slot slot) -> HostBuffer& {
    return slots_.at(static_cast<std::size_t>(slot));
  };
  const auto input = [&](Slot slot) {
    return slot == kSourceSlot ? source.pixels(plan.source_format()) : buffer(slot).data();
  };
  for (const Pass& pass : plan.passes()) {
    void* out = nullptr;
    if (&pass == &plan.passes().back()) {
      out = destination(result, pass.out_format);
    } else if (!pass.prepares) {
      out = buffer(pass.out_slot).reserve(host_bytes(pass.out, pass.out_format));
    }
    const PassMemory memory{input(pass.in_slot), out, sums_.reserve(pass.sums_bytes), &statistics_,
                            input(pass.held_slot)};
    const Stopwatch watch;
    pass.teaching() ? teacher(pass, memory) : run_tuned(pass, memory);
    if (stop.stop_requested()) return std::nullopt;
    report.add(watch.milliseconds());
    if (pass.measures) report.statistics = statistics_;
    last_input_ = memory.in;
    if (after_pass_) after_pass_(report.pass_ms.size() - 1);
  }
  return report;
}

Product Runner::produce(const Plan& plan, const Image& source, const Teacher& teacher) {
  Product product;
  Image& image = product.image;
  run(plan, source, image, {}, teacher);
  if (const Samples samples = plan.result_samples(); samples != Samples::kBytes) {
    const Slot slot = plan.passes().back().in_slot;
    image.deepen(samples, slot == kSourceSlot
                              ? HostBuffer()
                              : std::move(slots_.at(static_cast<std::size_t>(slot))));
    if (slot == kSourceSlot) {
      copy_rows(last_input_, image.floats().data, image.size(), Format::kFloat);
    }
  }
  const auto* const blocks = static_cast<const Bc1Block*>(sums_.data());
  product.blocks.assign(blocks, blocks + (plan.block_bytes() / sizeof(Bc1Block)));
  return product;
}

Product Runner::consume(const Plan& plan, Image source) {
  const std::span<const Pass> passes = plan.passes();
  source.take(is_float(plan.source_format()) ? Format::kRgba : Format::kFloat);
  Runner runner;
  runner.after_pass_ = [&](std::size_t index) {
    const Pass& done = passes[index];
    const auto holds = [&](const Pass& later) {
      return later.arguments.holds<Region>() && later.held_slot == done.in_slot;
    };
    if (done.prepares || index + 1 == passes.size()) return;
    runner.sums_ = {};
    if (std::ranges::any_of(passes.subspan(index + 1), holds)) return;
    if (done.in_slot == kSourceSlot) {
      source = {};
    } else {
      runner.slots_.at(static_cast<std::size_t>(done.in_slot)) = {};
    }
  };
  return runner.produce(plan, source);
}

std::size_t Runner::memory_bytes() const {
  std::size_t bytes = sums_.capacity() + scratch_.capacity();
  for (const HostBuffer& slot : slots_) bytes += slot.capacity();
  return bytes;
}

}  // namespace gridlens

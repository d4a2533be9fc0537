#include <fmt/core.h>
#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <fstream>

#include "gpu/core/stopwatch.hpp"
#include "gpu/cpu/cpu.hpp"
#include "gpu/cpu/rows.hpp"

namespace gridlens {
namespace {

/// The largest cache that a core can use. sysconf would give the sum over a whole processor.
std::size_t cache_bytes() {
  std::size_t kibibytes = 1024;
  for (int index = 2; index < 5; ++index) {
    std::ifstream size(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index));
    if (std::size_t level = 0; size >> level) kibibytes = std::max(kibibytes, level);
  }
  return kibibytes << 10;
}

Device describe_cpu() {
  std::string_view vectors = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
  if (vectors.starts_with("AVX3")) vectors = "AVX-512";
  const int threads = cpu_threads();
  return {"cpu", fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", vectors),
          std::nullopt, cache_bytes()};
}

/// One thread for each share. A small picture is not worth waking them all.
int share_count(Size size) {
  constexpr i64 kPixelsPerThread = 1 << 15;
  return static_cast<int>(std::clamp<i64>(size.area() / kPixelsPerThread, 1, cpu_threads()));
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

/// With stores that go past the cache, which is faster than memcpy at these sizes.
void copy_pixels(const Image& from, Image& to) {
  Pass copy;
  copy.in = copy.out = from.size();
  share_rows(from.height(), share_count(from.size()), 1, [&](int /*share*/, int first, int end) {
    point_rows(copy, {from.view().data, to.view().data, first, end});
  });
}

void run_pass(const Pass& pass, const void* in, void* out, HostBuffer& room) {
  auto kernel = pass.transposes ? transpose_rows : point_rows;
  if (pass.operation == Operation::kBlur) kernel = blur_rows;
  if (pass.operation == Operation::kPool) kernel = pool_rows;
  const int shares = share_count(pass.in);
  const std::size_t words = scratch_words(pass);
  auto* const scratch =
      static_cast<i32*>(room.reserve(static_cast<std::size_t>(shares) * words * sizeof(i32)));
  share_rows(
      pass.out.height, shares, pass.transposes ? kCpuTile : 1, [&](int share, int first, int end) {
        kernel(pass, {in, out, first, end, scratch + (static_cast<std::size_t>(share) * words)});
      });
}

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] const Device& device() const override { return device_; }

  void load(std::shared_ptr<const Image> source) override {
    source_ = std::move(source);
    info_ = describe(*source_);
    result_ = {};
    between_ = {};
  }

  [[nodiscard]] Plan plan(const Settings& settings) const override {
    return plan_for_cpu(settings, info_);
  }

  std::optional<Report> run(const Plan& plan, const std::atomic<bool>& cancel) override {
    return run_into(plan, cancel, result_);
  }

  // A run is over too soon to be worth cancelling half-way.
  std::optional<Report> run_into(const Plan& plan, const std::atomic<bool>& cancel,
                                 Image& result) override {
    if (cancel) return std::nullopt;
    result.reshape(plan.result_size());
    return run_passes(plan, *source_, result);
  }

  const Image& result() override { return result_; }

  float time_copy() override {
    Image copy(info_.size);
    return median_of_a_few([&] {
      const Stopwatch watch;
      copy_pixels(*source_, copy);
      return watch.milliseconds();
    });
  }

  std::vector<float> measure(const std::optional<Plan>& plan) override {
    if (!plan) return measure_cpu_work(*source_, info_.size, copy_pixels);
    return measure_cpu_work(*source_, plan->result_size(),
                            [&](const Image& in, Image& out) { run_passes(*plan, in, out); });
  }

  [[nodiscard]] std::size_t memory_bytes() const override {
    return source_->capacity() + result_.capacity() + between_[0].capacity() +
           between_[1].capacity() + scratch_.capacity();
  }

 private:
  Report run_passes(const Plan& plan, const Image& source, Image& result) {
    Report report;
    const auto passes = plan.passes();
    const void* in = source.view().data;
    for (std::size_t i = 0; i < passes.size(); ++i) {
      const Pass& pass = passes[i];
      void* const out =
          i + 1 == passes.size()
              ? result.view().data
              : between_[i % 2].reserve(padded_bytes(pass.out, bytes_per_pixel(pass.out_format)));
      const Stopwatch watch;
      run_pass(pass, in, out, scratch_);
      report.pass_ms[i] = watch.milliseconds();
      report.total_ms += report.pass_ms[i];
      in = out;
    }
    return report;
  }

  Device device_ = describe_cpu();
  std::shared_ptr<const Image> source_;
  ImageInfo info_;
  Image result_;
  std::array<HostBuffer, 2> between_;
  HostBuffer scratch_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

void halve(Pyramid& pyramid, bool opaque) {
  HostBuffer scratch;
  for (int level = 0; level < Pyramid::kTop; ++level) {
    const Image& from = pyramid.level(level);
    Image& half = pyramid.halves.at(static_cast<std::size_t>(level));
    const Pass pass =
        plan_for_cpu({.pool = true, .cell = 2}, {from.size(), opaque}).passes().front();
    half.reshape(pass.out);
    run_pass(pass, from.view().data, half.view().data, scratch);
  }
}

int cpu_threads() { return tbb::this_task_arena::max_concurrency(); }

std::vector<float> measure_cpu_work(const Image& source, Size result,
                                    const std::function<void(const Image&, Image&)>& work) {
  std::vector<std::pair<Image, Image>> rotation(rotation_length(source.size(), cache_bytes()));
  std::size_t turn = 0;
  const auto time_one = [&] {
    auto& [in, out] = rotation[turn++ % rotation.size()];
    const Stopwatch watch;
    work(in, out);
    return watch.milliseconds();
  };
  for (auto& [in, out] : rotation) {
    in = source.clone();
    out.reshape(result);
    time_one();
  }
  std::vector<float> times(sample_count(time_one()));
  std::ranges::generate(times, time_one);
  return times;
}

}  // namespace gridlens

#include <fmt/core.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <fstream>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cpu/runner.hpp"
#include "gpu/core/support/stopwatch.hpp"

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
  if (std::getenv("GRIDLENS_NO_AVX512") != nullptr) hwy::DisableTargets(HWY_AVX3);
  std::string_view vectors = hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
  if (vectors.starts_with("AVX3")) vectors = "AVX-512";
  const int threads = cpu_threads();
  return {"cpu", fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", vectors),
          std::nullopt, cache_bytes()};
}

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] const Device& device() const override { return device_; }

  void load(std::shared_ptr<const Image> source) override {
    source_ = std::move(source);
    info_ = describe(*source_);
    result_ = {};
    runner_ = {};
  }

  [[nodiscard]] Plan plan(const Settings& settings) const override {
    return plan_for_cpu(settings, info_);
  }

  std::optional<Report> run(const Plan& plan, const std::stop_token& stop) override {
    return run_into(plan, stop, result_);
  }

  std::optional<Report> run_into(const Plan& plan, const std::stop_token& stop,
                                 Image& result) override {
    return runner_.run(plan, *source_, result, stop);
  }

  const Image& result() override { return result_; }
  Product produce(const Plan& plan) override { return runner_.produce(plan, *source_); }

  float time_copy(Format format) override { return time_host_copy(*source_, format); }

  std::vector<float> measure(const Plan& plan) override {
    return measure_cpu_work(*source_, plan.result_size(),
                            [&](const Image& in, Image& out) { runner_.run(plan, in, out); });
  }

  std::vector<float> measure_copy(Format format) override {
    return measure_cpu_work(*source_, info_.size,
                            [&](const Image& in, Image& out) { copy_pixels(in, out, format); });
  }

  [[nodiscard]] std::size_t memory_bytes() const override {
    return source_->capacity() + result_.capacity() + runner_.memory_bytes();
  }

 private:
  Device device_ = describe_cpu();
  std::shared_ptr<const Image> source_;
  ImageInfo info_;
  Image result_;
  Runner runner_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

float time_host_copy(const Image& source, Format format) {
  Image copy(source.size());
  return median_of_a_few([&] {
    const Stopwatch watch;
    copy_pixels(source, copy, format);
    return watch.milliseconds();
  });
}

int cpu_threads() { return tbb::this_task_arena::max_concurrency(); }

std::vector<float> measure_cpu_work(const Image& source, Size result,
                                    const std::function<void(const Image&, Image&)>& work) {
  std::vector<std::pair<Image, Image>> rotation(rotation_length(source.capacity(), cache_bytes()));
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

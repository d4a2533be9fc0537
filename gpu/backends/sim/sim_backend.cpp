#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cpu/runner.hpp"
#include "gpu/backends/sim/sim.hpp"

namespace gridlens {
namespace {

class SimBackend final : public Backend {
 public:
  [[nodiscard]] const Device& device() const override { return device_; }

  void load(std::shared_ptr<const Image> source) override {
    source_ = std::move(source);
    info_ = describe(*source_);
    result_ = {};
    runner_ = {};
  }

  [[nodiscard]] Plan plan(const Settings& settings) const override {
    if (is_float(settings.format(info_.samples))) return plan_for_cpu(settings, info_);
    return plan_for_gpu(settings.untuned(), info_, device_.model(), true);
  }

  std::optional<Report> run(const Plan& plan, const std::stop_token& stop) override {
    return run_into(plan, stop, result_);
  }

  std::optional<Report> run_into(const Plan& plan, const std::stop_token& stop,
                                 Image& result) override {
    return runner_.run(
        plan, *source_, result, stop,
        [&](const Pass& pass, const PassMemory& memory) { simulate_pass(pass, memory, stop); });
  }

  const Image& result() override { return result_; }

  Product produce(const Plan& plan) override {
    return runner_.produce(plan, *source_, [](const Pass& pass, const PassMemory& memory) {
      simulate_pass(pass, memory, {});
    });
  }

  float time_copy(Format format) override { return time_host_copy(*source_, format); }

  std::vector<float> measure(const Plan& plan) override {
    return repeated([&] { return run(plan, {}).value_or(Report{}).total_ms; });
  }

  std::vector<float> measure_copy(Format format) override {
    return repeated([&] { return time_copy(format); });
  }

  [[nodiscard]] std::size_t memory_bytes() const override {
    return source_->capacity() + result_.capacity() + runner_.memory_bytes();
  }

 private:
  /// It is too slow for the cache to matter, so nothing is rotated.
  static std::vector<float> repeated(const std::function<float()>& time_one) {
    std::vector<float> times(sample_count(time_one()));
    std::ranges::generate(times, time_one);
    return times;
  }

  Device device_{"sim", fmt::format("{} CPU threads", tbb::this_task_arena::max_concurrency()),
                 std::nullopt, 0};
  std::shared_ptr<const Image> source_;
  ImageInfo info_;
  Image result_;
  Runner runner_;
};

}  // namespace

std::unique_ptr<Backend> make_sim_backend() { return std::make_unique<SimBackend>(); }

}  // namespace gridlens

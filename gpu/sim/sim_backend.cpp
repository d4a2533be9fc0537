#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

#include "gpu/core/stopwatch.hpp"
#include "gpu/sim/sim.hpp"
#include "gpu/sim/threads.hpp"

namespace gridlens {
namespace {

void run_grid(const Pass& pass, const PassMemory& memory, const std::atomic<bool>& cancel) {
  const sim::ThreadFunction kernel = sim::bind_kernel(pass, memory);
  const Size grid = pass.launch.grid;
  tbb::parallel_for(0, grid.width * grid.height, [&](int block) {
    if (!cancel) sim::run_block(kernel, pass.launch, {block % grid.width, block / grid.width});
  });
}

class SimBackend final : public Backend {
 public:
  [[nodiscard]] const Device& device() const override { return device_; }

  void load(std::shared_ptr<const Image> source) override {
    source_ = std::move(source);
    info_ = describe(*source_);
    stages_ = {};
    sums_ = {};
  }

  [[nodiscard]] Plan plan(const Settings& settings) const override {
    return plan_for_gpu(settings.untuned(), info_, device_.model());
  }

  std::optional<Report> run(const Plan& plan, const std::atomic<bool>& cancel) override {
    Report report;
    const Image* in = source_.get();
    for (std::size_t i = 0; i < plan.passes().size(); ++i) {
      const Pass& pass = plan.passes()[i];
      Image& out = stages_[in == stages_.data() ? 1 : 0];
      out.reshape(pass.out);
      if (pass.prepares()) sums_.reserve(padded_bytes(pass.in, kRowSumBytes));
      const Stopwatch watch;
      run_grid(pass, {in->view().data, out.view().data, sums_.data()}, cancel);
      if (cancel) return std::nullopt;
      report.pass_ms[i] = watch.milliseconds();
      report.total_ms += report.pass_ms[i];
      if (!pass.prepares()) in = &out;
    }
    result_ = in;
    return report;
  }

  const Image& result() override { return *result_; }

  std::optional<Report> run_into(const Plan& plan, const std::atomic<bool>& cancel,
                                 Image& result) override {
    const std::optional<Report> report = run(plan, cancel);
    if (report) result = result_->clone();
    return report;
  }

  float time_copy() override {
    stages_[0].reshape(info_.size);
    return median_of_a_few([&] {
      const Stopwatch watch;
      std::memcpy(stages_[0].view().data, source_->view().data, padded_bytes(info_.size));
      return watch.milliseconds();
    });
  }

  // It is too slow for the cache to matter, so nothing is rotated.
  std::vector<float> measure(const std::optional<Plan>& plan) override {
    const auto time_one = [&] {
      return plan ? run(*plan, std::atomic<bool>{false}).value_or(Report{}).total_ms : time_copy();
    };
    std::vector<float> times(sample_count(time_one()));
    std::ranges::generate(times, time_one);
    return times;
  }

  [[nodiscard]] std::size_t memory_bytes() const override {
    return source_->capacity() + stages_[0].capacity() + stages_[1].capacity() + sums_.capacity();
  }

 private:
  Device device_{"sim", fmt::format("{} CPU threads", tbb::this_task_arena::max_concurrency()),
                 std::nullopt, 0};
  std::shared_ptr<const Image> source_;
  ImageInfo info_;
  std::array<Image, 2> stages_;
  HostBuffer sums_;
  const Image* result_ = nullptr;
};

}  // namespace

std::unique_ptr<Backend> make_sim_backend() { return std::make_unique<SimBackend>(); }

}  // namespace gridlens

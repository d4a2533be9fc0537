#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/container/static_vector.hpp>
#include <stop_token>
#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/core/plan.hpp"

namespace gridlens {

struct Device {
  std::string backend;  ///< "cuda", "cpu" or "sim".
  std::string name;
  std::optional<GpuModel> gpu;
  std::size_t cache_bytes = 0;  ///< Of the last level.

  /// Whether it runs the teaching kernels, so that a block's shape bears on its time.
  [[nodiscard]] bool teaches() const { return backend != "cpu"; }
  /// The GPU that launches are planned for, also where there is none.
  [[nodiscard]] GpuModel model() const { return gpu.value_or(kH100); }
  /// What its times are labelled with.
  [[nodiscard]] const char* kind() const {
    if (gpu) return "GPU";
    return teaches() ? "Simulator" : "CPU";
  }
};

/// The time that each pass of one run took: from CUDA events, or the CPU's steady clock.
struct Report {
  void add(float milliseconds) {
    pass_ms.push_back(milliseconds);
    total_ms += milliseconds;
  }

  boost::container::static_vector<float, Plan::kMaxPasses> pass_ms;
  float total_ms = 0;
  std::optional<Statistics> statistics;  ///< Of the last pass that measures.
};

/// All that a run has made.
struct Product {
  Image image;                   ///< With its floats, if the chain ends in them.
  std::vector<Bc1Block> blocks;  ///< Row by row, if it ends in BC1.
};

/// Runs plans on one picture. One thread at a time may use it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  virtual void load(std::shared_ptr<const Image> source) = 0;
  [[nodiscard]] virtual Plan plan(const Settings& settings) const = 0;

  /// Returns when the result is complete, or with nothing soon after a stop is requested.
  virtual std::optional<Report> run(const Plan& plan, const std::stop_token& stop) = 0;

  /// The last complete run's result, on the host. It is valid until the next call of any kind.
  virtual const Image& result() = 0;

  /// As `run`, with the result in an image that the caller keeps.
  virtual std::optional<Report> run_into(const Plan& plan, const std::stop_token& stop,
                                         Image& result) = 0;

  /// Runs a plan, and returns all that it has made.

  virtual Product produce(const Plan& plan) = 0;

  /// Milliseconds for a plain copy of the source's bytes or floats, timed as `run` times a pass:
  /// the median of a few. The last result is lost.
  virtual float time_copy(Format format) = 0;

  /// Milliseconds for each of many runs, over buffers that are rotated past the cache.
  virtual std::vector<float> measure(const Plan& plan) = 0;
  virtual std::vector<float> measure_copy(Format format) = 0;

  /// The memory held for the source, the result and what lies between.
  [[nodiscard]] virtual std::size_t memory_bytes() const = 0;

  /// Plans, runs and returns the result.
  const Image& filter(const Settings& settings) {
    run(plan(settings), {});
    return result();
  }
};

/// How many sets of buffers a benchmark takes turns with, so that the cache holds none of the one
/// in use. Tiny pictures reach the cap first, and their figures say so.
std::size_t rotation_length(std::size_t image_bytes, std::size_t cache_bytes);

/// How many runs a benchmark times, given what one takes: about half a second's worth.
std::size_t sample_count(float one_run_ms);

/// The median of up to nine times, or of as many as fit a twentieth of a second, after one to warm
/// up.
float median_of_a_few(const std::function<float()>& time_one);

}  // namespace gridlens

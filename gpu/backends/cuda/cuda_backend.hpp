#pragma once

#include <functional>

#include <stop_token>
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/cuda/handles.hpp"
#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/backends/cuda/source_texture.hpp"

namespace gridlens {

/// Throws a GpuError that says why there is none.
CudaDevice first_cuda_device();

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const CudaDevice& device);

  [[nodiscard]] const Device& device() const override { return device_; }
  void load(std::shared_ptr<const Image> source) override;
  [[nodiscard]] Plan plan(const Settings& settings) const override;
  std::optional<Report> run(const Plan& plan, const std::stop_token& stop) override;
  const Image& result() override;
  std::optional<Report> run_into(const Plan& plan, const std::stop_token& stop,
                                 Image& result) override;
  Product produce(const Plan& plan) override;
  float time_copy(Format format) override;
  std::vector<float> measure(const Plan& plan) override;
  std::vector<float> measure_copy(Format format) override;
  [[nodiscard]] std::size_t memory_bytes() const override;

  /// A picture on the device, and the memory in which it is filtered.
  struct Workspace {
    [[nodiscard]] const void* pixels(Format format) const {
      return is_float(format) ? floats.data() : source.data();
    }

    DeviceBuffer source;
    DeviceBuffer floats;  ///< Of a deep source.
    std::array<DeviceBuffer, kSlots> slots;
    DeviceBuffer sums;
    DeviceBuffer statistics;
    std::vector<SourceTexture> textures;  ///< By the pass.
    std::vector<PassMemory> memory;       ///< Of each pass of the plan that was last allotted.
  };

  /// Times any work as `measure` times a plan, for comparison with other libraries.
  [[nodiscard]] std::vector<float> measure_work(
      const std::function<void(Workspace&)>& enqueue) const;

  // For interop.
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] View<const Rgba> device_result() const;
  /// Queues a tuned plan whose last kernel writes `surface`; `wait` then gives its report.
  void start(const Plan& plan, cudaSurfaceObject_t surface);
  Report wait(const Plan& plan);

  /// Queues a plan up to one of its passes, whose blocks write stamps. False if it is cancelled.
  bool stamp(const Plan& plan, std::size_t index, BlockStamp* stamps, const std::stop_token& stop);

 private:
  /// Makes room for a plan, and returns where each pass reads and writes.
  std::span<const PassMemory> allot(const Plan& plan, Workspace& workspace,
                                    cudaSurfaceObject_t surface) const;
  [[nodiscard]] bool enqueue(const Pass& pass, const PassMemory& memory,
                             const std::stop_token& stop, BlockStamp* stamps = nullptr) const;
  bool enqueue_timed(const Plan& plan, cudaSurfaceObject_t surface, const std::stop_token& stop);
  void enqueue_copy(Workspace& workspace, Format format) const;
  void fill(Workspace& workspace, const void* bytes, const void* floats) const;
  void download(void* to, const void* from, std::size_t bytes) const;
  void download(Image& result) const;

  Device device_;
  GpuModel model_;
  Stream stream_;
  std::vector<Event> marks_;  ///< Before the first pass, and after each.
  ImageInfo info_;
  Workspace workspace_;
  Size result_size_;
  Image host_result_;
  i64 runs_ = 0;
  int faulty_run_;
};

}  // namespace gridlens

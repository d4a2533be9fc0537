#include "gpu/backends/cuda/cuda_backend.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "gpu/backends/cuda/axis_memory.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

/// GRIDLENS_CUDA_FAULT=N makes the Nth run fail for real, so that recovery can be tested.
int forced_fault() {
  const char* const run = std::getenv("GRIDLENS_CUDA_FAULT");
  return run != nullptr ? parse_integer(run, 1, 1'000'000) : 0;
}

}  // namespace

CudaBackend::CudaBackend(const CudaDevice& device)
    : device_{"cuda", device.name, device.model, static_cast<std::size_t>(device.model.l2_bytes)},
      model_(device.model),
      stream_(make_stream()),
      faulty_run_(forced_fault()) {
  std::ranges::generate(marks_, make_event);
}

void CudaBackend::load(std::shared_ptr<const Image> source) {
  workspace_ = {};
  host_result_ = {};
  info_ = describe(*source);
  fill(workspace_, source->view().data, source->floats().data);
}

void CudaBackend::fill(Workspace& workspace, const void* bytes, const void* floats) const {
  constexpr const char* kDoing = "uploading the picture";
  const auto copy = [&](DeviceBuffer& to, const void* from, std::size_t pixel_bytes) {
    const std::size_t length = padded_bytes(info_.size, pixel_bytes);
    check(cudaMemcpyAsync(to.reserve(length, stream()), from, length, cudaMemcpyDefault, stream()),
          kDoing);
  };
  copy(workspace.source, bytes, sizeof(Rgba));
  if (info_.samples != Samples::kBytes) copy(workspace.floats, floats, sizeof(Colour));
  check(cudaStreamSynchronize(stream()), kDoing);
}

Plan CudaBackend::plan(const Settings& settings) const {
  return plan_for_gpu(settings, info_, model_);
}

CudaBackend::Memory CudaBackend::allot(const Plan& plan, Workspace& workspace,
                                       cudaSurfaceObject_t surface) const {
  const auto passes = plan.passes();
  std::array<std::size_t, 2> bytes{};
  std::array<std::size_t, Plan::kMaxPasses> stage_of{};
  std::size_t stage = 0;
  for (std::size_t i = passes.size(); i-- > 0;) {
    const Pass& pass = passes[i];
    workspace.sums.reserve(pass.operation == Operation::kBandSums
                               ? padded_bytes(band_table_size(pass))
                               : pass.sums_bytes(),
                           stream());
    if (pass.operation == Operation::kMoments) workspace.axis.reserve(sizeof(AxisMemory), stream());
    if (pass.prepares()) continue;
    if (surface == 0 || i + 1 < passes.size()) {
      bytes[stage] =
          std::max(bytes[stage], padded_bytes(pass.out, bytes_per_pixel(pass.out_format)));
    }
    stage_of[i] = stage;
    stage = 1 - stage;
  }
  workspace.stages[0].reserve(bytes[0], stream());
  workspace.stages[1].reserve(bytes[1], stream());

  Memory memory;
  const void* in = workspace.pixels(plan.source_format());
  for (std::size_t i = 0; i < passes.size(); ++i) {
    memory[i] = {in, workspace.stages[stage_of[i]].data(), workspace.sums.data()};
    memory[i].axis = workspace.axis.data();
    if (passes[i].textured()) memory[i].texture = workspace.texture.on(in, passes[i], stream());
    if (!passes[i].prepares()) in = memory[i].out;
  }
  memory[passes.size() - 1].surface = surface;
  return memory;
}

void launch_whole(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  if (pass.kernel != Kernel::kTuned) {
    launch_teaching(pass, memory, stream);
  } else if (pass.general()) {
    launch_general(pass, memory, stream);
  } else if (pass.stage() == Stage::kBlur) {
    launch_tuned_blur(pass, memory, stream);
  } else {
    launch_tuned(pass, memory, stream);
  }
}

bool CudaBackend::enqueue(const Pass& pass, const PassMemory& memory, const std::stop_token& stop,
                          BlockStamp* stamps) const {
  const Launch& launch = pass.launch;
  for (int y = 0; y < launch.grid.height; y += launch.slice.height) {
    for (int x = 0; x < launch.grid.width; x += launch.slice.width) {
      // Waiting between slices lets the display have the GPU, and lets newer settings win.
      if (x + y > 0) check(cudaStreamSynchronize(stream()), "running the filters");
      if (stop.stop_requested()) return false;
      if (launch.slices() == 1 && stamps == nullptr) {
        launch_whole(pass, memory, stream());
      } else {
        const Size blocks{std::min(launch.slice.width, launch.grid.width - x),
                          std::min(launch.slice.height, launch.grid.height - y)};
        launch_slice(pass, memory, {{x, y}, blocks, stamps}, stream());
      }
      check(cudaGetLastError(), "launching a kernel");
    }
  }
  return true;
}

bool CudaBackend::stamp(const Plan& plan, std::size_t index, BlockStamp* stamps,
                        const std::stop_token& stop) {
  const Memory memory = allot(plan, workspace_, 0);
  for (std::size_t i = 0; i <= index; ++i) {
    if (!enqueue(plan.passes()[i], memory[i], stop, i == index ? stamps : nullptr)) return false;
  }
  return true;
}

bool CudaBackend::enqueue_timed(const Plan& plan, cudaSurfaceObject_t surface,
                                const std::stop_token& stop) {
  if (++runs_ == faulty_run_) launch_fault(stream());
  const Memory memory = allot(plan, workspace_, surface);
  record(marks_[0], stream());
  for (std::size_t i = 0; i < plan.passes().size(); ++i) {
    if (!enqueue(plan.passes()[i], memory[i], stop)) return false;
    record(marks_[i + 1], stream());
  }
  return true;
}

void CudaBackend::start(const Plan& plan, cudaSurfaceObject_t surface) {
  enqueue_timed(plan, surface, {});
}

Report CudaBackend::wait(const Plan& plan) {
  Report report;
  for (std::size_t i = 0; i < plan.passes().size(); ++i) {
    report.pass_ms[i] = milliseconds_between(marks_[i], marks_[i + 1]);
    report.total_ms += report.pass_ms[i];
  }
  if (plan.has(Operation::kMoments)) {
    download(&report.axis.emplace(), workspace_.axis.data(), sizeof(Axis));
  }
  return report;
}

std::optional<Report> CudaBackend::run(const Plan& plan, const std::stop_token& stop) {
  if (!enqueue_timed(plan, 0, stop)) return std::nullopt;
  result_size_ = plan.result_size();
  return wait(plan);
}

View<const Rgba> CudaBackend::device_result() const {
  return view_as<const Rgba>(workspace_.stages[0].data(), result_size_);
}

void CudaBackend::download(void* to, const void* from, std::size_t bytes) const {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()),
        "downloading the result");
  check(cudaStreamSynchronize(stream()), "downloading the result");
}

void CudaBackend::download(Image& result) const {
  result.reshape(result_size_);
  download(result.view().data, device_result().data, padded_bytes(result_size_));
}

const Image& CudaBackend::result() {
  download(host_result_);
  return host_result_;
}

std::optional<Report> CudaBackend::run_into(const Plan& plan, const std::stop_token& stop,
                                            Image& result) {
  const std::optional<Report> report = run(plan, stop);
  if (report) download(result);
  return report;
}

Product CudaBackend::produce(const Plan& plan) {
  Product product;
  Image& image = product.image;
  run_into(plan, {}, image);
  Pass last = plan.passes().back();
  if (last.operation == Operation::kBc1) {
    product.blocks.resize(last.sums_bytes() / sizeof(Bc1Block));
    download(product.blocks.data(), workspace_.sums.data(), last.sums_bytes());
  }
  image.deepen(plan.result_samples());
  if (!image.deep()) return product;

  const std::size_t bytes = padded_bytes(image.size(), sizeof(Colour));
  const void* floats = allot(plan, workspace_, 0)[plan.passes().size() - 1].in;
  if (last.in_format == Format::kHalf) {
    last.out_format = Format::kFloat;
    last.conversion = {};
    std::ignore = enqueue(last, {floats, workspace_.sums.reserve(bytes, stream())}, {});
    floats = workspace_.sums.data();
  }
  download(image.floats().data, floats, bytes);
  return product;
}

void CudaBackend::enqueue_copy(Workspace& workspace, Format format) const {
  // The pixels without the rows' padding, but a round number of bytes: an odd one copies slower.
  constexpr std::size_t kLine = padded_bytes({1, 1});
  const std::size_t bytes =
      ((static_cast<std::size_t>(info_.size.area()) * bytes_per_pixel(format)) + kLine - 1) /
      kLine * kLine;
  check(cudaMemcpyAsync(workspace.stages[0].reserve(bytes, stream()), workspace.pixels(format),
                        bytes, cudaMemcpyDeviceToDevice, stream()),
        "copying the picture");
}

float CudaBackend::time_copy(Format format) {
  return median_of_a_few([&] {
    record(marks_[0], stream());
    enqueue_copy(workspace_, format);
    record(marks_[1], stream());
    return milliseconds_between(marks_[0], marks_[1]);
  });
}

std::vector<float> CudaBackend::measure_copy(Format format) {
  return measure_work([&](Workspace& workspace) { enqueue_copy(workspace, format); });
}

std::vector<float> CudaBackend::measure(const Plan& plan) {
  return measure_work([&](Workspace& workspace) {
    const Memory memory = allot(plan, workspace, 0);
    for (std::size_t i = 0; i < plan.passes().size(); ++i) {
      std::ignore = enqueue(plan.passes()[i], memory[i], {});
    }
  });
}

std::vector<float> CudaBackend::measure_work(const std::function<void(Workspace&)>& enqueue) const {
  std::vector<Workspace> rotation(rotation_length(padded_bytes(info_.size), device_.cache_bytes));
  for (Workspace& workspace : rotation) {
    fill(workspace, workspace_.source.data(), workspace_.floats.data());
    enqueue(workspace);  // Allocates and warms up.
  }

  // Runs are queued back to back, so that the host's launch calls are not what is timed. The
  // first round lets the queue fill.
  const auto time_runs = [&](std::size_t count) {
    std::vector<Event> marks(count + 1);
    std::ranges::generate(marks, make_event);
    for (Workspace& workspace : rotation) enqueue(workspace);
    record(marks[0], stream());
    for (std::size_t i = 0; i < count; ++i) {
      enqueue(rotation[i % rotation.size()]);
      record(marks[i + 1], stream());
    }
    std::vector<float> times(count);
    check(cudaStreamSynchronize(stream()), "running the benchmark");
    for (std::size_t i = 0; i < count; ++i) times[i] = milliseconds_between(marks[i], marks[i + 1]);
    return times;
  };
  return time_runs(sample_count(time_runs(1).front()));
}

std::size_t CudaBackend::memory_bytes() const {
  return workspace_.source.capacity() + workspace_.floats.capacity() +
         workspace_.stages[0].capacity() + workspace_.stages[1].capacity() +
         workspace_.sums.capacity();
}

}  // namespace gridlens

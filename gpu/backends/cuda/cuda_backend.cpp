#include "gpu/backends/cuda/cuda_backend.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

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
  std::generate_n(std::back_inserter(marks_), 2, make_event);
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

std::span<const PassMemory> CudaBackend::allot(const Plan& plan, Workspace& workspace,
                                               cudaSurfaceObject_t surface) const {
  const auto passes = plan.passes();
  for (const Pass& pass : passes) {
    workspace.sums.reserve(pass.sums_bytes, stream());
    if (pass.measures) workspace.statistics.reserve(kStatisticsBytes, stream());
    if (pass.prepares || (surface != 0 && &pass == &passes.back())) continue;
    workspace.slots.at(static_cast<std::size_t>(pass.out_slot))
        .reserve(padded_bytes(pass.out, bytes_per_pixel(pass.out_format)), stream());
  }
  const auto buffer = [&](Slot slot) {
    return workspace.slots.at(static_cast<std::size_t>(slot)).data();
  };
  const auto input = [&](Slot slot) {
    return slot == kSourceSlot ? workspace.pixels(plan.source_format()) : buffer(slot);
  };
  workspace.textures.resize(std::max(workspace.textures.size(), passes.size()));
  workspace.memory.resize(passes.size());
  for (std::size_t i = 0; const Pass& pass : passes) {
    PassMemory& memory = workspace.memory[i];
    memory = {input(pass.in_slot), buffer(pass.out_slot), workspace.sums.data(),
              workspace.statistics.data(), input(pass.held_slot)};
    if (pass.textured) memory.texture = workspace.textures[i].on(memory.in, pass, stream());
    ++i;
  }
  workspace.memory.back().surface = surface;
  return workspace.memory;
}

bool CudaBackend::enqueue(const Pass& pass, const PassMemory& memory, const std::stop_token& stop,
                          BlockStamp* stamps) const {
  const Launch& launch = pass.launch;
  for (int y = 0; y < launch.grid.height; y += launch.slice.height) {
    for (int x = 0; x < launch.grid.width; x += launch.slice.width) {
      // Waiting between slices lets the display have the GPU, and lets newer settings win.
      if (x + y > 0) check(cudaStreamSynchronize(stream()), "running the filters");
      if (stop.stop_requested()) return false;
      const Size blocks{std::min(launch.slice.width, launch.grid.width - x),
                        std::min(launch.slice.height, launch.grid.height - y)};
      const bool whole = launch.slices() == 1 && stamps == nullptr;
      launch_blocks(
          whole ? call_of(pass, memory) : slice_call(pass, memory, {{x, y}, blocks, stamps}),
          blocks, launch, stream());
    }
  }
  return true;
}

bool CudaBackend::stamp(const Plan& plan, std::size_t index, BlockStamp* stamps,
                        const std::stop_token& stop) {
  const auto memory = allot(plan, workspace_, 0);
  for (std::size_t i = 0; i <= index; ++i) {
    if (!enqueue(plan.passes()[i], memory[i], stop, i == index ? stamps : nullptr)) return false;
  }
  return true;
}

bool CudaBackend::enqueue_timed(const Plan& plan, cudaSurfaceObject_t surface,
                                const std::stop_token& stop) {
  if (++runs_ == faulty_run_) launch_fault(stream());
  const auto memory = allot(plan, workspace_, surface);
  while (marks_.size() <= memory.size()) marks_.push_back(make_event());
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
    report.add(milliseconds_between(marks_[i], marks_[i + 1]));
  }
  if (std::ranges::any_of(plan.passes(), &Pass::measures)) {
    download(&report.statistics.emplace(), workspace_.statistics.data(), sizeof(Statistics));
  }
  return report;
}

std::optional<Report> CudaBackend::run(const Plan& plan, const std::stop_token& stop) {
  if (!enqueue_timed(plan, 0, stop)) return std::nullopt;
  result_size_ = plan.result_size();
  return wait(plan);
}

View<const Rgba> CudaBackend::device_result() const {
  return view_as<const Rgba>(workspace_.slots[0].data(), result_size_);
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
  if (const std::size_t bytes = plan.block_bytes(); bytes > 0) {
    product.blocks.resize(bytes / sizeof(Bc1Block));
    download(product.blocks.data(), workspace_.sums.data(), bytes);
  }
  image.deepen(plan.result_samples());
  if (!image.deep()) return product;

  const std::size_t bytes = padded_bytes(image.size(), sizeof(Colour));
  const void* floats = workspace_.memory.back().in;
  if (last.in_format == Format::kHalf) {
    last.out_format = Format::kFloat;
    last.arguments = Conversion{};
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
  check(cudaMemcpyAsync(workspace.slots[0].reserve(bytes, stream()), workspace.pixels(format),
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
    const auto memory = allot(plan, workspace, 0);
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
  std::size_t bytes =
      workspace_.source.capacity() + workspace_.floats.capacity() + workspace_.sums.capacity();
  for (const DeviceBuffer& slot : workspace_.slots) bytes += slot.capacity();
  return bytes;
}

}  // namespace gridlens

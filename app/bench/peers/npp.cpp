// NPP's fastest route to an RGBA result: one channel for a grey chain, and the better of its two
// box filters. Its grey result has the grey in the alpha channel too, which saves it a step.
#include <fmt/core.h>
#include <npp.h>

#include <numeric>
#include "app/backends.hpp"
#include "app/bench/peers/peers.hpp"
#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

/// Past this radius the plain box filter is many times slower than the advanced one.
constexpr int kMaxPlainRadius = 16;

void succeed(NppStatus status) {
  if (status < 0) throw Error(fmt::format("NPP failed with status {}", static_cast<int>(status)));
}

NppStreamContext context_for(cudaStream_t stream) {
  cudaDeviceProp p{};
  check(cudaGetDeviceProperties(&p, 0), "describing the GPU");
  NppStreamContext context{};
  context.hStream = stream;
  context.nMultiProcessorCount = p.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = p.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = p.maxThreadsPerBlock;
  context.nSharedMemPerBlock = p.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = p.major;
  context.nCudaDevAttrComputeCapabilityMinor = p.minor;
  check(cudaStreamGetFlags(stream, &context.nStreamFlags), "describing the stream");
  return context;
}

struct Plane {
  Npp8u* data;
  Size size;
  int channels;

  [[nodiscard]] int step() const { return round_up(size.width, kRowAlignment) * channels; }
  [[nodiscard]] NppiSize roi() const { return {size.width, size.height}; }
};

Plane plane_in(DeviceBuffer& buffer, Size size, int channels, cudaStream_t stream) {
  const auto bytes = padded_bytes(size, static_cast<std::size_t>(channels));
  return {static_cast<Npp8u*>(buffer.reserve(bytes, stream)), size, channels};
}

/// Times work that leaves its result in slot 0, and runs it once more on memory that is still there
/// afterwards.
PeerRun timed(const CudaBackend& cuda, const Image& source, Size result,
              const std::function<void(CudaBackend::Workspace&)>& work) {
  PeerRun run{cuda.measure_work(work), Image(result)};
  CudaBackend::Workspace workspace;
  const std::size_t bytes = padded_bytes(source.size());
  check(cudaMemcpyAsync(workspace.source.reserve(bytes, cuda.stream()), source.view().data, bytes,
                        cudaMemcpyHostToDevice, cuda.stream()),
        "uploading");
  work(workspace);
  check(cudaStreamSynchronize(cuda.stream()), "running NPP");
  check(cudaMemcpy(run.result.view().data, workspace.slots[0].data(), padded_bytes(result),
                   cudaMemcpyDeviceToHost),
        "downloading");
  return run;
}

class Route {
 public:
  Route(const PeerChain& chain, Size size, bool advanced, cudaStream_t stream)
      : chain_(chain), size_(size), advanced_(advanced), context_(context_for(stream)) {}

  void operator()(CudaBackend::Workspace& workspace) {
    const auto plane = [&](DeviceBuffer& buffer, Size size, int channels) {
      return plane_in(buffer, size, channels, context_.hStream);
    };
    Plane now = plane(workspace.source, size_, 4);
    result_ = plane(workspace.slots[0], chain_.result_size(size_), 4);
    if (chain_.pool) halve(now, result_);
    if (chain_.grey) now = grey(now, plane(between_[0], size_, 1));
    if (chain_.blur) {
      now = box(
          now, chain_.grey || chain_.transpose ? plane(between_[1], size_, now.channels) : result_);
    }
    if (chain_.transpose) {
      now = transpose(now, chain_.grey ? plane(between_[2], result_.size, 1) : result_);
    }
    if (chain_.grey) {
      succeed(nppiDup_8u_C1C4R_Ctx(now.data, now.step(), result_.data, result_.step(), now.roi(),
                                   context_));
    }
  }

 private:
  void halve(Plane in, Plane out) const {
    const NppiRect cells{0, 0, in.size.width / 2, in.size.height / 2};
    succeed(nppiResize_8u_C4R_Ctx(in.data, in.step(), in.roi(),
                                  {0, 0, 2 * cells.width, 2 * cells.height}, out.data, out.step(),
                                  out.roi(), cells, NPPI_INTER_SUPER, context_));
  }

  [[nodiscard]] Plane grey(Plane in, Plane out) const {
    succeed(nppiColorToGray_8u_AC4C1R_Ctx(in.data, in.step(), out.data, out.step(), in.roi(),
                                          chain_.weights.rgb.data(), context_));
    return out;
  }

  Plane box(Plane in, Plane out) {
    const NppiSize mask{(2 * chain_.radius) + 1, (2 * chain_.radius) + 1};
    const auto call = [&](auto filter, auto... scratch) {
      succeed(filter(in.data, in.step(), in.roi(), {0, 0}, out.data, out.step(), in.roi(), mask,
                     {chain_.radius, chain_.radius}, NPP_BORDER_REPLICATE, scratch..., context_));
    };
    if (!advanced_) {
      call(in.channels == 1 ? nppiFilterBoxBorder_8u_C1R_Ctx : nppiFilterBoxBorder_8u_C4R_Ctx);
      return out;
    }
    int bytes = 0;
    succeed(nppiFilterBoxBorderAdvancedGetDeviceBufferSize(in.roi(), in.channels, &bytes));
    call(in.channels == 1 ? nppiFilterBoxBorderAdvanced_8u_C1R_Ctx
                          : nppiFilterBoxBorderAdvanced_8u_C4R_Ctx,
         static_cast<Npp8u*>(scratch_.reserve(static_cast<std::size_t>(bytes), context_.hStream)));
    return out;
  }

  [[nodiscard]] Plane transpose(Plane in, Plane out) const {
    succeed((in.channels == 1 ? nppiTranspose_8u_C1R_Ctx : nppiTranspose_8u_C4R_Ctx)(
        in.data, in.step(), out.data, out.step(), in.roi(), context_));
    return out;
  }

  PeerChain chain_;
  Size size_;
  bool advanced_;
  NppStreamContext context_;
  std::array<DeviceBuffer, 3> between_;
  DeviceBuffer scratch_;
  Plane result_{};
};

/// Nothing unless the settings are one filter that NPP has, and takes less than a second for.
std::optional<PeerRun> run_stencil(const CudaBackend& cuda, const Image& source,
                                   const Settings& settings) {
  using namespace filters;
  const NppStreamContext context = context_for(cuda.stream());
  DeviceBuffer memory;
  const auto uploaded = [&](const std::vector<float>& weights) {
    const std::size_t bytes = weights.size() * sizeof(float);
    check(cudaMemcpyAsync(memory.reserve(bytes, cuda.stream()), weights.data(), bytes,
                          cudaMemcpyHostToDevice, cuda.stream()),
          "uploading");
    return static_cast<const Npp32f*>(memory.data());
  };
  const auto time = [&](auto filter, auto... arguments) {
    return timed(cuda, source, source.size(), [&](CudaBackend::Workspace& workspace) {
      const Plane in = plane_in(workspace.source, source.size(), 4, cuda.stream());
      const Plane out = plane_in(workspace.slots[0], source.size(), 4, cuda.stream());
      succeed(filter(in.data, in.step(), in.roi(), {0, 0}, out.data, out.step(), in.roi(),
                     arguments..., NPP_BORDER_REPLICATE, context));
    });
  };
  if (const auto* const step = lone_step<gaussian::Values>(settings, source);
      step != nullptr && step->sigma <= 16) {
    std::vector<float> weights;
    const int side = gaussian_side(step->sigma);
    for (int d = -side / 2; d <= side / 2; ++d) {
      weights.push_back(static_cast<float>(std::exp(-d * d / (2 * step->sigma * step->sigma))));
    }
    for (const float sum = std::reduce(weights.begin(), weights.end()); float& weight : weights) {
      weight /= sum;
    }
    return time(nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, side, uploaded(weights));
  }
  if (const auto* const step = lone_step<convolve::Values>(settings, source)) {
    std::vector<float> weights = packed_weights(*step->matrix);
    std::ranges::reverse(weights);  // NPP mirrors them.
    const auto [width, height] = step->matrix->size;
    return time(nppiFilterBorder32f_8u_C4R_Ctx, uploaded(weights), NppiSize{width, height},
                NppiPoint{width / 2, height / 2});
  }
  if (const auto* const step = lone_step<median::Values>(settings, source)) {
    const NppiSize mask{(2 * step->radius) + 1, (2 * step->radius) + 1};
    Npp32u bytes = 0;
    succeed(nppiFilterMedianBorderGetBufferSize_8u_C4R_Ctx({source.width(), source.height()}, mask,
                                                           &bytes, NPP_BORDER_REPLICATE, context));
    return time(nppiFilterMedianBorder_8u_C4R_Ctx, mask, NppiPoint{step->radius, step->radius},
                static_cast<Npp8u*>(memory.reserve(bytes + 1, cuda.stream())));
  }
  return std::nullopt;
}

std::optional<PeerRun> run(Backend& backend, const Image& source, const Settings& settings) {
  const auto& cuda = dynamic_cast<CudaBackend&>(backend);
  const std::optional<PeerChain> chain = byte_chain(settings, source);
  if (!chain) return run_stencil(cuda, source, settings);
  std::optional<PeerRun> best;
  for (const bool advanced : {false, true}) {
    if (advanced ? !chain->blur : chain->blur && chain->radius > kMaxPlainRadius) continue;
    Route route(*chain, source.size(), advanced, cuda.stream());
    PeerRun tried = timed(cuda, source, chain->result_size(source.size()), std::ref(route));
    if (!best || summarise(tried.milliseconds).median < summarise(best->milliseconds).median) {
      best = std::move(tried);
    }
  }
  return best;
}

const PeerRegistration kNpp({"NPP", "cuda", run});

}  // namespace
}  // namespace gridlens

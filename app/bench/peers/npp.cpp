// NPP's fastest route to an RGBA result: one channel for a grey chain, and the better of its two
// box filters. Its grey result has the grey in the alpha channel too, which saves it a step.
#include <fmt/core.h>
#include <npp.h>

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

class Route {
 public:
  Route(const PeerChain& chain, Size size, bool advanced, cudaStream_t stream)
      : chain_(chain), size_(size), advanced_(advanced), context_(context_for(stream)) {}

  void operator()(CudaBackend::Workspace& workspace) {
    const auto plane = [&](DeviceBuffer& buffer, Size size, int channels) {
      const auto bytes = padded_bytes(size, static_cast<std::size_t>(channels));
      return Plane{static_cast<Npp8u*>(buffer.reserve(bytes, context_.hStream)), size, channels};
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

  /// Runs once more, on memory that is still there afterwards.
  Image result(const Image& source) {
    CudaBackend::Workspace workspace;
    const std::size_t bytes = padded_bytes(size_);
    check(cudaMemcpyAsync(workspace.source.reserve(bytes, context_.hStream), source.view().data,
                          bytes, cudaMemcpyHostToDevice, context_.hStream),
          "uploading");
    (*this)(workspace);
    check(cudaStreamSynchronize(context_.hStream), "running NPP");
    Image image(result_.size);
    check(cudaMemcpy(image.view().data, result_.data, padded_bytes(result_.size),
                     cudaMemcpyDeviceToHost),
          "downloading");
    return image;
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

std::optional<PeerRun> run(Backend& backend, const Image& source, const Settings& settings) {
  const std::optional<PeerChain> chain = byte_chain(settings, source);
  if (!chain) return std::nullopt;
  const auto& cuda = dynamic_cast<CudaBackend&>(backend);
  std::optional<PeerRun> best;
  for (const bool advanced : {false, true}) {
    if (advanced ? !chain->blur : chain->blur && chain->radius > kMaxPlainRadius) continue;
    Route route(*chain, source.size(), advanced, cuda.stream());
    std::vector<float> times = cuda.measure_work(std::ref(route));
    if (best && summarise(best->milliseconds).median <= summarise(times).median) continue;
    best = PeerRun{std::move(times), route.result(source)};
  }
  return best;
}

const PeerRegistration kNpp({"NPP", "cuda", run});

}  // namespace
}  // namespace gridlens

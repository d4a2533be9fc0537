#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/kernels/general/bc1.cuh"
#include "gpu/kernels/general/blur.cuh"
#include "gpu/kernels/general/point.cuh"
#include "gpu/kernels/general/pool.cuh"
#include "gpu/kernels/general/principal_axis.cuh"
#include "gpu/kernels/general/sample.cuh"

namespace gridlens {
namespace {

class Launcher {
 public:
  Launcher(const Pass& pass, const PassMemory& memory, cudaStream_t stream)
      : pass_(pass), memory_(memory), stream_(stream) {}

  void operator()() const {
    if (pass_.operation == Operation::kConvert) {
      with_pixel_type(pass_.in_format, [&]<class From>(From) {
        with_pixel_type(pass_.out_format, [&]<class To>(To) {
          launch(convert<From, To>, in<From>(), out<To>(), pass_.conversion, pass_.rounding);
        });
      });
    } else if (pass_.operation == Operation::kSample) {
      with_pixel_type(pass_.in_format, [&]<class Pixel>(Pixel) { sampling<Pixel>(); });
    } else if (is_float(pass_.in_format)) {
      with_float_type(pass_.in_format, [&]<class Pixel>(Pixel) { floats<Pixel>(); });
    } else {
      bytes();
    }
  }

 private:
  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), std::type_identity_t<Parameters>... arguments) const {
    const Launch& shape = pass_.launch;
    kernel<<<to_dim3(shape.grid), to_dim3(shape.block), shape.shared_bytes, stream_>>>(
        arguments...);
  }

  template <class Pixel>
  View<const Pixel> in() const {
    return view_as<Pixel>(memory_.in, pass_.in);
  }
  template <class Pixel>
  Target<Pixel> out() const {
    return {view_as<Pixel>(memory_.out, pass_.out), memory_.surface};
  }
  AxisMemory* moments() const { return static_cast<AxisMemory*>(memory_.axis); }
  const Axis* axis() const { return static_cast<const Axis*>(memory_.axis); }

  void bytes() const {
    const Output<u32> quads{view_as<u32>(memory_.out, pass_.out), memory_.surface};
    if (pass_.operation == Operation::kBc1) {
      launch(encode_bc1, in<u32>(), quads, static_cast<Bc1Block*>(memory_.sums));
    } else if (pass_.operation == Operation::kMoments) {
      launch(byte_moments, in<u32>(), pass_.point.mask, moments());
    } else {
      launch(grey_on_axis, in<u32>(), quads, pass_.point.mask, pass_.rounding, axis());
    }
  }

  template <class Pixel>
  void sampling() const {
    const SampledAxis columns{pass_.in.width, pass_.out.width, pass_.shift[0], pass_.sampler,
                              pass_.border};
    const SampledAxis rows{pass_.in.height, pass_.out.height, pass_.shift[1], pass_.sampler,
                           pass_.border};
    if (pass_.textured()) {
      launch(sample_texture<Pixel>, memory_.texture, out<Pixel>(), columns, rows, pass_.rounding);
    } else {
      const std::array kernels{sample<Pixel, Sampler::kNearest>, sample<Pixel, Sampler::kLinear>,
                               sample<Pixel, Sampler::kHardware>};
      launch(kernels.at(static_cast<std::size_t>(pass_.sampler)), in<Pixel>(), out<Pixel>(),
             columns, rows, pass_.opaque, pass_.rounding);
    }
  }

  template <class Pixel, int Lines>
  void blur() const {
    const Size tile = pass_.launch.tile;
    const Windows windows{pass_.radius,
                          pass_.border,
                          {pass_.opaque, pass_.gain},
                          pass_.prepares() ? tile.width : tile.height};
    if (pass_.prepares()) {
      launch(sum_rows<Pixel, Lines>, in<Pixel>(), view_as<Colour>(memory_.sums, pass_.in), windows);
    } else {
      launch(blur_columns_of_sums<Pixel, Lines>, in<Pixel>(),
             view_as<const Colour>(memory_.sums, pass_.in), out<Pixel>().view, windows);
    }
  }

  template <class Pixel>
  void floats() const {
    switch (pass_.operation) {
      case Operation::kPoint:
        launch(point_floats<Pixel>, in<Pixel>(), out<Pixel>(), pass_.point, axis());
        break;
      case Operation::kMoments:
        launch(float_moments<Pixel>, in<Pixel>(), pass_.point.mask, moments());
        break;
      case Operation::kTranspose: launch(transpose_floats<Pixel>, in<Pixel>(), out<Pixel>()); break;
      case Operation::kPool:
        launch(pool_floats<Pixel>, in<Pixel>(), out<Pixel>(), {pass_.opaque, pass_.gain},
               pass_.cell);
        break;
      default:
        if (window_lines(pass_.radius) == 8) {
          blur<Pixel, 8>();
        } else {
          window_lines(pass_.radius) == 4 ? blur<Pixel, 4>() : blur<Pixel, 2>();
        }
    }
  }

  const Pass& pass_;
  const PassMemory& memory_;
  cudaStream_t stream_;
};

}  // namespace

void launch_general(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  Launcher(pass, memory, stream)();
}

}  // namespace gridlens

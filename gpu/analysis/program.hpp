// What is seen of a whole CUDA program as it runs in the simulator.
#pragma once

#include "gpu/analysis/trace.hpp"
#include "gpu/core/pixels/image.hpp"
#include "gpu/core/user_kernel/faults.hpp"
#include "gpu/core/user_kernel/footprint.hpp"
#include "gpu/core/user_kernel/signature.hpp"

namespace gridlens {

/// How a buffer is drawn.
struct BufferShape {
  int width = 0;     ///< In pixels; 0 for a vector, which is plotted.
  int channels = 1;  ///< 1, 3 or 4 samples to a pixel.
  bool operator==(const BufferShape&) const = default;
};

/// An array that a launch has used.
struct ProgramBuffer {
  /// Works out the shape and the blocks' places. `sizes` are the launch's whole numbers.
  void take_shape_from(const Footprint& footprint, Dim3 block, std::span<const i64> sizes);

  /// A struct's members count as samples: bytes, or else floats.
  [[nodiscard]] int sample_bytes() const;
  [[nodiscard]] i64 samples() const { return bytes / sample_bytes(); }
  /// Of `before` or `after`.
  [[nodiscard]] double sample(const std::string& contents, i64 index) const;
  /// The least and the greatest that are finite.
  [[nodiscard]] std::array<double, 2> range(const std::string& contents) const;
  /// Codes and floats from 0 to 1 are as they are; other values are stretched over their range.
  [[nodiscard]] Image picture(const std::string& contents, BufferShape as) const;

  std::string name;
  GridlensType type{};
  i64 bytes = 0;
  std::string before{},
      after{};  ///< Empty if they are not kept; `after` also if it is not written.
  BufferShape shape{};
  Size tile{};            ///< The pixels of one block, under a grid of rows and columns.
  i64 block_samples = 0;  ///< Those of one block, under a grid of one row.
};

struct ProgramLaunch {
  std::string kernel;
  std::string file;  ///< Of the kernel, whose lines the traffic has.
  Dim3 grid, block;
  int shared_bytes = 0;  ///< Dynamic, and of the arrays that it has used.
  Traffic traffic{};
  std::vector<ProgramBuffer> buffers{};
};

}  // namespace gridlens

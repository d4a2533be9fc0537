// What the benchmark measures, and how.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "gpu/core/backend.hpp"
#include "gpu/core/statistics.hpp"

namespace gridlens {

enum class Table : u8 { kStandard, kModes, kRadii };
inline constexpr std::array kTableNames{"standard", "modes", "radii"};

/// Another library's time for a chain, and what it made.
struct PeerRun {
  std::vector<float> milliseconds;
  Image result;
};

struct Peer {
  const char* name;
  const char* backend;  ///< The one that it competes with.
  /// Gives nothing for a chain that the library has no route for. `backend` holds `source`.
  std::optional<PeerRun> (*run)(Backend& backend, const Image& source, const Settings& settings);
};

struct NamedTime {
  std::string name;
  Summary time;
};

struct Measurement {
  Settings settings;
  ImageInfo image;
  Summary time;
  std::size_t samples = 0;
  float copy_ms = 0;
  bool cold = false;           ///< Whether the rotated buffers were enough to defeat the cache.
  double memory_multiple = 0;  ///< The back end's memory over the image's.
  std::vector<NamedTime> peers;
  std::vector<NamedTime> texture;  ///< From settings to a finished texture, by each path.

  [[nodiscard]] double copy_multiple() const { return time.median / copy_ms; }
  [[nodiscard]] double rate() const {
    return gigabytes_per_second(image.size, settings.result_size(image.size), time.median);
  }
};

/// The chains of a table.
std::vector<Settings> chains_of(Table table);

/// Times chains on one picture.
class Benchmark {
 public:
  Benchmark(Backend& backend, std::shared_ptr<const Image> source, std::span<const Peer> peers);

  /// Checks the result, then times it. Throws an Error if it is wrong.
  Measurement measure(const Settings& settings);

 private:
  void verify(const Settings& settings);
  void add_peers(Measurement& measurement);

  Backend* backend_;
  std::shared_ptr<const Image> source_;
  ImageInfo info_;
  std::span<const Peer> peers_;
  std::unique_ptr<Backend> cpu_;  ///< A second opinion on every pixel.
  float copy_ms_;
};

/// From settings to a finished texture by each display path that works here. Needs a display.
std::vector<NamedTime> measure_texture(Backend& backend, const Settings& settings);

/// The radii table as an SVG plot.
std::string plot_radii(std::span<const Measurement> rows, const Device& device);

}  // namespace gridlens

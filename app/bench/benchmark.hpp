// What the benchmark measures, and how.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "gpu/core/backend.hpp"
#include "gpu/core/support/statistics.hpp"

namespace gridlens {

enum class Table : u8 { kStandard, kModes, kRadii, kNumbers, kPhoto, kCliffs };
inline constexpr std::array kTableNames{"standard", "modes", "radii", "numbers", "photo", "cliffs"};

/// Rows of a table that differ in one number, and make one plot.
struct Series {
  const char* title;  ///< With what the number is.
  std::vector<double> numbers;
  std::string (*flags)(double);
  bool logarithmic = false;
};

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
  double psnr = 0;  ///< For BC1.
};

struct Measurement {
  Settings settings;
  ImageInfo image;
  Format format = Format::kRgba;  ///< Of the source that is read, and copied.
  double gigabytes = 0;
  double psnr = 0;  ///< For BC1.
  Summary time;
  std::size_t samples = 0;
  float copy_ms = 0;
  bool cold = false;           ///< Whether the rotated buffers were enough to defeat the cache.
  double memory_multiple = 0;  ///< The back end's memory over the image's.
  std::vector<NamedTime> peers;
  std::vector<NamedTime> texture;  ///< From settings to a finished texture, by each path.

  [[nodiscard]] double copy_multiple() const { return time.median / copy_ms; }
  [[nodiscard]] double rate() const { return 1000 * gigabytes / time.median; }
};

/// The chains of a table.
std::vector<Settings> chains_of(Table table);

/// None for a table that cannot be plotted.
std::vector<Series> series_of(Table table);

/// Whether every back end gives the reference's very bytes.
bool is_exact(const Settings& settings, Samples source);

/// Whether a chain is timed from floats to floats. With --linear, 8-bit pixels stay as they are,
/// and decoding and encoding are timed too.
bool times_floats(const Settings& settings);

/// Times chains on one picture.
class Benchmark {
 public:
  Benchmark(Backend& backend, std::shared_ptr<const Image> source, std::span<const Peer> peers);

  /// Checks the result, then times it. Throws an Error if it is wrong.
  Measurement measure(const Settings& settings);

 private:
  [[nodiscard]] bool matches_reference(const Settings& settings);
  [[nodiscard]] bool matches_cpu(const Settings& settings);
  /// Returns BC1's PSNR, or 0.
  double verify(Settings settings);
  void add_peers(Measurement& measurement);

  Backend* backend_;
  std::shared_ptr<const Image> source_;
  std::shared_ptr<const Image> corner_;  ///< So much of the source as the reference is quick on.
  ImageInfo info_;
  std::span<const Peer> peers_;
  std::unique_ptr<Backend> cpu_;  ///< A second opinion on every pixel.
  std::map<Format, float> copy_ms_;
};

/// From settings to a finished texture by each display path that works here. Needs a display.
std::vector<NamedTime> measure_texture(Backend& backend, const Settings& settings);

/// A table as an SVG picture, with a plot for each series.
std::string plot_series(std::span<const Series> all, std::span<const Measurement> rows,
                        const Device& device);

}  // namespace gridlens

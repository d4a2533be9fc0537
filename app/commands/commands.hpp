// One function for each command. Each returns the exit status, or throws an Error.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/backends.hpp"
#include "app/bench/benchmark.hpp"
#include "app/documents/choices.hpp"
#include "app/documents/scene.hpp"
#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "app/standard_error.hpp"
#include "gpu/analysis/exercises.hpp"
#include "gpu/core/parameters.hpp"

namespace gridlens {

inline constexpr Size k4K{3840, 2160};

/// What the commands that filter are told. Each has flags for the parts that it reads.
struct Job {
  std::vector<std::string> inputs;
  Settings settings;
  std::vector<Assignment> flags;  ///< Those that made the settings.
  BackendChoice backend = BackendChoice::kAuto;
  std::optional<Size> size;
  std::optional<int> layer;
  std::string pass;  ///< The name of the one to study; else the main one is.
  bool json = false;
  std::string source;  ///< The file of the user's own kernel, if it is to run.
  KernelFlags kernel;
  float time_limit = kUsualTimeLimit;
  const Exercise* exercise = nullptr;
  bool quiet = false;  ///< Whether a kernel's errors and warnings are kept from standard error.
};

struct ViewOptions {
  /// Whether the window only makes a file, and then closes.
  [[nodiscard]] bool unattended() const { return screenshot || figure; }

  std::optional<Size> window;
  std::optional<float> scale;
  std::optional<std::string> screenshot;
  std::optional<std::string> figure;
  std::optional<Size> figure_size;
  bool diagram = false;  ///< The figure is of the tab's diagram, and not of the picture.
  bool overwrite = false;
  DisplayPath display = DisplayPath::kInterop;
  std::optional<bool> every_frame;
  std::optional<Overlays> overlays;
  std::optional<Workspace> workspace;
  std::optional<Tab> tab;
  std::vector<std::string> scenes;
  std::optional<std::size_t> lesson;  ///< From 0.
  bool present = false;
  bool full_screen = false;
  std::optional<Comparison> comparison;
  std::string against;  ///< A file to compare with, in place of the original.
  std::optional<SortOrder> order;
  bool histogram = false;
  std::optional<ErrorUnit> errors;
  std::string result;  ///< A file for the Lab to check.
  int tolerance = kTolerance;
};

struct CheckOptions {
  std::vector<std::string> files;  ///< IN, unless the scene has it, and then what is to be marked.
  std::string answer;
  std::string scene;
  bool csv = false;
  int tolerance = kTolerance;
  std::optional<std::string> map;
  bool overwrite = false;
};

struct RunOptions {
  std::vector<std::string> files, arguments;
  std::vector<std::string> include_folders, definitions, library_folders, libraries;
  std::string standard = "c++17";
  std::optional<std::string> report;
  float time_limit = kUsualTimeLimit;
};

struct RenderOptions {
  std::string output;
  std::optional<std::string> ending;  ///< With its dot.
  std::optional<int> depth;
  std::optional<int> quality;
  std::optional<KeptMetadata> metadata;
  std::optional<Rgba> background;
  bool srgb = false;
  bool overwrite = false;
  /// Where set, their heat map is written in place of the result.
  std::optional<ErrorUnit> errors;
};

struct BenchOptions {
  bool alpha = false;
  Table table = Table::kStandard;
  bool texture = false;
  bool opening = false;
  std::optional<std::string> plot;
};

struct LaunchOptions {
  std::optional<std::string> gpu;
  std::optional<int> registers;
};

struct TraceOptions {
  WarpId warp;
  bool barriers = false;  ///< Whether its block's stages are listed too.
};

struct SweepOptions {
  bool csv = false;
  std::optional<std::string> output;
  std::optional<std::string> from;
};

int view(const Job& job, const ViewOptions& options);
int render(const Job& job, const RenderOptions& options);
int info(const std::optional<std::string>& file, bool json);
int bench(const Job& job, const BenchOptions& options, std::span<const Peer> peers);
int launch(const Job& job, const LaunchOptions& options);
int trace(const Job& job, const TraceOptions& options);
int sweep(const Job& job, const SweepOptions& options);
int record(const Job& job, const std::string& output);
int check(Job job, const CheckOptions& options);
int run(const RunOptions& options);
int starter(const Exercise& exercise);

/// What WorkerProcess starts. It is not for users.
[[noreturn]] void lab_worker(std::string_view argument);

int bench_source(const Job& job);
/// bench --open
int bench_opening(const Job& job);

/// One of the job's pictures, at its layer and its size.
Picture load_input(const Job& job, const std::string& name, Progress& progress);
Picture load_input(const Job& job);

/// The job's picture or, with none, random pixels.
std::shared_ptr<const Image> picture_for(const Job& job);

/// The job's settings with a teaching kernel. Throws a UsageError if none of its filters has one.
Settings studied_settings(const Job& job, Samples source = Samples::kBytes);

/// The whole program. The benchmark's own executable passes peers.
int run_command_line(int argc, char** argv, std::span<const Peer> peers = {});

}  // namespace gridlens

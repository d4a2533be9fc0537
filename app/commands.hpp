// One function for each command. Each returns the exit status, or throws an Error.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/backends.hpp"
#include "app/benchmark.hpp"
#include "ui/choices.hpp"

namespace gridlens {

/// What every command that filters is told.
struct Job {
  std::vector<std::string> inputs;
  Settings settings;
  bool names_filters = false;  ///< Whether any flag chose a filter or a kernel.
  BackendChoice backend = BackendChoice::kAuto;
};

struct ViewOptions {
  std::optional<Size> window;
  std::optional<float> scale;
  std::optional<std::string> screenshot;
  DisplayPath display = DisplayPath::kInterop;
  std::optional<bool> every_frame;
  bool timing_overlay = true;
  bool grid_overlay = true;
};

struct BenchOptions {
  std::optional<Size> size;
  bool alpha = false;
  Table table = Table::kStandard;
  bool texture = false;
  std::optional<std::string> plot;
  bool json = false;
};

int view(const Job& job, const ViewOptions& options);
int render(const Job& job, const std::string& output);
int info(const std::optional<std::string>& file, bool json);
int bench(const Job& job, const BenchOptions& options, std::span<const Peer> peers);

/// The whole program. The benchmark's own executable passes peers.
int run_command_line(int argc, char** argv, std::span<const Peer> peers = {});

/// Writes a message to standard error.
void tell(std::string_view message);

}  // namespace gridlens

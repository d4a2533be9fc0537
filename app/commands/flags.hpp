// Each command's flags. Parsing stores their values in the job and the options, or throws a
// UsageError.
#pragma once

#include <CLI/CLI.hpp>

#include "app/commands/commands.hpp"

namespace gridlens {

void add_render_flags(CLI::App& command, Job& job, RenderOptions& options);
void add_bench_flags(CLI::App& command, Job& job, BenchOptions& options);
void add_launch_flags(CLI::App& command, Job& job, LaunchOptions& options);
void add_trace_flags(CLI::App& command, Job& job, TraceOptions& options);
void add_sweep_flags(CLI::App& command, Job& job, SweepOptions& options);
void add_check_flags(CLI::App& command, Job& job, CheckOptions& options);
void add_info_flags(CLI::App& command, Job& job, std::optional<std::string>& file);
void add_record_flags(CLI::App& command, Job& job, std::string& output);
void add_run_flags(CLI::App& command, RunOptions& options);
void add_starter_flags(CLI::App& command, Job& job);
void add_window_flags(CLI::App& app, Job& job, ViewOptions& options);

}  // namespace gridlens

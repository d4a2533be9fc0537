// The commands, the choice among them, and the exit status.
#include <fmt/format.h>

#include <csignal>

#include "app/commands/flags.hpp"
#include "app/commands/help.hpp"
#include "app/commands/interrupts.hpp"
#include "app/io/decoding/readers.hpp"
#include "app/io/samples/samples.hpp"
#include "app/lab/channel.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

/// Whether a word that follows an option is meant as its value, though it may be a wrong one.
bool is_value(const std::string& word, const Filter& filter, const Option& option) {
  try {
    Step step = filter.step();
    option.parse(step, word);
    return true;
  } catch (const UsageError&) {
    std::error_code ignored;
    const bool flag = word.starts_with('-') && word.find_first_of("0123456789") != 1;
    return !flag && !is_sample(word) && !is_picture_ending(extension_of(word)) &&
           !std::filesystem::exists(word, ignored);
  }
}

/// Gives a flag such as --grey its usual value where it has none.
void fill_in_bare_values(std::vector<std::string>& words, const Filter& filter,
                         const Option& option) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    const std::string_view name = word->starts_with("--") ? std::string_view(*word).substr(2) : "";
    if (name != option.name && std::ranges::count(option.aliases, name) == 0) continue;
    if (word + 1 == words.end() || !is_value(word[1], filter, option)) {
      word = words.insert(word + 1, option.bare_value);
    }
  }
}

/// As CLI11 takes them: the last one first.
std::vector<std::string> words_of(std::span<char* const> arguments) {
  std::vector<std::string> words;
  for (const char* const word : arguments) words.push_back(without_uri(word));  // A file manager's.
  for (const Filter* const filter : all_filters()) {
    for (const Option& option : filter->options) {
      if (option.bare_value != nullptr) fill_in_bare_values(words, *filter, option);
    }
  }
  std::ranges::reverse(words);
  return words;
}

/// Removes "--" and what follows it, and returns the latter.
std::vector<std::string> take_after_dashes(std::span<char* const>& arguments) {
  const auto end = arguments.end();
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  arguments = {arguments.begin(), dashes};
  return {dashes == end ? end : dashes + 1, end};
}

/// What can be checked or settled only once all flags have been read.
void complete_job(const CLI::App& app, Job& job) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  if (&command != &app && !app.parse_order().empty()) {
    throw UsageError(
        fmt::format("'{}' must come first, before its files and flags", command.get_name()));
  }
  for (const Group& group : job.settings.steps.groups()) {
    if (const auto problem = group.region_problem()) throw UsageError("--region: " + *problem);
  }
  if (const CLI::Option* const block = command.get_option_no_throw("--block");
      block != nullptr && block->count() > 0) {
    job.kernel.block = job.settings.block;
  }
}

int parse_and_run(int argc, char** argv, std::span<const Peer> peers) {
  if (argc == 3 && std::string_view(argv[1]) == kWorkerCommand) {
    lab_worker(argv[2]);
  }
  catch_interrupts();
  CLI::App app("An image viewer with live GPU filters. With no command, it opens the window.",
               "gridlens");
  app.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
  app.require_subcommand(0, 1);
  Job job;

  RenderOptions render_options;
  CLI::App& render_command =
      *app.add_subcommand("render", "Filter files at full size, with no display");
  add_render_flags(render_command, job, render_options);

  std::optional<std::string> described;
  CLI::App& info_command =
      *app.add_subcommand("info", "Describe a file or, with none, the devices");
  add_info_flags(info_command, job, described);

  BenchOptions bench_options;
  CLI::App& bench_command =
      *app.add_subcommand("bench", "Time a chain of filters or, with none, a table of them");
  add_bench_flags(bench_command, job, bench_options);

  LaunchOptions launch_options;
  CLI::App& launch_command = *app.add_subcommand(
      "launch", "Count a launch's blocks, warps and threads, and its occupancy");
  add_launch_flags(launch_command, job, launch_options);

  TraceOptions trace_options;
  CLI::App& trace_command = *app.add_subcommand(
      "trace", "List the sectors and banks that one warp touches; needs no GPU");
  add_trace_flags(trace_command, job, trace_options);

  SweepOptions sweep_options;
  CLI::App& sweep_command =
      *app.add_subcommand("sweep", "Time a teaching kernel over block shapes");
  add_sweep_flags(sweep_command, job, sweep_options);

  std::string output;
  CLI::App& record_command =
      *app.add_subcommand("record", "Save where and when each block ran, for the viewer to replay");
  add_record_flags(record_command, job, output);

  CheckOptions check_options;
  CLI::App& check_command = *app.add_subcommand(
      "check", "Compare a result or a kernel with the right answer, and name its mistake");
  add_check_flags(check_command, job, check_options);

  RunOptions run_options;
  CLI::App& run_command = *app.add_subcommand(
      "run", "Build a whole CUDA program, and run it in the simulator; needs no GPU");
  add_run_flags(run_command, run_options);

  CLI::App& starter_command = *app.add_subcommand("starter", "Print an exercise's starting kernel");
  add_starter_flags(starter_command, job);

  ViewOptions view_options;
  add_window_flags(app, job, view_options);
  app.footer(kExamples);

  app.set_help_flag("--help-all", "Print this");
  bool asked_for_help = false;
  app.add_flag("-h,--help", asked_for_help, "Print the filters and the most used flags");

  std::span<char* const> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && std::string_view(arguments[0]) == run_command.get_name()) {
    run_options.arguments = take_after_dashes(arguments);
  }
  std::vector<std::string> words = words_of(arguments);
  try {
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const bool meant_render =
        app.get_subcommands().empty() && std::ranges::count(app.remaining(), "-o") > 0;
    throw UsageError(
        fmt::format("{} ({})", error.what(),
                    meant_render ? "to write a file: gridlens render IN -o OUT" : "see --help"));
  }
  if (asked_for_help) {
    fmt::print("{}", short_help());
    return 0;
  }
  complete_job(app, job);

  if (run_command.parsed()) return run(run_options);
  if (render_command.parsed()) return render(job, render_options);
  if (info_command.parsed()) return info(described, job.json);
  if (launch_command.parsed()) return launch(job, launch_options);
  if (trace_command.parsed()) return trace(job, trace_options);
  if (sweep_command.parsed()) return sweep(job, sweep_options);
  if (record_command.parsed()) return record(job, output);
  if (bench_command.parsed()) return bench(job, bench_options, peers);
  if (check_command.parsed()) return check(job, check_options);
  if (starter_command.parsed()) return starter(*job.exercise);
  return view(job, view_options);
}

}  // namespace

int run_command_line(int argc, char** argv, std::span<const Peer> peers) {
  reserve_standard_streams();
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit is then a failed save like any other.
  try {
    const int status = parse_and_run(argc, argv, peers);
    if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
    return status;
  } catch (const UsageError& error) {
    tell(error.what());
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    tell("there is not enough memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return kFailure;
}

}  // namespace gridlens

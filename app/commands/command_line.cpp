// The commands, the choice among them, and the exit status.
#include <fmt/format.h>

#include <csignal>

#include "app/commands/flags.hpp"
#include "app/commands/interrupts.hpp"
#include "app/lab/channel.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

constexpr const char* kExamples = R"(Examples:
  gridlens photo.jpg --grey bt709 --blur 5
  gridlens ~/Pictures --full-screen --overlays none
  gridlens sample:chart --blur 2 --block 32x8
  gridlens render photo.jpg -o small.png --pool 4
  gridlens render holiday/ -o grey/ --grey bt709 --format jpg
  gridlens render photo.jpg -o half.png --resize 960x540 --linear
  gridlens render photo.jpg -o out.jpg --blur 20 --region 200x100+40+30 --then --pool 2
  gridlens render photo.jpg -o texture.dds
  gridlens sample:gradient --blur 9 --precision f16 --errors ulps
  gridlens bench --blur 16 --size 3840x2160
  gridlens photo.jpg --lesson 1 --present
  gridlens launch --size 76x62 --block 16x16 --gpu t4
  gridlens trace --transpose --kernel tiled --block 32x32
  gridlens --exercise blur
  gridlens photo.jpg --source mine.cu --blur 3
  gridlens check in.bmp out.bmp --grey bt601

Samples: sample:balloons, sample:chart, sample:4k, sample:8k, sample:gradient,
  sample:specials, sample:checks, sample:orbit
Opens: JPEG, PNG, HEIC, AVIF, WebP, JPEG XL, JPEG 2000, GIF, TIFF, cameras' raw files, PSD,
  EXR, HDR, BMP, TGA, DDS, PNM, PFM; - is standard input
Saves: PNG, JPEG, WebP, AVIF, TIFF, BMP, TGA, PPM, PGM, PFM, HDR, EXR, DDS
In the window, ? lists the keys. Each command has a --help of its own.)";

int parse_and_run(int argc, char** argv, std::span<const Peer> peers) {
  if (argc == 3 && std::string_view(argv[1]) == kWorkerCommand) {
    lab_worker(static_cast<BackendChoice>(parse_choice(argv[2], kBackendNames)));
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

  WarpId warp;
  CLI::App& trace_command = *app.add_subcommand(
      "trace", "List the sectors and banks that one warp touches; needs no GPU");
  add_trace_flags(trace_command, job, warp);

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

  CLI::App& starter_command = *app.add_subcommand("starter", "Print an exercise's starting kernel");
  add_starter_flags(starter_command, job);

  ViewOptions view_options;
  add_window_flags(app, job, view_options);
  app.footer(kExamples);

  // CLI11 takes them last first. File managers give file: URIs.
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) words.push_back(without_uri(argv[i]));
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
  if (!app.get_subcommands().empty() && !app.parse_order().empty()) {
    throw UsageError(fmt::format("'{}' must come first, before its files and flags",
                                 app.get_subcommands().front()->get_name()));
  }
  for (const Group& group : job.settings.steps.groups()) {
    if (const auto problem = group.region_problem()) throw UsageError("--region: " + *problem);
  }

  if (render_command.parsed()) return render(job, render_options);
  if (info_command.parsed()) return info(described, job.json);
  if (launch_command.parsed()) return launch(job, launch_options);
  if (trace_command.parsed()) return trace(job, warp);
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

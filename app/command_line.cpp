#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "app/commands.hpp"
#include "app/io/saving.hpp"
#include "app/io/scenes.hpp"
#include "app/lab/channel.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/parse.hpp"
#include "ui/saved_formats.hpp"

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
Opens: PNG, JPEG, GIF, WebP, TIFF, HEIC, AVIF, JPEG XL, BMP, TGA, PNM, PFM, HDR, EXR
Saves: PNG, JPEG, WebP, TIFF, BMP, TGA, PPM, PGM, PFM, HDR, EXR, DDS
In the window, ? lists the keys. Each command has a --help of its own.)";

using Apply = std::function<void(const std::string&)>;

/// Adds an option whose value `apply` checks and stores. Its errors get the flag's name.
CLI::Option* add_value(CLI::App& command, const std::string& flags, const std::string& value_name,
                       const std::string& help, Apply apply) {
  CLI::callback_t named = [name = flags.substr(0, flags.find(',')),
                           apply = std::move(apply)](const CLI::results_t& values) {
    try {
      apply(values.back());
      return true;
    } catch (const Error& error) {
      throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
  };
  return command.add_option(flags, std::move(named), help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

template <class Enum>
Apply choose(Enum& choice, std::span<const char* const> names) {
  return [&choice, names](const std::string& text) {
    choice = static_cast<Enum>(parse_choice(text, names));
  };
}

/// CLI11 applies options in the order in which they are added, as parameters() wants.
void add_job(CLI::App& command, Job& job) {
  for (const Parameter& p : parameters()) {
    std::string flags = fmt::format("--{}", p.name);
    if (p.alias != nullptr) flags += fmt::format(",--{}", p.alias);
    const auto apply = [&job, &p](const std::string& text) {
      p.parse(job.settings, text);
      job.flags.push_back({&p, text});
    };
    CLI::Option* const option =
        p.value_name != nullptr ? add_value(command, flags, p.value_name, p.help, apply)
                                : command.add_flag_callback(flags, [apply] { apply({}); }, p.help);
    option->group(p.filters ? "Filters, in the order in which they run" : "How they run");
  }
  add_value(command, "--backend", "NAME",
            "auto (CUDA where it works, else the CPU), cuda, cpu, or sim (the teaching kernels' "
            "source on the CPU, slowly)",
            choose(job.backend, kBackendNames))
      ->group("How they run");
}

constexpr const char* kExerciseNames = "remove-red, grey, blur, transpose, tiled-transpose or pool";

/// It goes before add_job, so that flags win over an exercise.
void add_lab(CLI::App& command, Job& job) {
  const std::array added{
      add_value(command, "--source", "FILE.cu",
                "Run this kernel of your own in place of the filters, which then give its radius "
                "and the right answer",
                [&](const std::string& text) {
                  if (text.empty()) throw UsageError("it must name a file");
                  job.source = text;
                }),
      add_value(command, "--exercise", "NAME",
                fmt::format("Take the filters of an exercise: {}", kExerciseNames),
                [&](const std::string& text) {
                  job.exercise = &parse_exercise(text);
                  job.settings = job.exercise->settings();
                  job.flags = to_assignments(job.settings);
                }),
      add_value(command, "--time-limit", "SECONDS", "For one launch of your kernel (default 5)",
                [&](const std::string& text) {
                  job.time_limit = parse_decimal(text, kLeastTimeLimit, kMostTimeLimit);
                })};
  for (CLI::Option* const option : added) option->group("The lab");
}

CLI::Option* add_tolerance(CLI::App& command, int& tolerance) {
  return add_value(command, "--tolerance", "CODES",
                   "How far a value may be from the right one (default 1)",
                   [&](const std::string& text) { tolerance = parse_integer(text, 0, 255); });
}

CLI::Option* add_size(CLI::App& command, Job& job, const std::string& help) {
  return add_value(command, "--size", "WxH", help,
                   [&](const std::string& text) { job.size = parse_picture_size(text); });
}

void add_layer(CLI::App& command, Job& job) {
  add_value(command, "--layer", "NUMBER",
            "The frame of an animation or the page of a file, from 0; past the end, the last",
            [&](const std::string& text) { job.layer = parse_layer(text); });
}

Apply choose_unit(std::optional<ErrorUnit>& unit) {
  return [&](const std::string& text) {
    unit = static_cast<ErrorUnit>(parse_choice(text, kErrorUnitNames));
  };
}

void add_json(CLI::App& command, Job& job) { command.add_flag("--json", job.json, "Print JSON"); }

void add_picture(CLI::App& command, Job& job) {
  command.add_option("input", job.inputs, "A picture to use in place of random pixels")
      ->expected(1)
      ->type_name("FILE");
  add_layer(command, job);
}

/// A command that is about one pass with a teaching kernel.
CLI::App& add_study(CLI::App& app, Job& job, const char* name, const char* help,
                    bool takes_own = false) {
  CLI::App& command = *app.add_subcommand(name, help);
  if (takes_own) add_lab(command, job);
  add_size(command, job, "The picture's size (default 3840x2160, or a given picture's own)");
  add_value(command, "--pass", "NAME", "The pass to study, where there are several, as in grey",
            [&](const std::string& text) { job.pass = normalised(text); });
  add_job(command, job);
  command.footer("With no filter flag, it is the naive grey kernel that is studied.");
  return command;
}

Size window_size(const std::string& text) {
  const Size size = parse_size(text);
  if (size.width < kSmallestWindow.width || size.height < kSmallestWindow.height ||
      std::max(size.width, size.height) > 16384) {
    throw UsageError(fmt::format("'{}' is not from {}x{} to 16384x16384", text,
                                 kSmallestWindow.width, kSmallestWindow.height));
  }
  return size;
}

void add_view_options(CLI::App& app, ViewOptions& options) {
  const std::array added{
      add_value(app, "--window", "WxH", "The window's size in pixels",
                [&](const std::string& text) { options.window = window_size(text); }),
      add_value(app, "--scale", "FACTOR",
                "The size of text and controls, 0.5 to 4 (default: the monitor's)",
                [&](const std::string& text) {
                  options.scale = parse_decimal(text, kLeastScale, kMostScale);
                }),
      add_value(app, "--screenshot", "FILE", "Save the window once the result is on it, then exit",
                [&](const std::string& text) { options.screenshot = text; }),
      add_value(app, "--overlays", "NAMES", "timing, grid, both (timing,grid: the default) or none",
                [&](const std::string& text) { options.overlays = parse_overlays(text); }),
      add_value(app, "--compare", "HOW", "Show the original too: wipe, side-by-side or off",
                choose(options.comparison, kComparisonNames)),
      app.add_flag("--histogram", options.histogram, "Show the result's histogram"),
      add_value(app, "--errors", "UNIT",
                "Show the result's distance from float64, in codes or ulps",
                choose_unit(options.errors)),
      add_value(app, "--exposure", "STOPS",
                "Show it brighter or darker, from -20 to 20; this is never saved",
                [&](const std::string& text) {
                  options.exposure = parse_decimal(text, -kMaxExposure, kMaxExposure);
                }),
      app.add_flag("--full-screen", options.full_screen, "The picture alone, on the whole screen"),
      add_value(app, "--run", "WHEN", "every-frame (CUDA's default) or on-change (the CPU's)",
                [&](const std::string& text) {
                  options.every_frame =
                      parse_choice(text, std::array{"every-frame", "on-change"}) == 0;
                }),
      add_value(app, "--display", "PATH",
                "How CUDA's result reaches the screen: interop (the last kernel writes the "
                "texture), copy (into it, on the GPU) or host",
                choose(options.display, kDisplayNames)),
  };
  for (CLI::Option* const option : added) option->group("The window");
}

void add_classroom_options(CLI::App& app, Job& job, ViewOptions& options) {
  const std::array added{
      add_size(app, job, "Scale and cut the picture to this size"),
      add_value(app, "--tab", "NAME",
                "The inspector's tab: launch, warps, occupancy, memory, source, sweep, replay, "
                "compare, numbers or lab",
                [&](const std::string& text) {
                  options.tab = static_cast<ui::Tab>(parse_choice(text, ui::kTabNames));
                }),
      app.add_option("--scene", options.scenes,
                     "A scene file or a folder of them; repeat it to step through several")
          ->type_name("FILE")
          ->allow_extra_args(false),
      add_value(app, "--lesson", "NUMBER", "Start at this built-in lesson, from 1",
                [&](const std::string& text) {
                  const int count = static_cast<int>(builtin_lessons().size());
                  options.lesson = parse_integer(text, 1, count) - 1;
                })
          ->excludes("--scene"),
      app.add_flag("--present", options.present, "Full screen, with large text"),
  };
  for (CLI::Option* const option : added) option->group("The classroom");
}

void add_launch_options(CLI::App& command, LaunchOptions& options) {
  add_value(command, "--gpu", "NAME",
            "Also give the occupancy on t4, a100, rtx3060, rtx4090, h100, rtx5090, or device (the "
            "one in this computer)",
            [&](const std::string& text) {
              if (normalised(text) != "device") parse_gpu(text);
              options.gpu = text;
            });
  add_value(
      command, "--registers", "COUNT", "For each thread (default: the kernel's own)",
      [&](const std::string& text) { options.registers = parse_integer(text, 1, kMaxRegisters); });
  add_value(command, "--shared", "BYTES", "For each block (default: the kernel's own)",
            [&](const std::string& text) { options.shared = parse_integer(text, 0, 1 << 24); });
}

void add_trace_options(CLI::App& command, WarpId& warp) {
  add_value(command, "--block-index", "X,Y", "The warp's block (default 0,0)",
            [&](const std::string& text) { warp.block = parse_index(text); });
  add_value(command, "--warp", "NUMBER", "The warp within its block (default 0)",
            [&](const std::string& text) { warp.warp = parse_integer(text, 0, kWarpSize - 1); });
}

void add_sweep_options(CLI::App& command, SweepOptions& options) {
  command.add_flag("--csv", options.csv, "Print CSV");
  add_value(command, "--output,-o", "FILE", "Also save a .csv, or a .json that the viewer opens",
            [&](const std::string& text) { options.output = text; });
  add_value(command, "--from", "FILE", "Show a saved sweep, or builtin:NAME, and time nothing",
            [&](const std::string& text) { options.from = text; });
}

void add_render_options(CLI::App& command, Job& job, RenderOptions& options) {
  command.add_option("inputs", job.inputs, "Pictures, folders of them, or sample:NAME")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", options.output,
                  fmt::format("A folder, or a file: {}", fmt::join(kSavedEndings, ", ")))
      ->required()
      ->type_name("PATH");
  add_value(command, "--format", "ENDING",
            "What to write into a folder, such as jpg (default: each input's own, else png)",
            [&](const std::string& text) {
              const std::string typed = normalised(text);
              options.ending = typed.starts_with('.') ? typed : '.' + typed;
              if (!can_save_as('a' + *options.ending)) parse_choice(text, kSavedEndings);
            });
  add_size(command, job, "First scale and cut each picture to this size");
  add_layer(command, job);
  add_value(command, "--depth", "BITS",
            "Bits per channel of the result: 8, 16, or 32 for floats (default: the source's, or "
            "the nearest that the format has)",
            [&](const std::string& text) {
              options.depth = 8 << parse_choice(text, std::array{"8", "16", "32"});
            });
  add_value(command, "--errors", "UNIT",
            "Write a heat map of the result's distance from float64 in its place, and print the "
            "figures: in codes or ulps",
            choose_unit(options.errors));
}

void add_bench_options(CLI::App& command, BenchOptions& options) {
  command.add_flag("--alpha", options.alpha, "Give the random pixels random alpha");
  add_value(command, "--table", "NAME",
            "With no filter flags: standard, numbers (its rows for sampling, floats, pca and BC1), "
            "modes (every border and rounding) or radii (0 to 255)",
            choose(options.table, kTableNames));
  add_value(command, "--plot", "FILE.svg", "Also draw the radii table",
            [&](const std::string& text) { options.plot = text; });
  command.add_flag("--open", options.opening,
                   "Time opening the picture, until it is ready to draw; needs a display");
  command.add_flag("--texture", options.texture,
                   "Also time the way from settings to a finished OpenGL texture; needs a display");
}

void add_check_options(CLI::App& command, Job& job, CheckOptions& options) {
  add_value(command, "input", "IN", "The picture that was filtered",
            [&](const std::string& name) { job.inputs = {name}; })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->required();
  command
      .add_option("result", options.result,
                  "Any program's picture, or a kernel (.cu), which is also tried at awkward sizes")
      ->type_name("RESULT");
  add_tolerance(command, options.tolerance);
  add_value(command, "--map", "FILE", "Also save a picture of where they differ",
            [&](const std::string& text) { options.map = text; });
  add_size(command, job, "First scale and cut IN to this size");
  add_layer(command, job);
  add_json(command, job);
  add_lab(command, job);
  add_job(command, job);
  command.footer(
      "The filter flags say what the right answer is. Exit status: 0 right, 3 wrong, 1 if a file "
      "cannot be read or the kernel fails.");
}

int parse_and_run(int argc, char** argv, std::span<const Peer> peers) {
  if (argc == 3 && std::string_view(argv[1]) == kWorkerCommand) {
    lab_worker(static_cast<BackendChoice>(parse_choice(argv[2], kBackendNames)));
  }
  CLI::App app("An image viewer with live GPU filters. With no command, it opens the window.",
               "gridlens");
  app.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
  app.require_subcommand(0, 1);
  Job job;

  RenderOptions render_options;
  CLI::App& render_command =
      *app.add_subcommand("render", "Filter files at full size, with no display");
  add_render_options(render_command, job, render_options);
  add_lab(render_command, job);
  add_job(render_command, job);

  std::optional<std::string> described;
  CLI::App& info_command =
      *app.add_subcommand("info", "Describe a file or, with none, the devices");
  add_value(info_command, "file", "FILE", "A picture, or sample:NAME",
            [&](const std::string& name) { described = name; })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_json(info_command, job);

  BenchOptions bench_options;
  CLI::App& bench_command =
      *app.add_subcommand("bench", "Time a chain of filters or, with none, a table of them");
  add_picture(bench_command, job);
  add_size(bench_command, job, "Time random pixels of this size (default 3840x2160)");
  add_bench_options(bench_command, bench_options);
  add_json(bench_command, job);
  add_lab(bench_command, job);
  add_job(bench_command, job);

  LaunchOptions launch_options;
  CLI::App& launch_command = add_study(
      app, job, "launch", "Count a launch's blocks, warps and threads, and its occupancy");
  add_launch_options(launch_command, launch_options);
  add_json(launch_command, job);

  WarpId warp;
  CLI::App& trace_command = add_study(
      app, job, "trace", "List the sectors and banks that one warp touches; needs no GPU");
  add_trace_options(trace_command, warp);
  add_json(trace_command, job);

  SweepOptions sweep_options;
  CLI::App& sweep_command =
      add_study(app, job, "sweep", "Time a teaching kernel over block shapes", true);
  add_picture(sweep_command, job);
  add_sweep_options(sweep_command, sweep_options);
  add_json(sweep_command, job);

  std::string output;
  CLI::App& record_command =
      add_study(app, job, "record", "Save where and when each block ran, for the viewer to replay");
  add_picture(record_command, job);
  record_command.add_option("-o,--output", output, "The recording")
      ->required()
      ->type_name("FILE.json");

  CheckOptions check_options;
  CLI::App& check_command = *app.add_subcommand(
      "check", "Compare a result or a kernel with the right answer, and name its mistake");
  add_check_options(check_command, job, check_options);

  CLI::App& starter_command = *app.add_subcommand("starter", "Print an exercise's starting kernel");
  add_value(starter_command, "exercise", "NAME", kExerciseNames,
            [&](const std::string& text) { job.exercise = &parse_exercise(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->required();

  ViewOptions view_options;
  app.add_option("files", job.inputs,
                 "Pictures, folders of them or sample:NAME; scenes (.toml), recordings (.json) and "
                 "a kernel (.cu)")
      ->type_name("FILE");
  add_layer(app, job);
  add_lab(app, job);
  app.add_option("--result", view_options.result,
                 "Watch another program's picture, and check it in the Lab tab")
      ->type_name("FILE")
      ->excludes("--source")
      ->group("The lab");
  add_tolerance(app, view_options.tolerance)->group("The lab");
  add_job(app, job);
  add_view_options(app, view_options);
  add_classroom_options(app, job, view_options);
  app.footer(kExamples);

  try {
    app.parse(argc, argv);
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

void tell(std::string_view message) { fmt::print(stderr, "gridlens: {}\n", message); }

int run_command_line(int argc, char** argv, std::span<const Peer> peers) {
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

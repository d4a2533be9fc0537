#include "app/commands/flags.hpp"

#include <fmt/format.h>

#include <map>
#include "app/documents/scene_file.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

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

template <class Enum>
Apply choose(std::optional<Enum>& choice, std::span<const char* const> names) {
  return [&choice, names](const std::string& text) {
    choice = static_cast<Enum>(parse_choice(text, names));
  };
}

constexpr const char* kThen = "--then";
constexpr const char* kFiltersHeading = "Filters, in the order in which a group runs them";

/// The last value that an option has in each group; a flag for all groups is in the first.
std::map<std::size_t, std::string> values_by_group(const CLI::App& command, const Parameter& p) {
  const CLI::Option* const option = command.get_option(fmt::format("--{}", p.name));
  std::map<std::size_t, std::string> values;
  std::size_t group = 0;
  std::size_t count = 0;
  for (const CLI::Option* const given : command.parse_order()) {
    if (given == command.get_option(kThen) && p.scope == Parameter::Scope::kGroup) ++group;
    if (given == option) values[group] = option->results().at(count++);
  }
  return values;
}

/// CLI11 applies options in the order in which they are added, as parameters() wants.
void add_job(CLI::App& command, Job& job) {
  const auto count_groups = [](i64 thens) {
    if (std::cmp_less(thens, kMaxGroups)) return;
    throw UsageError(fmt::format("{}: there may be at most {} groups", kThen, kMaxGroups));
  };
  command
      .add_flag_function(
          kThen, count_groups,
          "Start another group of filters, which works on the result of the one before")
      ->group(kFiltersHeading);
  for (const Parameter& p : parameters()) {
    std::string flags = fmt::format("--{}", p.name);
    for (const char* const alias : p.aliases) flags += fmt::format(",--{}", alias);
    const auto apply = [&command, &job, &p] {
      for (const auto& [group, value] : values_by_group(command, p)) {
        job.flags.emplace_back(Assignment{&p, value, group}).apply(job.settings);
      }
    };
    CLI::Option* const option = p.value_name != nullptr
                                    ? add_value(command, flags, p.value_name, p.help,
                                                [apply](const std::string&) { apply(); })
                                    : command.add_flag_callback(flags, apply, p.help);
    option->group(p.scope == Parameter::Scope::kLaunch ? "How they run" : kFiltersHeading);
  }
  add_value(command, "--backend", "NAME",
            "auto (CUDA where it works and, for render, repays its start; else the CPU), cuda, "
            "cpu, or sim (the teaching kernels' "
            "source on the CPU, slowly)",
            choose(job.backend, kBackendNames))
      ->group("How they run");
}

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
      add_value(
          command, "--exercise", "NAME",
          fmt::format("Take the filters of an exercise: {}", fmt::join(exercise_names(), ", ")),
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
  for (const KernelFlag& flag : kernel_flags()) {
    add_value(command, fmt::format("--{}", flag.name), flag.value_name, flag.help,
              [&](const std::string& text) { flag.set(job.kernel, text); })
        ->group("Your kernel's launch");
  }
  command
      .add_flag("--unguarded", job.kernel.unguarded,
                "Let the GPU run what neither bounds checks nor the simulator can try first")
      ->group("Your kernel's launch");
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

void add_json(CLI::App& command, Job& job) { command.add_flag("--json", job.json, "Print JSON"); }

void add_picture(CLI::App& command, Job& job) {
  command.add_option("input", job.inputs, "A picture to use in place of random pixels")
      ->expected(1)
      ->type_name("FILE");
  add_layer(command, job);
}

/// For a command that is about one pass with a teaching kernel.
void add_study(CLI::App& command, Job& job) {
  add_size(command, job, "The picture's size (default 3840x2160, or a given picture's own)");
  add_value(command, "--pass", "NAME", "The pass to study, where there are several, as in grey",
            [&](const std::string& text) { job.pass = normalised(text); });
  add_job(command, job);
  command.footer("With no filter flag, it is the naive grey kernel that is studied.");
}

CLI::Option* add_overwrite(CLI::App& command, bool& overwrite, const char* what) {
  return command.add_flag("--overwrite", overwrite,
                          fmt::format("Let {} replace an input, or another program's file", what));
}

Rgba parse_background(const std::string& text) {
  const std::string typed = normalised(text);
  if (typed == "black") return {0, 0, 0, 255};
  if (typed == "white") return {255, 255, 255, 255};
  const std::string digits = typed.substr(typed.starts_with('#') ? 1 : 0);
  if (digits.size() != 6 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw UsageError(fmt::format("'{}' is not black, white or '#RRGGBB'", text));
  }
  const auto part = [&](std::size_t at) {
    return static_cast<u8>(std::stoi(digits.substr(at, 2), nullptr, 16));
  };
  return {part(0), part(2), part(4), 255};
}

void add_saving(CLI::App& command, RenderOptions& options) {
  const std::array added{
      add_value(
          command, "--format", "ENDING",
          "What to write into a folder or to -, such as jpg (default: each input's own, else png)",
          [&](const std::string& text) {
            const std::string typed = normalised(text);
            options.ending = typed.starts_with('.') ? typed : '.' + typed;
            if (!can_save_as('a' + *options.ending)) parse_choice(text, kSavedEndings);
          }),
      command.add_flag("--overwrite", options.overwrite,
                       "Replace the input, or files in the output folder"),
      add_value(command, "--quality", "1-100",
                "Of JPEG (default: a JPEG source's, else 95), WebP (lossless) and AVIF (80)",
                [&](const std::string& text) { options.quality = parse_integer(text, 1, 100); }),
      add_value(
          command, "--depth", "BITS",
          "Bits per channel of the result: 8, 16, or 32 for floats (default: the source's, or "
          "the nearest that the format has)",
          [&](const std::string& text) {
            options.depth = 8 << parse_choice(text, std::array{"8", "16", "32"});
          }),
      add_value(command, "--metadata", "WHICH",
                "all or none (default: all, but a copy leaves out the location)",
                [&](const std::string& text) {
                  options.metadata =
                      static_cast<KeptMetadata>(parse_choice(text, std::array{"all", "none"}));
                }),
      command.add_flag("--srgb", options.srgb,
                       "Convert the result to sRGB (default: keep the source's colour space)"),
      add_value(command, "--background", "COLOUR",
                "Under the picture, in a format with no alpha: white (default), black or '#RRGGBB'",
                [&](const std::string& text) { options.background = parse_background(text); })};
  for (CLI::Option* const option : added) option->group("Saving");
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
      add_value(app, "--workspace", "NAME", "adjust, inspect or lab (default: the last one)",
                choose(options.workspace, kWorkspaceNames)),
      add_value(app, "--sort", "ORDER",
                "Of a folder's pictures: name, or date (when taken, else when written)",
                choose(options.order, kSortNames)),
      add_value(app, "--overlays", "NAMES",
                "timing, grid, timing,grid or none (default: timing, and the grid with the "
                "inspector or a teaching kernel)",
                [&](const std::string& text) { options.overlays = parse_overlays(text); }),
      add_value(app, "--compare", "HOW", "Show the original too: wipe, side-by-side or off",
                choose(options.comparison, kComparisonNames)),
      app.add_option("--against", options.against,
                     "Compare with this picture in place of the original, and give the PSNR")
          ->type_name("FILE"),
      app.add_flag("--histogram", options.histogram, "Show the result's histogram"),
      add_value(app, "--errors", "UNIT",
                "Show the result's distance from float64, in codes or ulps",
                choose(options.errors, kErrorUnitNames)),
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

Size figure_size(const std::string& text) {
  const Size size = window_size(text);
  if (size.area() > kLargestFigure.area()) {
    throw UsageError(fmt::format("'{}' has more pixels than {}x{}", text, kLargestFigure.width,
                                 kLargestFigure.height));
  }
  return size;
}

void add_figure_options(CLI::App& app, ViewOptions& options) {
  const std::array added{
      add_value(app, "--screenshot", "FILE", "Save the window once the result is on it, then exit",
                [&](const std::string& text) { options.screenshot = text; }),
      add_value(app, "--figure", "FILE",
                "Save the picture with its overlays and legend, then exit; with the Replay tab, a "
                ".gif or .webp is animated",
                [&](const std::string& text) { options.figure = text; }),
      add_value(app, "--figure-size", "WxH",
                "The box that the figure is fitted into (default: --window, or 1920x1080)",
                [&](const std::string& text) { options.figure_size = figure_size(text); }),
      app.add_flag("--diagram", options.diagram, "Make the figure of the tab's diagram alone")
          ->needs("--figure"),
      add_overwrite(app, options.overwrite, "the screenshot or the figure")};
  for (CLI::Option* const option : added) option->group("Screenshots and figures");
}

void add_classroom_options(CLI::App& app, Job& job, ViewOptions& options) {
  const std::array added{
      add_size(app, job, "Scale and cut the picture to this size"),
      add_value(app, "--tab", "NAME",
                "The inspector's tab: launch, warps, occupancy, memory, source, sweep, replay, "
                "compare, numbers or lab",
                choose(options.tab, kTabNames)),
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

}  // namespace

void add_render_flags(CLI::App& command, Job& job, RenderOptions& options) {
  command
      .add_option("inputs", job.inputs,
                  "Pictures, folders of them, sample:NAME, or - for standard input")
      ->required()
      ->type_name("FILE");
  command
      .add_option("-o,--output", options.output,
                  fmt::format("A folder, - for standard output, or a file: {}",
                              fmt::join(kSavedEndings, ", ")))
      ->required()
      ->type_name("PATH");
  add_size(command, job, "First scale and cut each picture to this size");
  add_layer(command, job);
  add_value(command, "--errors", "UNIT",
            "Write a heat map of the result's distance from float64 in its place, and print the "
            "figures: in codes or ulps",
            choose(options.errors, kErrorUnitNames));
  add_saving(command, options);
  add_lab(command, job);
  add_job(command, job);
}

void add_bench_flags(CLI::App& command, Job& job, BenchOptions& options) {
  add_picture(command, job);
  add_size(command, job, "Time random pixels of this size (default 3840x2160)");
  command.add_flag("--alpha", options.alpha, "Give the random pixels random alpha");
  add_value(command, "--table", "NAME",
            "With no filter flags: standard, numbers (its rows for floats, pca and BC1), photo "
            "(the filters for photographs), modes (every border and rounding), radii (the blur's, "
            "0 to 255) or cliffs (every size of the others)",
            choose(options.table, kTableNames));
  add_value(command, "--plot", "FILE.svg", "Also draw the radii or the cliffs table",
            [&](const std::string& text) { options.plot = text; });
  command.add_flag("--open", options.opening,
                   "Time opening the picture, until it is ready to draw; needs a display");
  command.add_flag("--texture", options.texture,
                   "Also time the way from settings to a finished OpenGL texture; needs a display");
  add_json(command, job);
  add_lab(command, job);
  add_job(command, job);
}

void add_launch_flags(CLI::App& command, Job& job, LaunchOptions& options) {
  add_lab(command, job);
  add_study(command, job);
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
  command.get_option("--shared")
      ->description("For each block (default: the kernel's own); with --source, the dynamic part");
  add_json(command, job);
}

void add_trace_flags(CLI::App& command, Job& job, TraceOptions& options) {
  add_lab(command, job);
  add_picture(command, job);
  add_study(command, job);
  add_value(command, "--block-index", "X,Y", "The warp's block (default 0,0)",
            [&](const std::string& text) { options.warp.block = parse_index(text); });
  add_value(
      command, "--warp", "NUMBER", "The warp within its block (default 0)",
      [&](const std::string& text) { options.warp.warp = parse_integer(text, 0, kWarpSize - 1); });
  command.add_flag("--barriers", options.barriers,
                   "List the block's active threads and warps between its barriers");
  add_json(command, job);
}

void add_sweep_flags(CLI::App& command, Job& job, SweepOptions& options) {
  add_lab(command, job);
  add_study(command, job);
  add_picture(command, job);
  command.add_flag("--csv", options.csv, "Print CSV");
  add_value(command, "--output,-o", "FILE", "Also save a .csv, or a .json that the viewer opens",
            [&](const std::string& text) { options.output = text; });
  add_value(command, "--from", "FILE", "Show a saved sweep, or builtin:NAME, and time nothing",
            [&](const std::string& text) { options.from = text; });
  add_json(command, job);
}

void add_check_flags(CLI::App& command, Job& job, CheckOptions& options) {
  command
      .add_option("files", options.files,
                  "IN, the picture that was filtered; then any program's pictures, kernels (.cu), "
                  "which are also tried at awkward sizes, or folders of kernels")
      ->type_name("IN RESULT");
  command.add_option("--answer", options.answer, "Take the right picture from this kernel")
      ->type_name("FILE.cu");
  command
      .add_option("--scene", options.scene,
                  "Take the assignment from this scene: its picture, and its filters or its answer")
      ->type_name("FILE");
  command.add_flag("--csv", options.csv, "Print a table, with a row for each result");
  add_tolerance(command, options.tolerance);
  add_value(command, "--map", "FILE", "Also save a picture of where they differ",
            [&](const std::string& text) { options.map = text; });
  add_overwrite(command, options.overwrite, "the map");
  add_size(command, job, "First scale and cut IN to this size");
  add_layer(command, job);
  add_json(command, job);
  command.get_option("--csv")->excludes("--json");
  add_lab(command, job);
  add_job(command, job);
  command.footer(
      "The filter flags say what the right answer is. Exit status: 0 right, 3 wrong, 1 if a file "
      "cannot be read or the kernel fails. With several results: 0 if all are right, else 3.");
}

void add_info_flags(CLI::App& command, Job& job, std::optional<std::string>& file) {
  add_value(command, "file", "FILE", "A picture, or sample:NAME", [&](const std::string& name) {
    file = name;
  })->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_json(command, job);
}

void add_record_flags(CLI::App& command, Job& job, std::string& output) {
  add_study(command, job);
  add_picture(command, job);
  command.add_option("-o,--output", output, "The recording")->required()->type_name("FILE.json");
}

void add_run_flags(CLI::App& command, RunOptions& options) {
  const auto add_list = [&](const char* flag, std::vector<std::string>& values, const char* name,
                            const char* help) {
    command.add_option(flag, values, help)->type_name(name)->allow_extra_args(false);
  };
  command.add_option("files", options.files, "The program's .cu, .cpp and .c files")
      ->required()
      ->type_name("FILE");
  add_list("-I", options.include_folders, "DIR", "Look for headers there too");
  add_list("-D", options.definitions, "NAME[=VALUE]", "Define a macro");
  add_list("-L", options.library_folders, "DIR", "Look for libraries there too");
  add_list("-l", options.libraries, "LIB", "Link a library of the host's");
  add_value(command, "--std", "NAME", "c++11, c++14, c++17 (default) or c++20",
            [&](const std::string& text) {
              constexpr std::array kStandards{"c++11", "c++14", "c++17", "c++20"};
              // The simulator's own headers need C++17, which takes nearly all that the earlier
              // ones do.
              options.standard =
                  kStandards.at(std::max<std::size_t>(parse_choice(text, kStandards), 2));
            });
  add_value(command, "--report", "FILE.json",
            "Also save the launches, with their sectors and bank conflicts",
            [&](const std::string& text) { options.report = text; });
  add_value(command, "--time-limit", "SECONDS", "For one block of a launch (default 5)",
            [&](const std::string& text) {
              options.time_limit = parse_decimal(text, kLeastTimeLimit, kMostTimeLimit);
            });
  command.footer(
      "What follows -- goes to the program. Exit status: 1 after a compile error or a fault, and "
      "otherwise the program's own. It runs with your rights: this is no sandbox.");
}

void add_starter_flags(CLI::App& command, Job& job) {
  add_value(command, "exercise", "NAME", fmt::format("{}", fmt::join(exercise_names(), ", ")),
            [&](const std::string& text) { job.exercise = &parse_exercise(text); })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->required();
}

void add_window_flags(CLI::App& app, Job& job, ViewOptions& options) {
  app.add_option("files", job.inputs,
                 "Pictures, folders of them or sample:NAME; scenes (.toml), recordings (.json) and "
                 "a kernel or a whole program (.cu)")
      ->type_name("FILE");
  add_layer(app, job);
  add_lab(app, job);
  app.add_option("--result", options.result,
                 "Watch another program's picture, and check it in the Lab tab")
      ->type_name("FILE")
      ->excludes("--source")
      ->group("The lab");
  add_tolerance(app, options.tolerance)->group("The lab");
  add_job(app, job);
  add_view_options(app, options);
  add_figure_options(app, options);
  add_classroom_options(app, job, options);
}

}  // namespace gridlens

// gridlens run: a whole CUDA program in the simulator.
#include "app/commands/commands.hpp"
#include "app/documents/traffic_json.hpp"
#include "app/io/kernel_file.hpp"
#include "gpu/backends/sim/program/program.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

class RunReport {
 public:
  explicit RunReport(const RunOptions& options) : usual_file_(options.files.front()) {
    // The program may change its folder.
    if (options.report) path_ = fs::absolute(*options.report);
  }

  void add(const ProgramLaunch& launch) {
    if (path_.empty()) return;
    const auto sides = [](Dim3 shape) { return Json{shape.x, shape.y, shape.z}; };
    json_["launches"].push_back({{"kernel", launch.kernel},
                                 {"file", launch.file},
                                 {"grid", sides(launch.grid)},
                                 {"block", sides(launch.block)},
                                 {"shared_bytes", launch.shared_bytes},
                                 {"memory", to_json(launch.traffic)}});
  }

  void add(const Diagnostic& found) {
    write_to_stderr(found.located(usual_file_) + '\n');
    if (!found.error) json_["warnings"].push_back(found.located(usual_file_));
    if (!found.error || !json_["fault"].is_null()) return;
    json_["fault"] = name_of(found.fault.value_or(Fault::kCompile), kFaultNames);
    json_["file"] = found.file.empty() ? usual_file_ : found.file;
    json_["line"] = found.line > 0 ? Json(found.line) : Json();
    json_["message"] = found.text;
  }

  /// Returns the status to end with.
  int save(int status) {
    json_["status"] = status;
    try {
      if (!path_.empty()) save_text(path_, to_text(json_));
    } catch (const Error& error) {
      tell(error.what());
      return 1;
    }
    return status;
  }

 private:
  std::string usual_file_;
  fs::path path_;
  Json json_{{"launches", Json::array()}, {"warnings", Json::array()}, {"fault", nullptr},
             {"file", nullptr},           {"line", nullptr},           {"message", nullptr}};
};

}  // namespace

int run(const RunOptions& options) {
  if (options.report) require_extension(*options.report, {".json"});
  RunReport report(options);
  for (const std::string& file : options.files) {
    constexpr std::array kEndings{".cu", ".cpp", ".cc", ".cxx", ".c"};
    if (std::ranges::count(kEndings, extension_of(file)) == 0) {
      throw UsageError(fmt::format(
          "'{}' is no .cu, .cpp or .c file; the program's own arguments go after --", file));
    }
    try {
      load_kernel(file);
    } catch (const Error& error) {
      report.add({0, true, error.what(), Fault::kUnreadable, file});
      return report.save(1);
    }
  }
  const sim::Compiled compiled =
      sim::compile_program({options.files, options.include_folders, options.definitions,
                            options.library_folders, options.libraries, options.standard});
  for (const Diagnostic& found : compiled.diagnostics) report.add(found);
  if (compiled.library.empty()) return report.save(1);

  std::vector<std::string> arguments{"./" + fs::path(options.files.front()).stem().string()};
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  sim::run_program(compiled, {.arguments = arguments,
                              .seconds_per_block = options.time_limit,
                              .traces = options.report.has_value(),
                              .on_launch = [&](const ProgramLaunch& launch) { report.add(launch); },
                              .on_finding = [&](const Diagnostic& found) { report.add(found); },
                              .on_end = [&](int status) { std::_Exit(report.save(status)); }});
}

}  // namespace gridlens

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "app/commands.hpp"
#include "app/io/pictures.hpp"
#include "app/io/samples.hpp"
#include "gpu/core/error.hpp"
#include "gpu/cpu/cpu.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// In a folder, a result keeps its source's name, as PNG if that format cannot be written.
fs::path name_in_folder(const std::string& input) {
  fs::path name =
      is_sample(input) ? fs::path(input.substr(input.find(':') + 1)) : fs::path(input).filename();
  return can_save_as(name) ? name : name.replace_extension(".png");
}

/// One path for each input. All that can be known to be wrong is refused before any work.
std::vector<fs::path> output_paths(const std::vector<std::string>& inputs,
                                   const std::string& output) {
  std::error_code error;
  if (!output.ends_with('/') && !fs::is_directory(output, error)) {
    if (inputs.size() == 1) {
      require_save_format(output);
      return {output};
    }
    if (fs::path(output).has_extension() || fs::exists(output, error)) {
      throw UsageError(fmt::format(
          "several inputs need a folder, and '{}' is not one; end it with / to make one", output));
    }
  }

  const auto identity = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), error);
  };
  std::set<fs::path> taken;
  for (const std::string& input : inputs) taken.insert(identity(input));
  std::vector<fs::path> paths;
  for (const std::string& input : inputs) {
    paths.push_back(output / name_in_folder(input));
    if (!taken.insert(identity(paths.back())).second) {
      throw UsageError(fmt::format(
          "the result of '{}' would overwrite '{}', which is an input or another result", input,
          paths.back().string()));
    }
  }
  fs::create_directories(output, error);
  if (error) throw Error(fmt::format("cannot make the folder '{}': {}", output, error.message()));
  return paths;
}

const Image& filter(std::unique_ptr<Backend>& backend, const Picture& picture, const Job& job) {
  try {
    backend->load(picture.image);
    return backend->filter(job.settings);
  } catch (const GpuError& error) {
    if (job.backend != BackendChoice::kAuto) throw;
    tell(fmt::format("{}; going on with the CPU", error.what()));
    backend = make_cpu_backend();
    backend->load(picture.image);
    return backend->filter(job.settings);
  }
}

}  // namespace

int render(const Job& job, const std::string& output) {
  const std::vector<fs::path> paths = output_paths(job.inputs, output);
  std::unique_ptr<Backend> backend = choose_backend(job.backend).backend;
  int status = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    try {
      const std::string remark =
          save_image(filter(backend, load_picture(job.inputs[i]), job), paths[i]);
      if (!remark.empty()) tell(remark);
    } catch (const Error& error) {
      tell(error.what());
      status = 1;
    }
  }
  return status;
}

}  // namespace gridlens

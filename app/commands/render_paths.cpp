#include "app/commands/render_paths.hpp"

#include <unistd.h>

#include <map>
#include <set>

#include "app/io/pipes.hpp"
#include "app/io/samples/samples.hpp"
#include "app/io/saving/saving.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// In a folder, a result keeps its source's name, as PNG if that format cannot be written. Where a
/// new ending would make two names one, it is added to the old: a.gif gives a.gif.png.
std::vector<fs::path> names_in_folder(const std::vector<std::string>& inputs,
                                      const RenderOptions& options) {
  const auto own = [](const std::string& input) { return naming_path(input).filename(); };
  std::vector<fs::path> names;
  std::map<fs::path, int> uses;
  for (const std::string& input : inputs) {
    fs::path name = own(input);
    if (options.ending || !can_save_as(name, options.depth)) {
      name.replace_extension(options.ending.value_or(lossless_ending(options.depth.value_or(8))));
    }
    ++uses[names.emplace_back(name)];
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] > 1 && names[i] != own(inputs[i])) {
      names[i] = own(inputs[i]) += names[i].extension();
    }
  }
  return names;
}

void require_output(const fs::path& path, const RenderOptions& options) {
  require_save_format(path, options.depth);
  if (options.errors && extension_of(path) == ".dds") {
    throw UsageError(
        "--errors writes a heat map, which cannot be a .dds: use .png, and --bc1 for BC1's error");
  }
}

void require_stream(bool several, const RenderOptions& options) {
  if (several || options.errors) throw UsageError("-o - takes one picture, and no --errors");
  if (isatty(STDOUT_FILENO) != 0) {
    throw UsageError("standard output is a terminal: pipe it, or name a file");
  }
  if (options.ending) require_output('-' + *options.ending, options);
}

void require_file(const std::string& input, const RenderOptions& options) {
  if (options.ending) {
    throw UsageError("--format is for a folder or for -o -; a file's ending picks its format");
  }
  require_output(options.output, options);
  if (options.quality && !require_save_format(options.output).has(SavedFormat::kQuality)) {
    throw UsageError("--quality is for JPEG, WebP and AVIF");
  }
  if (!options.overwrite && is_same_file(input, options.output)) {
    throw Error(fmt::format("cannot save over '{}': it is the input; --overwrite replaces it",
                            options.output));
  }
}

/// With --overwrite a result may replace its own source, but never another input or result.
void require_room(const std::vector<std::string>& inputs, const std::vector<fs::path>& paths,
                  bool overwrite) {
  std::error_code ignored;
  std::vector<fs::path> existing;
  std::ranges::copy_if(paths, std::back_inserter(existing),
                       [&](const fs::path& path) { return fs::exists(path, ignored); });
  if (!overwrite && !existing.empty()) {
    throw Error(fmt::format(
        "cannot save over '{}'{}: nothing was done; --overwrite replaces files in a folder",
        existing.front().string(),
        existing.size() > 1 ? fmt::format(" and {} more", existing.size() - 1) : ""));
  }
  const auto identity = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), ignored);
  };
  std::multiset<fs::path> sources;
  for (const std::string& input : inputs) sources.insert(identity(input));
  std::set<fs::path> results;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const fs::path result = identity(paths[i]);
    if (!results.insert(result).second ||
        sources.count(result) > (result == identity(inputs[i]) ? 1U : 0U)) {
      throw UsageError(
          fmt::format("the result of '{}' would overwrite '{}', which is another input or result",
                      inputs[i], paths[i].string()));
    }
  }
}

}  // namespace

std::vector<fs::path> output_paths(const std::vector<std::string>& inputs, bool several,
                                   const RenderOptions& options) {
  const std::string& output = options.output;
  if (output == kStandardStream) {
    require_stream(several, options);
    return {output};
  }
  std::error_code error;
  if (!output.ends_with('/') && !fs::is_directory(output, error)) {
    if (!several) {
      require_file(inputs.front(), options);
      return {output};
    }
    if (fs::path(output).has_extension() || fs::exists(output, error)) {
      throw UsageError(fmt::format(
          "several inputs need a folder, and '{}' is not one; end it with / to make one", output));
    }
  }
  std::vector<fs::path> paths = names_in_folder(inputs, options);
  for (fs::path& path : paths) require_output(path = output / path, options);
  require_room(inputs, paths, options.overwrite);
  fs::create_directories(output, error);
  if (error) throw Error(fmt::format("cannot make the folder '{}': {}", output, error.message()));
  return paths;
}

}  // namespace gridlens

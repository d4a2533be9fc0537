#include "app/io/folders.hpp"

#include <algorithm>
#include <map>

#include "app/io/pictures.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using Sorted = std::map<std::string, std::string>;

void add(Sorted& sorted, const fs::path& path) {
  sorted[natural_key(path.filename().native())] = path;
}

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

bool is_picture(const fs::directory_entry& entry) {
  std::error_code ignored;
  return entry.is_regular_file(ignored) && looks_like_picture(entry);
}

bool is_listed(const fs::directory_entry& entry) { return !is_hidden(entry) && is_picture(entry); }

Sorted list(const fs::path& folder, std::error_code& error,
            bool (*wanted)(const fs::directory_entry&) = is_listed) {
  Sorted sorted;
  for (fs::directory_iterator next(folder, error); next != fs::directory_iterator();
       next.increment(error)) {
    if (wanted(*next)) add(sorted, *next);
  }
  return sorted;
}

std::vector<std::string> paths_of(const Sorted& sorted) {
  std::vector<std::string> paths(sorted.size());
  std::ranges::transform(sorted, paths.begin(), &Sorted::value_type::second);
  return paths;
}

}  // namespace

std::vector<std::string> pictures_in(const fs::path& folder) {
  std::error_code error;
  const Sorted sorted = list(folder, error);
  if (error) throw Error(fmt::format("cannot read '{}': {}", folder.string(), error.message()));
  return paths_of(sorted);
}

std::vector<std::string> passed_over_in(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::string> names =
      paths_of(list(folder, ignored, [](const fs::directory_entry& entry) {
        return is_hidden(entry) == is_picture(entry);
      }));
  for (std::string& name : names) {
    name = fs::path(name).filename().string() + (fs::is_directory(name, ignored) ? "/" : "");
  }
  return names;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::vector<std::string> pictures_beside(const std::string& file) {
  std::error_code ignored;
  Sorted sorted = list(folder_of(file), ignored);
  add(sorted, file);
  return paths_of(sorted);
}

std::vector<std::string> with_folders_opened(const std::vector<std::string>& names) {
  std::vector<std::string> pictures;
  for (const std::string& name : names) {
    std::error_code ignored;
    const std::vector found =
        fs::is_directory(name, ignored) ? pictures_in(name) : std::vector{name};
    pictures.insert(pictures.end(), found.begin(), found.end());
  }
  return pictures;
}

}  // namespace gridlens

// Which folder may know which; docs/development.md has the map.
#include <gmock/gmock.h>
#include <filesystem>
#include <fstream>

#include "gpu/core/filter.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// The project's headers that the files under a folder include, each as "FILE includes HEADER".
std::vector<std::string> includes_in(const std::string& folder) {
  std::vector<std::string> found;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(GRIDLENS_SOURCE) / folder)) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with("#include \"")) continue;
      found.push_back(entry.path().lexically_relative(GRIDLENS_SOURCE).string() + " includes " +
                      line.substr(10));
    }
  }
  return found;
}

void expect_none(const std::string& folder, const char* pattern) {
  const std::vector<std::string> includes = includes_in(folder);
  ASSERT_FALSE(includes.empty()) << folder;
  for (const std::string& include : includes) {
    EXPECT_THAT(include, testing::Not(testing::ContainsRegex(pattern)));
  }
}

TEST(Layers, IncludeOnlyWhatLiesBelowThem) {
  expect_none("gpu", "includes (app|ui)/");
  expect_none("gpu/core", "includes gpu/(analysis|backends|filters)/");
  expect_none("gpu/analysis", "includes gpu/(backends|filters)/");
  expect_none("gpu/filters", "includes gpu/(analysis|backends)/");
  expect_none("app/io", "includes ui/");
  expect_none("app/documents", "includes ui/");
  expect_none("ui", "includes (gpu/backends|app/[^d]|app/documents/.*(_file|fields|recordings))");
}

TEST(Layers, OnlyAFiltersOwnFileInTheInterfaceKnowsIt) {
  for (const Filter* const filter : all_filters()) {
    const std::string pattern = std::string("includes (gpu|ui)/filters/") + filter->name + "[/.]";
    for (const char* const folder :
         {"gpu/backends", "ui/canvas", "ui/inspector", "ui/lab", "ui/panels", "ui/state"}) {
      expect_none(folder, pattern.c_str());
    }
  }
}

}  // namespace

}  // namespace gridlens

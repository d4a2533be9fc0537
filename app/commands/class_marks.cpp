#include "app/commands/class_marks.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <future>
#include <map>

#include "app/commands/progress_bar.hpp"
#include "app/io/kernel_file.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> kernels_under(const std::string& folder) {
  std::vector<std::string> kernels;
  std::vector<std::string> others;
  for (fs::recursive_directory_iterator entry(folder); entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "__MACOSX") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory()) {
      (names_a_kernel(name) ? kernels : others).push_back(entry->path());
    }
  }
  if (kernels.empty()) throw Error(fmt::format("there are no .cu files in '{}'", folder));
  std::ranges::sort(kernels, {}, natural_key);
  std::ranges::sort(others, {}, natural_key);
  if (!others.empty()) {
    tell(fmt::format("not marked, as they are not .cu files: {}", listed(others)));
  }
  return kernels;
}

Mark mark_one(Job job, const Paper& paper, const std::string& name) {
  job.quiet = true;
  job.source = names_a_kernel(name) ? name : "";
  try {
    return mark(job, paper, name);
  } catch (const AnswerError&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    return {name, paper.criteria.tolerance, {{}, {}, Fault::kCrash, 0, error.what()}};
  }
}

/// A spreadsheet takes a cell that begins with a sign for a formula, unless an apostrophe is first.
std::string text_cell(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos &&
      std::string_view("=+-@").find(text[first]) != std::string_view::npos) {
    text.insert(0, "'");
  }
  // Semicolons part the cells where commas are decimal.
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string csv_row(const Mark& mark) {
  const TrialResult& outcome = mark.outcome;
  const auto cost = [&](auto... which) {
    return mark.traffic ? std::to_string(mark.traffic->total(which...).cost) : "";
  };
  return fmt::format(
      "{},{},{},{},{},{},{},{},{},{}\n", text_cell(mark.name), outcome.passed(),
      outcome.cause ? name_of(*outcome.cause, kCauseNames) : "",
      outcome.fault ? name_of(*outcome.fault, kFaultNames) : "",
      outcome.line > 0 ? std::to_string(outcome.line) : "", text_cell(outcome.sentence),
      cost(Space::kGlobal, Direction::kRead), cost(Space::kGlobal, Direction::kWrite),
      cost(Space::kShared),
      mark.traffic ? std::to_string(mark.traffic->total(Space::kGlobal, Direction::kAtomic).lanes)
                   : "");
}

/// The commonest first.
std::vector<std::pair<std::string, int>> mistakes_in(std::span<const Mark> marks) {
  std::map<std::string, int> counts;
  for (const Mark& mark : marks) {
    if (!mark.outcome.passed()) ++counts[mark.kind()];
  }
  std::vector<std::pair<std::string, int>> mistakes(counts.begin(), counts.end());
  std::ranges::sort(mistakes, {},
                    [](const auto& one) { return std::pair(-one.second, one.first); });
  return mistakes;
}

}  // namespace

bool is_folder(const std::string& name) {
  std::error_code missing;
  return fs::is_directory(name, missing);
}

i64 count_right(std::span<const Mark> marks) { return std::ranges::count(marks, 0, &Mark::status); }

std::vector<std::string> submissions_in(const std::vector<std::string>& names) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    std::ranges::copy(is_folder(name) ? kernels_under(name) : std::vector{name},
                      std::back_inserter(all));
  }
  return all;
}

std::vector<Mark> mark_class(const Job& job, const Paper& paper,
                             const std::vector<std::string>& names) {
  constexpr int kMostAtOnce = 4;  // Each has a compiler, and a process on the GPU.
  std::vector<Mark> marks(names.size());
  ProgressBar bar(names.size());
  std::atomic<std::size_t> next = 0;
  const auto serve = [&] {
    for (std::size_t i = next++; i < names.size(); i = next++) {
      try {
        marks[i] = mark_one(job, paper, names[i]);
      } catch (...) {
        next = names.size();
        throw;
      }
      bar.count(!marks[i].outcome.passed());
    }
  };
  std::vector<std::future<void>> markers(
      static_cast<std::size_t>(std::min(cpu_threads(), kMostAtOnce)));
  for (std::future<void>& marker : markers) marker = std::async(std::launch::async, serve);
  for (std::future<void>& marker : markers) marker.get();
  return marks;
}

std::string marks_as_csv(std::span<const Mark> marks) {
  std::string text =
      "result,match,cause,fault,line,message,sectors_read,sectors_written,bank_ways,global_"
      "atomics\n";
  for (const Mark& mark : marks) text += csv_row(mark);
  return text;
}

Json marks_as_json(std::span<const Mark> marks) {
  Json table{{"right", count_right(marks)}, {"mistakes", Json::object()}, {"rows", Json::array()}};
  for (const auto& [kind, count] : mistakes_in(marks)) table["mistakes"][kind] = count;
  for (const Mark& mark : marks) table["rows"].push_back(mark.json());
  return table;
}

std::string summary_of(std::span<const Mark> marks) {
  std::string text = fmt::format("{} of {} right", count_right(marks), marks.size());
  for (const char* separator = "; "; const auto& [kind, count] : mistakes_in(marks)) {
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, kind);
  }
  return text;
}

}  // namespace gridlens

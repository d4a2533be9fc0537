// The marks of a whole class: finding the submissions, marking them, and the table.
#pragma once

#include "app/lab/marking.hpp"

namespace gridlens {

bool is_folder(const std::string& name);

/// The names, with each folder's kernels in its place: its subfolders' too, in natural order. It
/// tells of what it passes over.
std::vector<std::string> submissions_in(const std::vector<std::string>& names);

/// Several at once. Whatever goes wrong with one costs only its own mark.
std::vector<Mark> mark_class(const Job& job, const Paper& paper,
                             const std::vector<std::string>& names);

i64 count_right(std::span<const Mark> marks);
std::string marks_as_csv(std::span<const Mark> marks);
Json marks_as_json(std::span<const Mark> marks);
/// "5 of 8 right; 2 race, 1 compile"
std::string summary_of(std::span<const Mark> marks);

}  // namespace gridlens

#include "app/documents/assignment_table.hpp"

#include "app/io/kernel_file.hpp"
#include "gpu/analysis/exercises.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// The source itself, or the name of its file.
std::string kernel_in(const Field& field, const fs::path& folder) {
  const std::string text = field.text("\n");
  if (text.find('\n') != std::string::npos || !names_a_kernel(text)) return with_plain_spaces(text);
  try {
    return load_kernel(folder / text).text;
  } catch (const Error& error) {
    field.fail(error.what());
  }
}

}  // namespace

void read_assignment(const Field& table, const fs::path& folder, Scene& scene) {
  table.allow_only({"task", "starter", "answer", "exercise"});
  if (!scene.source.empty()) {
    table.fail("it cannot go with source: its starter is the Lab's kernel");
  }
  Homework homework;
  if (const auto field = table.find("exercise")) {
    const Exercise& exercise =
        *field->parsed([](std::string_view name) { return &parse_exercise(name); });
    homework = {exercise.task, std::string(exercise.starter()), {}, &exercise};
    if (!scene.settings.filters()) scene.settings = exercise.settings();
  }
  if (const auto field = table.find("task")) homework.task = trimmed(field->text(" "));
  if (const auto field = table.find("starter")) homework.starter = kernel_in(*field, folder);
  if (const auto field = table.find("answer")) homework.answer = kernel_in(*field, folder);
  if (!homework.answer.empty() && homework.exercise != nullptr &&
      homework.exercise->array != ArrayTask::kNone) {
    table.fail("an answer makes a picture, and this exercise's result is an array");
  }
  if (homework.starter.empty()) table.fail("it needs a starter, or an exercise that has one");
  scene.homework = homework;
}

Json to_json(const Homework& homework) {
  Json table{{"task", homework.task}, {"starter", homework.starter}};
  if (!homework.answer.empty()) table["answer"] = homework.answer;
  if (homework.exercise != nullptr) table["exercise"] = homework.exercise->name;
  return table;
}

}  // namespace gridlens

// gridlens check: results, or kernels', against the right answer.
#include "app/commands/class_marks.hpp"
#include "app/documents/scene_file.hpp"
#include "app/io/kernel_file.hpp"
#include "app/saving_rules.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

bool is_picture_file(const std::string& name) { return !names_a_kernel(name) && !is_folder(name); }

/// The flags win over the scene. Returns its answer's source, if it has one.
std::string take_scene(const std::string& name, Job& job, std::vector<std::string>& files) {
  if (is_folder(name)) throw UsageError("--scene: check takes one scene, and not a folder");
  const Scene scene = load_scenes(name).front();
  const Homework homework = scene.homework.value_or(Homework{});
  job.settings = with_flags(scene.settings, job.flags);
  if (job.exercise == nullptr) job.exercise = homework.exercise;
  if (!job.size) job.size = scene.size;
  // Where the scene has a picture, several others are all results.
  const auto pictures = std::ranges::count_if(files, is_picture_file);
  const bool names_input = (files.size() > 1 || !job.source.empty()) && pictures > 0 &&
                           is_picture_file(files.front()) &&
                           (pictures == 1 || scene.picture.empty());
  if (!names_input) {
    if (scene.picture.empty()) throw UsageError("the scene has no picture, so check needs IN");
    files.insert(files.begin(), scene.picture);
  }
  return homework.answer;
}

std::shared_ptr<AnswerKernel> answer_for(const Job& job, const std::string& file,
                                         std::string source) {
  fs::path folder;
  if (!file.empty()) {
    source = load_kernel(file).text;
    folder = fs::absolute(file).parent_path();
  } else if (source.empty()) {
    return nullptr;
  }
  return std::make_shared<AnswerKernel>(KernelText{source, folder, 0, {}}, job.backend,
                                        job.time_limit);
}

/// Or each of a class's kernels would first spend its time limit on a photograph.
void keep_small_for_simulator(const Job& job, Paper& paper) {
  constexpr int kSide = 320;
  if (job.size || std::max(paper.picture->width(), paper.picture->height()) <= 2 * kSide ||
      choose_backend(job.backend).backend->device().gpu) {
    return;
  }
  const std::shared_ptr<const Image> small = scaled_down(*paper.picture, kSide);
  const Steps& steps = job.settings.steps;
  if (steps.size_problem(small->size()) || steps.useless_region(small->size())) return;
  paper.picture = small;
  tell(fmt::format("the picture is scaled to {} for the simulator; --size sets another size",
                   ui::by(paper.picture->size())));
}

int check_class(Job job, Paper paper, const std::vector<std::string>& names, bool csv) {
  if (paper.map) throw UsageError("--map is for one result, and not for a table of them");
  if (std::ranges::all_of(names, [](const std::string& name) { return names_a_kernel(name); })) {
    keep_small_for_simulator(job, paper);
  }
  if (paper.criteria.answer) {
    paper.criteria.answer->result(paper.picture, job.settings);
  } else if (!job.settings.filters() && job.exercise == nullptr && !job.kernel.array) {
    tell(kNoAnswerGiven);
    job.kernel.array = ArrayTask::kNone;
  }
  paper.reports_unreadable = true;
  const std::vector<Mark> marks = mark_class(job, paper, names);
  if (csv || job.json) {
    fmt::print("{}", csv ? marks_as_csv(marks) : to_text(marks_as_json(marks)));
  } else {
    for (const Mark& one : marks) fmt::print("{}", one.text());
  }
  std::fflush(stdout);
  tell(summary_of(marks));
  return count_right(marks) == std::ssize(marks) ? 0 : Mark::kDiffers;
}

}  // namespace

int check(Job job, const CheckOptions& options) {
  std::vector<std::string> files = options.files;
  const std::string answer = options.scene.empty() ? "" : take_scene(options.scene, job, files);
  if (job.source.empty() ? files.size() < 2 : files.size() != 1) {
    throw UsageError("check needs IN and either RESULT or --source FILE.cu");
  }
  if (options.map) {
    require_save_format(*options.map);
    require_replaceable(*options.map, files, options.overwrite);
  }
  job.inputs = {files.front()};
  files.erase(files.begin());
  if (files.empty()) files = {job.source};

  const bool has_answer = !answer.empty() || !options.answer.empty();
  const ArrayTask array =
      job.exercise != nullptr ? job.exercise->array : job.kernel.array.value_or(ArrayTask::kNone);
  if (array != ArrayTask::kNone && has_answer) {
    throw UsageError("--answer is for pictures: gridlens makes the right array itself");
  }
  if (array != ArrayTask::kNone && job.source.empty() &&
      std::ranges::any_of(files, is_picture_file)) {
    throw UsageError("an array comes from a kernel's .cu file, and not from a picture's");
  }
  if (has_answer) job.kernel.array = ArrayTask::kNone;

  const Paper paper{load_input(job).image,
                    {job.exercise, options.tolerance, answer_for(job, options.answer, answer)},
                    options.map,
                    job.json};
  if (const auto problem = job.settings.steps.useless_region(paper.picture->size())) {
    throw Error(*problem);
  }
  if (options.csv || files.size() > 1 || is_folder(files.front())) {
    return check_class(job, paper, submissions_in(files), options.csv);
  }
  if (names_a_kernel(files.front())) job.source = files.front();
  const Mark one = mark(job, paper, files.front());
  fmt::print("{}", job.json ? to_text(one.json()) : one.text());
  return one.status();
}

int starter(const Exercise& exercise) {
  fmt::print("{}", exercise.starter());
  return 0;
}

}  // namespace gridlens

#include "app/lab/marking.hpp"

#include "app/documents/traffic_json.hpp"
#include "app/io/kernel_file.hpp"
#include "app/io/scaling.hpp"
#include "app/lab/console.hpp"
#include "app/lab/diagnosis/diagnosis.hpp"
#include "app/lab/result_file.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

template <class Enum, std::size_t Count>
Json name_or_null(std::optional<Enum> value, const std::array<const char*, Count>& names) {
  return value ? Json(name_of(*value, names)) : Json();
}

/// All that is known so far. The first thing that is wrong decides the outcome.
class Marking {
 public:
  Marking(const Job& job, const Paper& paper, const std::string& name)
      : job_(&job), paper_(&paper), source_(paper.picture) {
    mark_.name = name;
    mark_.tolerance = paper.criteria.tolerance;
  }

  [[nodiscard]] const Mark& mark() const { return mark_; }

  void mark_file() {
    Submission submission{source_, job_->settings, {}, mark_.tolerance};
    if (can_read([&] { load_result(mark_.name, submission); })) compare(submission, {});
  }

  void mark_kernel() {
    std::string text;
    if (!can_read([&] { text = load_kernel(mark_.name).text; })) return;
    try {
      const UserKernel kernel = compile_source(*job_, std::move(text));
      mark_.details.update(
          {{"backend", kernel.device.backend},
           {"registers", kernel.build.registers > 0 ? Json(kernel.build.registers) : Json()},
           {"shared_bytes", kernel.build.all_shared_bytes()},
           {"kernel", kernel.build.entry},
           {"binding", kernel.build.binding.text()},
           {"memory", nullptr}});
      run_in_time(kernel);
      if (mark_.outcome.passed()) try_more(kernel);
    } catch (const KernelFault& fault) {
      tell_notes(*job_, {{}, fault.printed, {}});
      conclude({}, fault.kind, fault.line, fault.what());
    }
  }

 private:
  void say(std::string_view words) const {
    if (!job_->quiet) tell(words);
  }

  void conclude(std::optional<Cause> cause, std::optional<Fault> fault, int line,
                const char* sentence) {
    mark_.outcome.cause = cause;
    mark_.outcome.fault = fault;
    mark_.outcome.line = line;
    mark_.outcome.sentence = sentence;
  }

  /// A script that marks a folder gets a report for a broken submission too.
  template <class Read>
  bool can_read(Read read) {
    try {
      read();
    } catch (const Error& error) {
      if (!paper_->reports_unreadable) throw;
      say(error.what());
      conclude({}, Fault::kUnreadable, 0, error.what());
    }
    return !mark_.outcome.fault;
  }

  void compare(Submission submission, const RunNotes& notes) {
    const std::shared_ptr<AnswerKernel>& answer = paper_->criteria.answer;
    if (answer) submission.right = answer->result(source_, submission.settings);
    const std::shared_ptr<const Image>& result = submission.result;
    submission.array = notes.array;
    const Verdict verdict = diagnose(submission);
    mark_.outcome = judged({}, verdict, notes);
    if (const auto& arrays = verdict.arrays) {
      mark_.tolerance = 0;
      mark_.details.update({{"array", arrays->got}, {"right_array", arrays->right}});
      if (paper_->map) tell("the result is an array, so there is no difference map");
      return;
    }
    mark_.distance = verdict.distance;
    mark_.pixels = result->size().area();
    mark_.details.update(
        {{"size", to_json(result->size())}, {"right_size", to_json(verdict.right->size())}});
    if (!answer && !submission.settings.filters() && (!submission.from_file || !verdict.match())) {
      say(kNoAnswerGiven);
    }
    if (!paper_->map) return;
    mark_.distance ? void(save_image(difference_map(submission, verdict), *paper_->map,
                                     {.mark = "difference map"}))
                   : tell("the sizes differ, so there is no difference map");
  }

  /// A photograph can take the simulator longer than the time limit, whatever the kernel.
  void run_in_time(const UserKernel& kernel) {
    const bool simulated = !kernel.device.gpu || kernel.build.unguarded;
    for (const int side : {512, 96, 0}) {
      if (side > 0 && std::max(source_->width(), source_->height()) < 2 * side) continue;
      try {
        run(kernel);
        return;
      } catch (const KernelFault& fault) {
        if (fault.kind != Fault::kTimeLimit || !simulated || side == 0) throw;
      }
      source_ = scaled_down(*source_, side);
      say(fmt::format("the simulator is too slow for this picture, which is scaled to {}",
                      ui::by(source_->size())));
    }
  }

  void run(const UserKernel& kernel) {
    UserBackend backend(kernel);
    backend.load(source_);
    const Plan plan = backend.plan(kernel.running(job_->settings));
    Image result = backend.produce(plan).image;
    RunNotes notes = backend.notes();
    const KernelStudy study = backend.study(plan, {}, {}).value_or(KernelStudy{});
    add_warnings(notes.warnings, study.warnings);
    if (study.problem.empty()) mark_.traffic = study.traffic;
    tell_notes(*job_, notes);
    mark_.details["unwritten_pixels"] = notes.unwritten.wholly + notes.unwritten.partly;
    mark_.details["warnings"] = Json::array();
    for (const auto* const list : {&kernel.build.diagnostics, &std::as_const(notes.warnings)}) {
      for (const Diagnostic& warning : *list) {
        mark_.details["warnings"].push_back(warning.located(mark_.name));
      }
    }
    warned_ = notes.warnings;
    compare(
        {source_, for_user_kernel(job_->settings), std::make_shared<const Image>(std::move(result)),
         mark_.tolerance, notes.unwritten.written},
        notes);
  }

  void try_more(const UserKernel& kernel) {
    const Trials trials = try_kernel(kernel, kernel.running(job_->settings), paper_->criteria, {});
    for (const TrialResult& result : trials.results) {
      mark_.details["trials"].push_back({{"size", to_json(result.trial.size)},
                                         {"flags", to_flags(result.trial.settings.tuned())},
                                         {"block", to_json(result.trial.settings.block)},
                                         {"match", result.passed()}});
    }
    for (const Diagnostic& warning : trials.warnings()) {
      if (std::ranges::count(warned_, warning.line, &Diagnostic::line) > 0) continue;
      tell_notes(*job_, {{warning}, {}, {}});
      mark_.details["warnings"].push_back(warning.located(mark_.name));
    }
    const TrialResult* const failure = trials.failure();
    if (failure == nullptr) {
      mark_.outcome.sentence += "; so is the result at " + trials.extent();
      return;
    }
    mark_.outcome = *failure;
    if (!trials.technique) {
      mark_.outcome.sentence =
          fmt::format("right on this picture, but {}: {}", failure->where(), failure->sentence);
    }
  }

  const Job* job_;
  const Paper* paper_;
  std::shared_ptr<const Image> source_;
  std::vector<Diagnostic> warned_;
  Mark mark_;
};

}  // namespace

int Mark::status() const {
  if (outcome.fault) return kFailed;
  return outcome.passed() ? 0 : kDiffers;
}

Json Mark::json() const {
  Json report{{"result", name},
              {"match", outcome.passed()},
              {"cause", name_or_null(outcome.cause, kCauseNames)},
              {"fault", name_or_null(outcome.fault, kFaultNames)},
              {"line", outcome.line > 0 ? Json(outcome.line) : Json()},
              {"message", outcome.sentence},
              {"tolerance", tolerance},
              {"max_error", distance ? Json(distance->largest) : Json()},
              {"mean_error", distance ? Json(tidy(distance->mean)) : Json()},
              {"wrong_pixels", distance ? Json(distance->wrong) : Json()}};
  report.update(details);
  if (traffic) report["memory"] = to_json(*traffic);
  return report;
}

std::string Mark::text() const {
  std::string word = "right";
  if (outcome.cause) word = fmt::format("wrong ({})", name_of(*outcome.cause, kCauseNames));
  if (outcome.fault) word = fmt::format("failed ({})", name_of(*outcome.fault, kFaultNames));
  std::string lines =
      fmt::format("{}{}: {}: {}\n", name, outcome.line > 0 ? fmt::format(":{}", outcome.line) : "",
                  word, outcome.sentence);
  if (distance && distance->wrong > 0) {
    lines +=
        fmt::format("  off by more than {}: {} of {}; the largest error is {}, the mean {:.3g}\n",
                    tolerance, ui::grouped(distance->wrong), ui::number_of(pixels, "pixel"),
                    distance->largest, distance->mean);
  }
  return lines;
}

const char* Mark::kind() const {
  if (outcome.fault) return name_of(*outcome.fault, kFaultNames);
  return outcome.cause ? name_of(*outcome.cause, kCauseNames) : "right";
}

Mark mark(const Job& job, const Paper& paper, const std::string& name) {
  Marking marking(job, paper, name);
  job.source.empty() ? marking.mark_file() : marking.mark_kernel();
  return marking.mark();
}

std::shared_ptr<const Image> scaled_down(const Image& picture, int side) {
  const int longer = std::max(picture.width(), picture.height());
  return std::make_shared<const Image>(
      scale_to_cover(picture, {std::max(picture.width() * side / longer, 1),
                               std::max(picture.height() * side / longer, 1)}));
}

}  // namespace gridlens

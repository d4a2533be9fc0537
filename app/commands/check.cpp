// gridlens check: a result, or a kernel's, against the right answer.
#include "app/documents/traffic_json.hpp"
#include "app/io/kernel_file.hpp"
#include "app/io/scaling.hpp"
#include "app/lab/console.hpp"
#include "app/lab/diagnosis/diagnosis.hpp"
#include "app/lab/result_file.hpp"
#include "app/lab/trials.hpp"
#include "app/saving_rules.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

constexpr int kFailed = 1;
constexpr int kDiffers = 3;

template <class Enum, std::size_t Count>
Json name_or_null(std::optional<Enum> value, const std::array<const char*, Count>& names) {
  return value ? Json(name_of(*value, names)) : Json();
}

/// All that is known so far. The first thing that is wrong decides the outcome.
class Marking {
 public:
  Marking(const Job& job, const CheckOptions& options, std::string name)
      : job_(&job), options_(&options), name_(std::move(name)), source_(load_input(job).image) {
    if (const auto problem = job.settings.steps.useless_region(source_->size())) {
      throw Error(*problem);
    }
  }

  void mark_file() {
    Submission submission{source_, job_->settings, {}, options_->tolerance};
    if (can_read([&] { load_result(name_, submission); })) compare(submission, {});
  }

  void mark_kernel() {
    std::string text;
    if (!can_read([&] { text = load_kernel(name_).text; })) return;
    try {
      const UserKernel kernel = compile_source(*job_, std::move(text));
      details_.update(
          {{"backend", kernel.device.backend},
           {"registers", kernel.build.registers > 0 ? Json(kernel.build.registers) : Json()},
           {"shared_bytes", kernel.build.all_shared_bytes()},
           {"kernel", kernel.build.entry},
           {"binding", kernel.build.binding.text()},
           {"memory", nullptr}});
      run_in_time(kernel);
      if (outcome_.passed()) try_more(kernel);
    } catch (const KernelFault& fault) {
      tell_notes(*job_, {{}, fault.printed, {}});
      conclude({}, fault.kind, fault.line, fault.what());
    }
  }

  [[nodiscard]] int status() const {
    if (outcome_.fault) return kFailed;
    return outcome_.passed() ? 0 : kDiffers;
  }

  [[nodiscard]] std::string json() const {
    Json report{{"result", name_},
                {"match", outcome_.passed()},
                {"cause", name_or_null(outcome_.cause, kCauseNames)},
                {"fault", name_or_null(outcome_.fault, kFaultNames)},
                {"line", outcome_.line > 0 ? Json(outcome_.line) : Json()},
                {"message", outcome_.sentence},
                {"tolerance", options_->tolerance},
                {"max_error", distance_ ? Json(distance_->largest) : Json()},
                {"mean_error", distance_ ? Json(tidy(distance_->mean)) : Json()},
                {"wrong_pixels", distance_ ? Json(distance_->wrong) : Json()}};
    report.update(details_);
    return to_text(report);
  }

  [[nodiscard]] std::string text() const {
    std::string word = "right";
    if (outcome_.cause) word = fmt::format("wrong ({})", name_of(*outcome_.cause, kCauseNames));
    if (outcome_.fault) word = fmt::format("failed ({})", name_of(*outcome_.fault, kFaultNames));
    std::string lines = fmt::format("{}{}: {}: {}\n", name_,
                                    outcome_.line > 0 ? fmt::format(":{}", outcome_.line) : "",
                                    word, outcome_.sentence);
    if (distance_ && distance_->wrong > 0) {
      lines +=
          fmt::format("  off by more than {}: {} of {}; the largest error is {}, the mean {:.3g}\n",
                      options_->tolerance, ui::grouped(distance_->wrong),
                      ui::number_of(pixels_, "pixel"), distance_->largest, distance_->mean);
    }
    return lines;
  }

 private:
  void conclude(std::optional<Cause> cause, std::optional<Fault> fault, int line,
                const char* sentence) {
    outcome_.cause = cause;
    outcome_.fault = fault;
    outcome_.line = line;
    outcome_.sentence = sentence;
  }

  /// A script that marks a folder gets a report for a broken submission too.
  template <class Read>
  bool can_read(Read read) {
    try {
      read();
    } catch (const Error& error) {
      if (!job_->json) throw;
      tell(error.what());
      conclude({}, Fault::kUnreadable, 0, error.what());
    }
    return !outcome_.fault;
  }

  void compare(const Submission& submission, const RunNotes& notes) {
    const std::shared_ptr<const Image>& result = submission.result;
    const Verdict verdict = diagnose(submission);
    outcome_ = judged({}, verdict, notes);
    distance_ = verdict.distance;
    pixels_ = result->size().area();
    details_.update(
        {{"size", to_json(result->size())}, {"right_size", to_json(verdict.right->size())}});
    if (!submission.settings.filters() && (!submission.from_file || !verdict.match())) {
      tell("no filter flag or --exercise was given, so the right answer is the input itself");
    }
    if (!options_->map) return;
    distance_ ? void(save_image(difference_map(submission, verdict), *options_->map,
                                {.mark = "difference map"}))
              : tell("the sizes differ, so there is no difference map");
  }

  /// A photograph can take the simulator longer than the time limit, whatever the kernel.
  void run_in_time(const UserKernel& kernel) {
    const bool simulated = !kernel.device.gpu || kernel.build.unguarded;
    for (const int side : {512, 96, 0}) {
      const Size size = source_->size();
      const int longer = std::max(size.width, size.height);
      if (side > 0 && longer < 2 * side) continue;
      try {
        run(kernel);
        return;
      } catch (const KernelFault& fault) {
        if (fault.kind != Fault::kTimeLimit || !simulated || side == 0) throw;
      }
      const Size smaller{std::max(size.width * side / longer, 1),
                         std::max(size.height * side / longer, 1)};
      tell(fmt::format("the simulator is too slow for this picture, which is scaled to {}",
                       ui::by(smaller)));
      source_ = std::make_shared<const Image>(scale_to_cover(*source_, smaller));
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
    if (study.problem.empty()) details_["memory"] = to_json(study.traffic);
    tell_notes(*job_, notes);
    details_["unwritten_pixels"] = notes.unwritten.wholly + notes.unwritten.partly;
    details_["warnings"] = Json::array();
    for (const auto* const list : {&kernel.build.diagnostics, &std::as_const(notes.warnings)}) {
      for (const Diagnostic& warning : *list) {
        details_["warnings"].push_back(warning.located(name_));
      }
    }
    warned_ = notes.warnings;
    compare(
        {source_, for_user_kernel(job_->settings), std::make_shared<const Image>(std::move(result)),
         options_->tolerance, notes.unwritten.written},
        notes);
  }

  void try_more(const UserKernel& kernel) {
    const Trials trials =
        try_kernel(kernel, kernel.running(job_->settings), job_->exercise, options_->tolerance, {});
    for (const TrialResult& result : trials.results) {
      details_["trials"].push_back({{"size", to_json(result.trial.size)},
                                    {"flags", to_flags(result.trial.settings.tuned())},
                                    {"block", to_json(result.trial.settings.block)},
                                    {"match", result.passed()}});
    }
    for (const Diagnostic& warning : trials.warnings()) {
      if (std::ranges::count(warned_, warning.line, &Diagnostic::line) > 0) continue;
      tell_notes(*job_, {{warning}, {}, {}});
      details_["warnings"].push_back(warning.located(name_));
    }
    const TrialResult* const failure = trials.failure();
    if (failure == nullptr) {
      outcome_.sentence += "; so is the result at " + trials.extent();
      return;
    }
    outcome_ = *failure;
    if (!trials.technique) {
      outcome_.sentence =
          fmt::format("right on this picture, but {}: {}", failure->where(), failure->sentence);
    }
  }

  const Job* job_;
  const CheckOptions* options_;
  std::string name_;
  std::shared_ptr<const Image> source_;
  TrialResult outcome_;
  std::vector<Diagnostic> warned_;
  std::optional<Distance> distance_;
  i64 pixels_ = 0;
  Json details_ = Json::object();
};

}  // namespace

int check(Job job, const CheckOptions& options) {
  if (job.source.empty() == options.result.empty()) {
    throw UsageError("check needs IN and either RESULT or --source FILE.cu");
  }
  if (options.map) {
    require_save_format(*options.map);
    require_replaceable(*options.map, {job.inputs.front(), options.result}, options.overwrite);
  }
  if (names_a_kernel(options.result)) job.source = options.result;
  Marking marking(job, options, job.source.empty() ? options.result : job.source);
  job.source.empty() ? marking.mark_file() : marking.mark_kernel();
  fmt::print("{}", job.json ? marking.json() : marking.text());
  return marking.status();
}

int starter(const Exercise& exercise) {
  fmt::print("{}", exercise.starter());
  return 0;
}

}  // namespace gridlens

#include "app/lab/own_kernel.hpp"

#include "app/backends.hpp"
#include "gpu/core/ladders.hpp"
#include "gpu/core/sweep.hpp"

namespace gridlens {

TrialResult judged(const Trial& trial, const Verdict& verdict, const RunNotes& notes) {
  if (notes.raced && (verdict.match() || verdict.cause == Cause::kUnknown)) {
    return {trial, Cause::kUnknown, {}, notes.warnings.front().line, notes.warnings.front().text};
  }
  TrialResult result{trial, verdict.cause, {}, 0, verdict.sentence};
  if (verdict.cause == Cause::kUnknown && notes.unwritten.written) {
    result.sentence += "; " + notes.unwritten.sentence();
  }
  return result;
}

std::optional<OwnKernel> OwnKernel::compile(std::shared_ptr<KernelProcess> process,
                                            KernelText source, const std::atomic<bool>& cancel) {
  const auto answer = process->ask({source, {}, {}}, cancel);
  if (!answer) return std::nullopt;
  const Reply& reply = answer->reply;
  return OwnKernel{std::move(process), std::move(source), reply.build, reply.device, reply.why};
}

Plan OwnBackend::plan(const Settings& settings) const {
  if (!described_) described_ = describe(*source_);
  Settings own = settings;
  own.own = true;
  return plan_for_gpu(own, *described_, device().model());
}

std::optional<Report> OwnBackend::launch(const Plan& plan, const std::atomic<bool>& cancel,
                                         Image* result) {
  last_plan_ = plan;
  const Pass& pass = plan.passes().front();
  const OwnLaunch shape{pass.in, pass.out, pass.launch.grid, pass.launch.block, pass.radius};
  const auto answer =
      kernel_.process->ask({kernel_.source, shape, source_, kernel_.time_limit, result}, cancel);
  if (!answer) return std::nullopt;
  const Reply& reply = answer->reply;
  if (!reply.build.ok()) {
    throw KernelFault(Fault::kCompile,
                      "the kernel no longer compiles: has a header of its changed?");
  }
  if (result != nullptr) {
    notes_ = {reply.run.warnings, reply.printed, answer->unwritten, reply.run.raced};
  }
  return Report{{reply.run.ms}, reply.run.ms, {}};
}

std::optional<Report> OwnBackend::run(const Plan& plan, const std::atomic<bool>& cancel) {
  return launch(plan, cancel, nullptr);
}

std::optional<Report> OwnBackend::run_into(const Plan& plan, const std::atomic<bool>& cancel,
                                           Image& result) {
  return launch(plan, cancel, &result);
}

const Image& OwnBackend::result() {
  run_into(last_plan_, kNeverCancel, result_);
  return result_;
}

Product OwnBackend::produce(const Plan& plan) {
  Product product;
  run_into(plan, kNeverCancel, product.image);
  return product;
}

Product OwnBackend::produce(const Settings& settings) {
  Product product = produce(plan(settings));
  if (!settings.bc1) return product;
  return Filterer(BackendChoice::kCpu)
      .filter(std::make_shared<const Image>(std::move(product.image)), {.bc1 = true})
      .product;
}

float OwnBackend::time_copy(Format format) {
  const auto beside = choose_backend(device().gpu ? BackendChoice::kCuda : BackendChoice::kCpu);
  beside.backend->load(source_);
  return beside.backend->time_copy(format);
}

std::vector<float> OwnBackend::measure(const Plan& plan) {
  const auto time_one = [&] { return run(plan, kNeverCancel).value_or(Report{}).total_ms; };
  std::vector<float> times(sample_count(time_one()));
  std::ranges::generate(times, time_one);
  return times;
}

std::vector<TrialResult> try_awkward_sizes(const OwnKernel& kernel, const Settings& settings,
                                           bool exercise, int tolerance,
                                           const std::atomic<bool>& cancel) {
  OwnBackend backend(kernel);
  std::vector<TrialResult> results;
  for (const Trial& trial : awkward_trials(settings, exercise)) {
    const auto source = std::make_shared<const Image>(trial.picture());
    const auto result = std::make_shared<Image>();
    backend.load(source);
    try {
      if (!backend.run_into(backend.plan(trial.settings), cancel, *result)) break;
      const Verdict verdict = diagnose({source, for_own_kernel(trial.settings), result, tolerance,
                                        backend.notes().unwritten.written});
      results.push_back(judged(trial, verdict, backend.notes()));
    } catch (const KernelFault& fault) {
      results.push_back({trial, {}, fault.kind, fault.line, fault.what()});
    }
    if (!results.back().passed()) break;
  }
  return results;
}

ui::Rivals time_rivals(const std::shared_ptr<const Image>& picture, const Settings& settings,
                       bool gpu, const std::atomic<bool>& cancel) {
  // About two seconds' worth: the user's kernel may be quick only because it ignores the radius.
  const double most_reads = gpu ? 2e12 : 1e9;
  const auto time = [&](BackendChoice choice, const Settings& ours) -> std::optional<float> {
    const std::unique_ptr<Backend> backend = choose_backend(choice).backend;
    backend->load(picture);
    const auto summary = time_plan(*backend, backend->plan(ours), std::nullopt, cancel);
    return summary ? std::optional(summary->median) : std::nullopt;
  };
  const Settings tuned = for_own_kernel(settings).tuned();
  const double side = tuned.blur ? (2 * tuned.radius) + 1 : 1;
  ui::Rivals rivals;
  rivals.tuned_ms = time(gpu ? BackendChoice::kCuda : BackendChoice::kCpu, tuned);
  if (static_cast<double>(picture->size().area()) * side * side <= most_reads) {
    rivals.naive_ms = time(gpu ? BackendChoice::kCuda : BackendChoice::kSim, tuned.untuned());
  }
  return rivals;
}

}  // namespace gridlens

#include "app/lab/user_kernel.hpp"

#include "app/backends.hpp"
#include "app/lab/diagnosis/diagnosis.hpp"
#include "gpu/analysis/sweep.hpp"
#include "gpu/core/device_lease.hpp"
#include "gpu/core/teaching.hpp"
#include "gpu/filters/bc1/bc1.hpp"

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

std::optional<UserKernel> UserKernel::compile(std::shared_ptr<KernelProcess> process,
                                              KernelText source, const std::stop_token& stop) {
  const auto answer = process->ask({source, {}, {}}, stop);
  if (!answer) return std::nullopt;
  const Reply& reply = answer->reply;
  return UserKernel{std::move(process), std::move(source), reply.build, reply.device, reply.why};
}

Plan UserBackend::plan(const Settings& settings) const {
  if (!described_) described_ = describe(*source_);
  Settings own = settings;
  own.own = true;
  return plan_for_gpu(own, *described_, device().model());
}

std::optional<Report> UserBackend::launch(const Plan& plan, const std::stop_token& stop,
                                          Image* result) {
  last_plan_ = plan;
  const Pass& pass = plan.passes().front();
  const UserLaunch shape{pass.in, pass.out, pass.launch.grid, pass.launch.block,
                         pass.arguments.as<UserArguments>().radius};
  const auto answer =
      kernel_.process->ask({kernel_.source, shape, source_, kernel_.time_limit, result}, stop);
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

std::optional<Report> UserBackend::run(const Plan& plan, const std::stop_token& stop) {
  return launch(plan, stop, nullptr);
}

std::optional<Report> UserBackend::run_into(const Plan& plan, const std::stop_token& stop,
                                            Image& result) {
  return launch(plan, stop, &result);
}

const Image& UserBackend::result() {
  run_into(last_plan_, {}, result_);
  return result_;
}

Product UserBackend::produce(const Plan& plan) {
  const DeviceLease lease;
  Product product;
  run_into(plan, {}, product.image);
  return product;
}

Product UserBackend::produce(const Settings& settings) {
  Product product = produce(plan(settings));
  if (!settings.steps.end_in_codec()) return product;
  return Filterer(BackendChoice::kCpu)
      .filter(std::make_shared<const Image>(std::move(product.image)),
              Settings::of(filters::bc1::Values{}))
      .product;
}

float UserBackend::time_copy(Format format) {
  const auto beside = choose_backend(device().gpu ? BackendChoice::kCuda : BackendChoice::kCpu);
  beside.backend->load(source_);
  return beside.backend->time_copy(format);
}

std::vector<float> UserBackend::measure(const Plan& plan) {
  const auto time_one = [&] { return run(plan, {}).value_or(Report{}).total_ms; };
  std::vector<float> times(sample_count(time_one()));
  std::ranges::generate(times, time_one);
  return times;
}

std::vector<TrialResult> try_awkward_sizes(const UserKernel& kernel, const Settings& settings,
                                           bool exercise, int tolerance,
                                           const std::stop_token& stop) {
  UserBackend backend(kernel);
  std::vector<TrialResult> results;
  for (const Trial& trial : awkward_trials(settings, exercise)) {
    const auto source = std::make_shared<const Image>(trial.picture());
    const auto result = std::make_shared<Image>();
    backend.load(source);
    try {
      if (!backend.run_into(backend.plan(trial.settings), stop, *result)) break;
      const Verdict verdict = diagnose({source, for_user_kernel(trial.settings), result, tolerance,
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
                       bool gpu, const std::stop_token& stop) {
  // About two seconds' worth: the user's kernel may be quick only because it ignores the radius.
  const double most_reads = gpu ? 2e12 : 1e9;
  const auto time = [&](BackendChoice choice, const Settings& ours) -> std::optional<float> {
    const std::unique_ptr<Backend> backend = choose_backend(choice).backend;
    backend->load(picture);
    const auto summary = time_plan(*backend, backend->plan(ours), std::nullopt, stop);
    return summary ? std::optional(summary->median) : std::nullopt;
  };
  const Settings tuned = for_user_kernel(settings).tuned();
  const Plan naive = plan_for_gpu(tuned.untuned(), {picture->size()}, kH100);
  double reads = 0;
  for (const Pass& pass : naive.passes()) {
    reads += static_cast<double>(pass.launch.domain.area() * pass.reads_per_thread());
  }
  ui::Rivals rivals;
  rivals.tuned_ms = time(gpu ? BackendChoice::kCuda : BackendChoice::kCpu, tuned);
  if (reads <= most_reads) {
    rivals.naive_ms = time(gpu ? BackendChoice::kCuda : BackendChoice::kSim, tuned.untuned());
  }
  return rivals;
}

}  // namespace gridlens

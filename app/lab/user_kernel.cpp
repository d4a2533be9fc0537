#include "app/lab/user_kernel.hpp"

#include "app/backends.hpp"
#include "gpu/analysis/sweep.hpp"
#include "gpu/core/device_lease.hpp"
#include "gpu/core/teaching.hpp"
#include "gpu/filters/bc1/bc1.hpp"
#include "gpu/filters/grey/grey.hpp"

namespace gridlens {

void add_warnings(std::vector<Diagnostic>& warnings, const std::vector<Diagnostic>& more) {
  for (const Diagnostic& warning : more) {
    // A GPU finds some of the same faults, but not their lines.
    std::erase_if(warnings, [&](const Diagnostic& vague) {
      return vague.line == 0 && vague.fault && warning.fault;
    });
    if (std::ranges::count(warnings, warning.line, &Diagnostic::line) == 0) {
      warnings.push_back(warning);
    }
  }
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
  const auto is_grey = [](const Step& step) { return step.values.holds<filters::grey::Values>(); };
  const Step* const grey = settings.steps.find_if(is_grey);
  greying_.reset();
  if (grey != nullptr && settings.steps.find_if(std::not_fn(is_grey)) != nullptr &&
      kernel_.build.binding.in_layout().channels() == 1 && !kernel_.build.makes_array()) {
    greying_ = Settings::of(grey->as<filters::grey::Values>());
  }
  return plan_for_user_kernel(settings, *described_, kernel_.build.binding.grid);
}

std::optional<KernelProcess::Answer> UserBackend::ask(const Plan& plan,
                                                      KernelProcess::Request request,
                                                      const std::stop_token& stop) {
  if (greying_ && !greyed_) {
    greyed_ = std::make_shared<const Image>(
        Filterer(BackendChoice::kCpu).filter(source_, *greying_).product.image);
  }
  const Pass& pass = plan.passes().front();
  request.source = kernel_.source;
  request.launch = {pass.in, pass.out, pass.launch.grid, pass.launch.block,
                    pass.arguments.as<UserArguments>().radius};
  request.picture = greying_ ? greyed_ : source_;
  request.time_limit = kernel_.time_limit;
  auto answer = kernel_.process->ask(request, stop);
  if (answer && !answer->reply.build.ok()) {
    throw KernelFault(Fault::kCompile,
                      "the kernel no longer compiles: has a header of its changed?");
  }
  return answer;
}

std::optional<Report> UserBackend::launch(const Plan& plan, const std::stop_token& stop,
                                          Image* result) {
  last_plan_ = plan;
  const auto answer =
      ask(plan,
          {.wish = result != nullptr ? Order::Wish::kResult : Order::Wish::kTime, .result = result},
          stop);
  if (!answer) return std::nullopt;
  const Reply& reply = answer->reply;
  if (result != nullptr) {
    notes_ = {reply.run.warnings, reply.printed, answer->unwritten, reply.run.array};
  }
  return Report{{reply.run.ms}, reply.run.ms, {}};
}

std::optional<KernelStudy> UserBackend::study(const Plan& plan, std::optional<WarpId> warp,
                                              const std::stop_token& stop) {
  auto answer = ask(plan, {.wish = Order::Wish::kStudy, .warp = warp}, stop);
  return answer ? std::optional(std::move(answer->reply.study)) : std::nullopt;
}

bool UserBackend::run_checked(const Plan& plan, const std::stop_token& stop, Image& result) {
  if (!run_into(plan, stop, result)) return false;
  if (!device().gpu) return true;
  const std::optional<KernelStudy> found = study(plan, {}, stop);
  if (found) add_warnings(notes_.warnings, found->warnings);
  return found.has_value();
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

#include "app/lab/console.hpp"

#include "app/io/kernel_file.hpp"
#include "gpu/filters/resize/resize.hpp"

namespace gridlens {

UserKernel compile_source(const Job& job, std::optional<std::string> text) {
  const auto resizes = [](const Step& step) {
    return step.values.holds<filters::resize::Values>() &&
           step.as<filters::resize::Values>().resizes();
  };
  if (job.settings.steps.find_if(resizes) != nullptr) {
    throw UsageError(
        "--fit and --resize cannot go with --source, whose kernel is not told of them; see --size");
  }
  KernelFlags flags = job.kernel;
  // What is asked for says whether the result is an array, whatever the file says.
  if (job.exercise != nullptr) flags.array = job.exercise->array;
  if (job.settings.filters()) flags.array = flags.array.value_or(ArrayTask::kNone);
  const KernelText source{text ? *std::move(text) : load_kernel(job.source).text,
                          std::filesystem::absolute(job.source).parent_path(), 0, flags};
  UserKernel kernel = UserKernel::compile(std::make_shared<KernelProcess>(job.backend), source, {})
                          .value_or(UserKernel{});
  kernel.time_limit = job.time_limit;
  const std::vector<Diagnostic>& all = kernel.build.diagnostics;
  tell_notes(job, {all, {}, {}});
  if (!job.quiet && kernel.build.ok() && !kernel.build.binding.lab_signature) {
    write_to_stderr(fmt::format("{}: note: {} runs with --bind \"{}\"{}\n", job.source,
                                kernel.build.entry, kernel.build.binding.text(),
                                kernel.build.binding.grid.remark()));
  }
  if (kernel.build.ok()) return kernel;
  const Diagnostic& first = *std::ranges::find(all, true, &Diagnostic::error);
  throw KernelFault(Fault::kCompile, first.text, first.line);
}

Tracer trace_source(const Job& job) {
  const auto kernel = std::make_shared<const UserKernel>(compile_source(job));
  const std::shared_ptr<const Image> picture = picture_for(job);
  const Plan plan = plan_for_user_kernel(kernel->running(job.settings), {picture->size()},
                                         kernel->build.binding.grid);
  return {plan, 0, {}, picture, kernel};
}

Tracer trace_built_in(const Job& job, const GpuModel& gpu,
                      const std::shared_ptr<const Image>& picture) {
  const Settings settings = studied_settings(job);
  const Plan plan =
      plan_for_gpu(settings, {picture ? picture->size() : job.size.value_or(k4K)}, gpu);
  return {plan, plan.teaching_pass(job.pass), settings.steps, picture};
}

void tell_notes(const Job& job, const RunNotes& notes) {
  if (job.quiet) return;
  const std::string& printed = notes.printed;
  if (!printed.empty()) write_to_stderr(printed + (printed.ends_with('\n') ? "" : "\n"));
  std::vector<Diagnostic> warnings = notes.warnings;
  if (notes.unwritten.written) warnings.push_back({0, false, notes.unwritten.sentence()});
  for (const Diagnostic& warning : warnings) {
    write_to_stderr(warning.located(job.source) + '\n');
  }
}

}  // namespace gridlens

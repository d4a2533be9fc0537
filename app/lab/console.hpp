// A user's kernel for the commands that have no window.
#pragma once

#include "app/commands/commands.hpp"
#include "app/lab/tracer.hpp"

namespace gridlens {

/// Compiles the job's source, and writes its diagnostics to standard error. Throws a KernelFault
/// for the first error. `text` is the file's, if it has been read.
UserKernel compile_source(const Job& job, std::optional<std::string> text = {});

/// The job's source, on its picture or on random pixels.
Tracer trace_source(const Job& job);

/// The teaching kernel that `launch` and `trace` are about, on a picture if one is given.
Tracer trace_built_in(const Job& job, const GpuModel& gpu,
                      const std::shared_ptr<const Image>& picture = {});

/// Writes a run's warnings, and what the kernel has printed, to standard error.
void tell_notes(const Job& job, const RunNotes& notes);

/// Runs `work`. A fault gets the source's name and line, after what the kernel has printed.
template <class Work>
auto locating_faults(const Job& job, Work work) {
  try {
    return work();
  } catch (const KernelFault& fault) {
    if (fault.kind == Fault::kCompile) {
      throw Error(fmt::format("'{}' does not compile", job.source));
    }
    tell_notes(job, {{}, fault.printed, {}});
    throw Error(Diagnostic{fault.line, true, fault.what()}.located(job.source));
  }
}

}  // namespace gridlens

// A user's kernel for the commands that have no window.
#pragma once

#include "app/commands/commands.hpp"
#include "app/lab/user_kernel.hpp"

namespace gridlens {

/// "blur.cu:12: error: …", as editors read it.
std::string located(const std::string& file, const Diagnostic& diagnostic);

/// Compiles the job's source, and writes its diagnostics to standard error. Throws a KernelFault
/// for the first error. `text` is the file's, if it has been read.
UserKernel compile_source(const Job& job, std::optional<std::string> text = {});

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
    throw Error(located(job.source, {fault.line, true, fault.what()}));
  }
}

}  // namespace gridlens

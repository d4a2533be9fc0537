#include "gpu/backends/sim/engine/prepared_call.hpp"

#include <cstring>

#include "gpu/backends/sim/engine/core.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens::sim {
namespace {

thread_local PreparedCall last;

void keep(const hook::Call& call) {
  if (Core::running != nullptr) {
    Core::running->stop(Fault::kCrash, "launches a kernel, which the simulator lacks in a kernel",
                        nullptr);
  }
  last = {call.name, call.file, {}, call.run_thread, {}};
  last.closure.resize((call.closure_bytes / sizeof(std::max_align_t)) + 1);
  std::memcpy(last.closure.data(), call.closure, call.closure_bytes);
  const std::vector<std::string> names = split(call.parameter_names, ",");
  for (const auto& [type, value] :
       std::span(call.arguments, static_cast<std::size_t>(call.argument_count))) {
    u64 bits = 0;
    std::memcpy(
        &bits, value,
        type.pointer ? sizeof bits : std::min(static_cast<std::size_t>(type.bytes), sizeof bits));
    // A template's pack has one name for all.
    last.arguments.push_back(
        {names[std::min(last.arguments.size(), names.size() - 1)], type, bits});
  }
}

}  // namespace

PreparedCall PreparedCall::take() { return std::exchange(last, {}); }

Simulation PreparedCall::simulation(Dim3 grid, Dim3 block, int shared_bytes) const {
  return {.grid = grid,
          .block = block,
          .shared_bytes = shared_bytes,
          .run_thread = run_thread,
          .closure = Extent::of(closure.data(), std::span(closure).size_bytes()),
          .file = file};
}

}  // namespace gridlens::sim

void hook::prepare(const Call& call) { gridlens::sim::keep(call); }

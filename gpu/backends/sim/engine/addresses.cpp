// The half of Core that finds which array an address belongs to.
#include <fmt/core.h>

#include "gpu/backends/sim/compiler/module.hpp"
#include "gpu/backends/sim/engine/core.hpp"

namespace gridlens::sim {
namespace {

using hook::Use;

/// To shared memory, for a stray address.
constexpr std::size_t kNear = 64 << 10;

const char* verb_of(Use use) { return use == Use::kRead ? "reads" : "writes"; }

Direction direction_of(Use use) {
  if (use == Use::kRead) return Direction::kRead;
  return use == Use::kWrite ? Direction::kWrite : Direction::kAtomic;
}

StageRecorder::Memory memory_of(const Array& array) {
  const bool shared = array.kind == Array::Kind::kShared;
  const bool dynamic = array.data() == dynamic_shared_memory().data();
  return {dynamic ? std::string_view() : array.label.name, shared ? Space::kShared : Space::kGlobal,
          array.bytes(), array.read_only};
}

bool is_near(Extent extent, std::uintptr_t address) {
  return extent.bytes > 0 &&
         Extent{extent.first - kNear, extent.bytes + (2 * kNear)}.holds(address, 1);
}

ArrayLabel with_element(ArrayLabel label, std::size_t bytes) {
  if (label.element_bytes == 0) label.element_bytes = static_cast<int>(bytes);
  return label;
}

}  // namespace

void Core::reset_shared(Array& array) const {
  if (!simulation_->watches) return;
  fill_with_unset(array.bytes());
  std::ranges::fill(array.shadow->written(), 0);
}

const Array* Core::find_shared(std::uintptr_t address, std::size_t bytes, Use use,
                               const void* code) {
  for (const Array& array : shared_) {
    if (array.extent.holds(address, bytes)) return &array;
  }
  std::vector<Symbol> all = simulation_->module->shared_variables();
  const Extent dynamic = Extent::of(dynamic_shared_memory().data(), dynamic_shared_memory().size());
  const auto given = static_cast<std::size_t>(simulation_->shared_bytes);
  all.push_back({kDynamicSharedName, {dynamic.first, given}});
  for (const auto& [name, extent] : all) {
    if (!extent.holds(address, bytes)) continue;
    Array& array = shared_.emplace_back(
        Array{extent, {name, static_cast<i64>(extent.bytes), 0}, Array::Kind::kShared});
    if (simulation_->watches) array.shadow = std::make_unique<Shadow>(extent.bytes);
    reset_shared(array);
    return &array;
  }
  all.pop_back();
  if (std::ranges::any_of(all, [&](const Symbol& one) { return is_near(one.extent, address); }) &&
      !dynamic.holds(address, 1)) {
    stop(Fault::kOutOfBounds,
         fmt::format("{} outside its __shared__ arrays{}", verb_of(use),
                     simulation_->in_program ? "" : tile_hint(simulation_->block)),
         code);
  }
  if (!is_near(dynamic, address)) return nullptr;
  stop(
      Fault::kOutOfBounds,
      fmt::format(
          "{} byte {} of its dynamic shared memory, and the launch gives it {} bytes: {} sets that",
          verb_of(use), static_cast<i64>(address - dynamic.first), given,
          simulation_->in_program ? "the third number in <<<…>>>" : "--shared"),
      code);
}

const Array* Core::find_array(std::uintptr_t address, std::size_t bytes, Use use,
                              const void* code) {
  if (lane_->fiber->stack().holds(address, bytes)) return nullptr;
  const auto remembered = [&](const Array* array) {
    return arrays_by_code_[reinterpret_cast<std::uintptr_t>(code) / 4 % arrays_by_code_.size()] =
               array;
  };
  const char* const verb = verb_of(use);
  if (Array* const array = simulation_->memory->near(address)) {
    if (array->freed) {
      stop(Fault::kOutOfBounds, fmt::format("{} {}, which has been freed", verb, array->label.name),
           code);
    }
    if (!array->extent.holds(address, bytes)) {
      stop(Fault::kOutOfBounds,
           with_element(array->label, bytes).out_of_bounds(verb, array->offset_of(address)), code);
    }
    if (simulation_->on_first_use) {
      const std::scoped_lock lock(grid_->mutex);
      if (grid_->used.insert(array).second) simulation_->on_first_use(*array);
    }
    return remembered(array);
  }
  const bool own = simulation_->closure.holds(address, bytes) || is_index_variable(address) ||
                   simulation_->module->is_constant(address);
  if (own && use == Use::kRead) return nullptr;
  if (const Array* const array = find_shared(address, bytes, use, code)) return remembered(array);
  if (!simulation_->in_program) stop(Fault::kOutOfBounds, strays(verb), code);
  if (address < kNear) {
    stop(Fault::kOutOfBounds, fmt::format("{} through a null pointer", verb), code);
  }
  stop(Fault::kHostPointer,
       fmt::format(
           "{} the host's memory: a kernel needs a pointer from cudaMalloc or cudaMallocManaged",
           verb),
       code);
}

void Core::examine(const Array& array, std::uintptr_t address, std::size_t bytes, Use use,
                   Caller caller, bool is_volatile) {
  const i64 offset = array.offset_of(address);
  if (use != Use::kRead && array.read_only) {
    stop(Fault::kOutOfBounds, with_element(array.label, bytes).written_though_input(offset),
         caller.code);
  }
  // Old reductions use volatile to pass values within a warp, whose lanes a GPU keeps in step.
  if (is_volatile) converge(caller);
  if (tracing_ && array.kind != Array::Kind::kConstant) {
    log_.touch(number() % kWarpSize, position_of(caller), array, offset, static_cast<int>(bytes),
               direction_of(use));
  }
  if (recorder_ != nullptr && array.kind != Array::Kind::kConstant) {
    recorder_->touch(static_cast<int>(number()), memory_of(array), offset, static_cast<int>(bytes),
                     direction_of(use));
  }
  if (array.shadow == nullptr) return;
  const auto at = static_cast<std::size_t>(offset);
  if (use == Use::kRead) {
    watch_.read(array, at, bytes, is_volatile, caller.code);
  } else if (use == Use::kWrite) {
    watch_.write(array, at, bytes, is_volatile, caller.code);
  } else {
    watch_.atomic(array, at, bytes, use, caller.code);
  }
}

void Core::touch_range(std::uintptr_t address, std::size_t bytes, Use use, Caller caller) {
  const Array* const array = bytes > 0 ? find_array(address, bytes, use, caller.code) : nullptr;
  if (array == nullptr) return;
  if (tracing_ && array->kind != Array::Kind::kConstant) {
    // A GPU moves a struct that is not aligned to its size member by member.
    const int piece = bytes > 4 && (bytes | address) % 4 == 0 ? 4 : 1;
    for (i64 done = 0; std::cmp_less(done, bytes); done += piece) {
      log_.touch(number() % kWarpSize, position_of(caller), *array,
                 array->offset_of(address) + done, piece, direction_of(use));
    }
  }
  const bool was_tracing = std::exchange(tracing_, false);
  examine(*array, address, bytes, use, caller, false);
  tracing_ = was_tracing;
}

void Core::stop_at_index(long index, const char* type, const void* code) {
  const bool has_tile =
      index >= 0 && !simulation_->in_program && simulation_->module->shared_bytes() > 0;
  stop(Fault::kOutOfBounds,
       fmt::format("uses index {} of an array {}{}", index, type,
                   has_tile ? tile_hint(simulation_->block) : ""),
       code);
}

void Core::stop_misaligned(Use use, std::size_t bytes, const void* code) {
  stop(Fault::kOutOfBounds, misaligned(verb_of(use), bytes), code);
}

}  // namespace gridlens::sim

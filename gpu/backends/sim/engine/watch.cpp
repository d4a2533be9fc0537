#include "gpu/backends/sim/engine/watch.hpp"

#include <fmt/core.h>

#include <cstring>

namespace gridlens::sim {
namespace {

Stamp marked(Stamp stamp, bool is_volatile) {
  return {stamp.bits | (is_volatile ? Stamp::kVolatile : 0)};
}

void mark_written(const Array& array, std::size_t offset, std::size_t bytes) {
  u8* const marks = array.shadow->written().data() + offset;
  // A store that changed nothing would still take the line from the other cores' caches.
  if (bytes > 1 || *marks == 0) std::memset(marks, 1, bytes);
}

/// "tile[12]". A shared array's elements are taken to be as large as the access.
std::string element_of(const Array& array, std::size_t offset, std::size_t bytes) {
  ArrayLabel label = array.label;
  if (label.element_bytes == 0) label.element_bytes = static_cast<int>(bytes);
  if (label.bytes == label.element_bytes && label.pixels.area() == 0) return label.name;
  return label.element(static_cast<i64>(offset));
}

}  // namespace

void Watch::begin_block(i64 block) {
  block_ = block;
  tick_ = block_barrier_ = 0;
  warp_barriers_ = {};
}

inline bool Watch::is_ordered(Stamp earlier, const Array& array) const {
  if (earlier.block() != now_.block()) {
    return earlier.block() < first_block_ || array.kind == Array::Kind::kShared;
  }
  const u32 warp = now_.thread() / kWarpSize;
  return earlier.tick() < block_barrier_ || earlier.thread() == now_.thread() ||
         (earlier.thread() / kWarpSize == warp && earlier.tick() < warp_barriers_[warp]);
}

void Watch::require_written(const Use& use) {
  const auto marks = use.array->shadow->written().subspan(use.offset, use.bytes);
  // A struct may be copied with members that are not yet set.
  if (std::ranges::count(marks, 1) > 0 || has(Concern::kUninitialised)) return;
  if (!use.array->is_blank(use.offset, use.bytes)) return;
  note(Concern::kUninitialised, Fault::kUninitialised, now_.thread(),
       fmt::format("reads {}{}, which nothing has written",
                   element_of(*use.array, use.offset, use.bytes),
                   use.array->kind == Array::Kind::kShared ? " of shared memory" : ""),
       use.code);
}

void Watch::read(const Array& array, std::size_t offset, std::size_t bytes, bool is_volatile,
                 const void* code) {
  if (pending_.array == &array && offset - pending_.offset < pending_.bytes) settle_write();
  const Shadow& shadow = *array.shadow;
  const Stamp stamp = marked(now_, is_volatile);
  if (shadow.written()[offset] == 0) require_written({&array, offset, bytes, stamp, code});
  shadow.for_each_cell(offset, bytes, [&](std::size_t cell) {
    if (const Stamp writer = shadow.writer(cell); !is_ordered(writer, array)) [[unlikely]] {
      note_race({&array, offset, bytes, stamp, code, false, writer, true});
    }
    // An earlier reader stays for as long as a write could race with it.
    if (is_ordered(shadow.reader(cell), array)) shadow.set_reader(cell, stamp);
  });
}

void Watch::find_rival_of_write(Use& use) const {
  const Shadow& shadow = *use.array->shadow;
  shadow.for_each_cell(use.offset, use.bytes, [&](std::size_t cell) {
    const Stamp writer = shadow.writer(cell);
    const Stamp reader = shadow.reader(cell);
    if (!is_ordered(writer, *use.array) && !(writer.is_atomic() && use.stamp.is_atomic())) {
      use.rival = writer;
      use.rival_wrote = true;
    } else if (!use.rival_wrote && !is_ordered(reader, *use.array)) {
      use.rival = reader;
    }
  });
}

void Watch::write(const Array& array, std::size_t offset, std::size_t bytes, bool is_volatile,
                  const void* code) {
  settle();
  if (is_volatile) note_ordering(has_signal_);
  pending_ = {&array, offset, bytes, marked(now_, is_volatile), code, true};
  find_rival_of_write(pending_);
  if (pending_.rival.bits != 0) {
    std::memcpy(overwritten_.data(), array.data() + offset, std::min(bytes, overwritten_.size()));
  }
  mark_written(array, offset, bytes);
  const bool other_thread =
      last_writer_.block() != now_.block() || last_writer_.thread() != now_.thread();
  if (array.kind == Array::Kind::kGlobal && other_thread) {
    ++writing_threads_;
    last_writer_ = now_;
  }
}

/// A write is stamped only now, so that a core that finds the stamp also finds the value.
void Watch::settle_write() {
  const Use use = std::exchange(pending_, {});
  const Shadow& shadow = *use.array->shadow;
  shadow.for_each_cell(use.offset, use.bytes,
                       [&](std::size_t cell) { shadow.set_writer(cell, use.stamp); });
  if (use.rival.bits == 0) return;
  const std::size_t compared = std::min(use.bytes, overwritten_.size());
  if (std::memcmp(overwritten_.data(), use.array->data() + use.offset, compared) != 0) {
    note_race(use);
  } else if (use.rival_wrote && !has(Concern::kSameValue)) {
    note_same_value(use);
  }
}

void Watch::atomic(const Array& array, std::size_t offset, std::size_t bytes, hook::Use use,
                   const void* code) {
  settle();
  note_ordering(has_signal_);
  // One that tests may rightly be beside plain reads, and is stamped as volatile to say so.
  Use own{&array, offset, bytes, marked({now_.bits | Stamp::kAtomic}, use != hook::Use::kAtomic),
          code,   true};
  if (use != hook::Use::kExchange) require_written(own);
  mark_written(array, offset, bytes);
  writing_threads_ += array.kind == Array::Kind::kGlobal ? 1 : 0;
  find_rival_of_write(own);
  if (own.rival_wrote || (own.rival.bits != 0 && use == hook::Use::kAtomic)) note_race(own);
  if (use >= hook::Use::kSwap) return;
  const Shadow& shadow = *array.shadow;
  // Another thread's atomic stays for as long as this one's reads could race with it.
  shadow.for_each_cell(offset, bytes, [&](std::size_t cell) {
    if (is_ordered(shadow.writer(cell), array)) shadow.set_writer(cell, own.stamp);
  });
}

std::string Watch::name_of(Stamp stamp) const {
  const std::string name =
      thread_name(simulation_->grid, simulation_->block,
                  static_cast<i64>(stamp.block() - first_block_), stamp.thread());
  return stamp.block() == now_.block() ? name.substr(0, name.find(" of block")) : name;
}

void Watch::note_race(const Use& use) {
  const bool same_block = use.rival.block() == use.stamp.block();
  const bool lockstep = same_block && use.stamp.is_volatile() && use.rival.is_volatile() &&
                        use.rival.thread() / kWarpSize == use.stamp.thread() / kWarpSize;
  const bool early_read = !use.writes && use.rival.is_atomic() && use.rival.is_volatile();
  const Concern mild = early_read ? Concern::kEarlyRead : Concern::kLockstep;
  if (*fenced_ || has(lockstep || early_read ? mild : Concern::kRace)) return;
  const std::string deed =
      fmt::format("{} {}{}, which {} {}", use.writes ? "writes" : "reads",
                  element_of(*use.array, use.offset, use.bytes),
                  use.array->kind == Array::Kind::kShared ? " of shared memory" : "",
                  name_of(use.rival), use.rival_wrote ? "writes" : "reads");
  if (early_read) {
    note(mild, {}, use.stamp.thread(),
         deed + " by an atomic, so the value may not be the final one", use.code);
    return;
  }
  if (lockstep) {
    note(Concern::kLockstep, {}, use.stamp.thread(),
         deed + ". That relies on a warp's lanes keeping in step, which only __syncwarp() promises",
         use.code);
    return;
  }
  note(Concern::kRace, Fault::kRace, use.stamp.thread(),
       deed + (same_block ? ", with no __syncthreads() between them: a race"
                          : ": a race, since blocks run in any order"),
       use.code);
}

void Watch::note_same_value(const Use& use) {
  const auto past_the_edge = [&](Stamp stamp) {
    const Dim3 block = simulation_->grid.at(static_cast<i64>(stamp.block() - first_block_));
    const Dim3 thread = simulation_->block.at(stamp.thread());
    const Size domain = simulation_->domain;
    return domain.area() > 0 && use.array->kind == Array::Kind::kGlobal &&
           (std::cmp_greater_equal((block.x * simulation_->block.x) + thread.x, domain.width) ||
            std::cmp_greater_equal((block.y * simulation_->block.y) + thread.y, domain.height));
  };
  note(Concern::kSameValue, {}, use.stamp.thread(),
       fmt::format("writes the same value to {} as {}: {}",
                   element_of(*use.array, use.offset, use.bytes), name_of(use.rival),
                   past_the_edge(use.stamp) || past_the_edge(use.rival)
                       ? "threads past the edge write too, so check both x and y"
                       : "one of them would do"),
       use.code);
}

void Watch::note(Concern concern, std::optional<Fault> fault, u32 thread, const std::string& deed,
                 const void* code) {
  if (has(concern)) return;
  findings_.at(static_cast<std::size_t>(concern)) = {
      fault, block_,
      thread_name(simulation_->grid, simulation_->block, block_, thread) + ' ' + deed, code};
}

}  // namespace gridlens::sim

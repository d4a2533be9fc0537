#include "gpu/backends/sim/engine/core.hpp"

#include <fmt/core.h>

#include "gpu/backends/sim/compiler/module.hpp"

// What cuda/device.hpp declares.
extern "C" {
__thread uint3 gridlens_sim_thread_index, gridlens_sim_block_index;
__thread uint3 gridlens_sim_block_size, gridlens_sim_grid_size;
alignas(128) __thread gridlens::u8 gridlens_sim_dynamic_shared[gridlens::kH100.shared_per_block];
}

namespace gridlens::sim {
namespace {

/// A lane that spins, as on a lock, lets the others run after so many basic blocks.
constexpr i64 kTurn = 1 << 16;

uint3 to_uint3(Dim3 value) { return {value.x, value.y, value.z}; }

template <class Visit>
void for_each_lane(u32 mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::size_t>(std::countr_zero(mask)));
}

}  // namespace

std::span<u8> dynamic_shared_memory() { return gridlens_sim_dynamic_shared; }

bool is_index_variable(std::uintptr_t address) {
  return std::ranges::any_of(
      std::array{&gridlens_sim_thread_index, &gridlens_sim_block_index, &gridlens_sim_block_size,
                 &gridlens_sim_grid_size},
      [&](const uint3* variable) { return Extent::of(variable, sizeof(uint3)).holds(address, 1); });
}

Core::Core(Grid& grid)
    : grid_(&grid),
      simulation_(grid.simulation),
      recorder_(simulation_->recorder),
      lanes_(static_cast<std::size_t>(simulation_->block.count())),
      watch_(*simulation_, grid.first_block, grid.fenced) {
  for (i64 number = 0; Lane& lane : lanes_) lane.index = to_uint3(simulation_->block.at(number++));
  arrays_by_code_.fill(&none_);
  if (sees_accesses() && simulation_->module->counts_operations()) report_.traffic.operations = 0;
}

Core::~Core() {
  for (Fiber* const fiber : idle_) Fiber::give_back(*fiber);
}

bool Core::run_block(i64 block, bool traced) {
  block_ = block;
  traced_block_ = traced;
  since_block_ = {};
  gridlens_sim_block_index = to_uint3(simulation_->grid.at(block));
  gridlens_sim_block_size = to_uint3(simulation_->block);
  gridlens_sim_grid_size = to_uint3(simulation_->grid);
  watch_.begin_block(block);
  for (Array& array : shared_) reset_shared(array);
  for (int number = 0; Lane& lane : lanes_) {
    const bool left_out =
        simulation_->only_visited_warp && number++ / kWarpSize != simulation_->visited_warp;
    lane.state = left_out ? State::kDone : State::kReady;
  }
  i64 rounds = 0;
  do {
    // A loop with a barrier in it never uses up a turn.
    if (++rounds % 256 == 0) {
      lane_ = &*std::ranges::min_element(lanes_, {}, &Lane::state);
      if (is_overdue()) note_fault(Fault::kTimeLimit, overdue_deed(), lane_->position.code);
      stopped_ = stopped_ || is_called_off();
    }
    for (std::size_t warp = 0; warp * kWarpSize < lanes_.size() && !stopped_; ++warp) {
      run_warp(warp);
    }
  } while (!stopped_ && release_block());
  return !stopped_;
}

u32 Core::lanes_in(std::span<const Lane> warp, State state) {
  u32 mask = 0;
  for (std::size_t i = 0; i < warp.size(); ++i) mask |= (warp[i].state == state ? 1U : 0U) << i;
  return mask;
}

void Core::run_warp(std::size_t index) {
  const std::span<Lane> rest = std::span(lanes_).subspan(index * kWarpSize);
  const std::span<Lane> warp = rest.first(std::min<std::size_t>(rest.size(), kWarpSize));
  tracing_ =
      traced_block_ && (!simulation_->visit || std::cmp_equal(index, simulation_->visited_warp));
  entries_ = 0;
  fuel_ = tracing_ ? 0 : kTurn;
  turn_over_ = false;
  do {
    for (waiting_turn_ = warp; next_lane() != nullptr;) run_lanes();
    if (stopped_) return;
    if (tracing_) merge_log(lanes_in(warp, State::kReady));
  } while (release_lanes(index, warp) && !turn_over_);
  if (tracing_) merge_log(0);
}

void Core::merge_log(u32 unfinished) {
  report_.traced_entries += log_.merge(
      unfinished, [this](Access& access, const void* code) { count_request(access, code); });
}

Core::Lane* Core::next_lane() {
  for (; !waiting_turn_.empty() && !stopped_; waiting_turn_ = waiting_turn_.subspan(1)) {
    Lane& lane = waiting_turn_.front();
    const auto place = static_cast<std::size_t>(&lane - lanes_.data()) % kWarpSize;
    if (lane.state == State::kReady && !(tracing_ && log_.full(place))) return &lane;
  }
  return nullptr;
}

Context& Core::turn_to_next() {
  Lane* const lane = next_lane();
  if (lane == nullptr || (lane->fiber == nullptr && idle_.empty())) return scheduler_;
  if (lane->fiber == nullptr) {
    lane->fiber = idle_.back();
    idle_.pop_back();
  }
  waiting_turn_ = waiting_turn_.subspan(1);
  lane_ = lane;
  gridlens_sim_thread_index = lane->index;
  watch_.turn_to(static_cast<u32>(number()));
  return *lane->fiber;
}

void Core::run_lanes() {
  if (idle_.empty()) {
    idle_.push_back(&Fiber::take());
    idle_.back()->work = []() -> Context& { return running->run_new_lanes(); };
  }
  running = this;
  scheduler_.switch_to(turn_to_next());
  running = nullptr;
}

Context& Core::run_new_lanes() {
  Fiber* const own = lane_->fiber;
  while (true) {
    simulation_->run_thread(std::bit_cast<const void*>(simulation_->closure.first));
    watch_.settle();
    lane_->state = State::kDone;
    idle_.push_back(std::exchange(lane_->fiber, nullptr));
    if (Context& next = turn_to_next(); &next != own) return next;
  }
}

u32 Core::complete_groups(std::span<const Lane> warp, u32 waiting, u32 alive) {
  u32 complete = 0;
  u32 mismatched = 0;
  for (u32 rest = waiting; rest != 0;) {
    const u32 mask = warp[static_cast<std::size_t>(std::countr_zero(rest))].mask & alive;
    u32 group = 0;
    for_each_lane(rest,
                  [&](std::size_t i) { group |= ((warp[i].mask & alive) == mask ? 1U : 0U) << i; });
    if (group == mask) complete |= group;
    if ((mask & ~waiting) == 0) mismatched |= group;
    rest &= ~group;
  }
  // Masks that disagree are undefined in CUDA, and a GPU mostly lets them pass.
  return complete != 0 ? complete : mismatched;
}

/// Returns whether any lane of the warp can run.
bool Core::release_lanes(std::size_t index, std::span<Lane> warp) {
  const u32 waiting = lanes_in(warp, State::kAtWarpBarrier);
  const u32 converging = lanes_in(warp, State::kConverging);
  const u32 ready = lanes_in(warp, State::kReady);
  const u32 alive = waiting | converging | ready | lanes_in(warp, State::kAtBlockBarrier);
  u32 released = complete_groups(warp, waiting, alive);
  for_each_lane(released, [&](std::size_t i) {
    warp[i].mask &= alive;
    warp[i].exchanged = warp[i].value;
  });
  if (released != 0) watch_.pass_warp_barrier(index);
  if ((released | ready) == 0 || turn_over_) {
    u64 least = std::numeric_limits<u64>::max();
    for_each_lane(converging,
                  [&](std::size_t i) { least = std::min(least, warp[i].position.rank()); });
    u32 together = 0;
    for_each_lane(converging, [&](std::size_t i) {
      // Those further on may be what the others are spinning for.
      if (warp[i].position.rank() == least || (turn_over_ && ready == 0)) together |= 1U << i;
    });
    for_each_lane(together, [&](std::size_t i) { warp[i].mask = together; });
    released |= together;
  }
  for_each_lane(released, [&](std::size_t i) { warp[i].state = State::kReady; });
  return (released | ready) != 0;
}

bool Core::release_block() {
  const auto first = [&](auto test) { return std::ranges::find_if(lanes_, test); };
  const auto first_in = [&](State state) {
    return first([&](const Lane& lane) { return lane.state == state; });
  };
  if (first_in(State::kReady) != lanes_.end()) return true;
  if (const auto stuck = first_in(State::kAtWarpBarrier); stuck != lanes_.end()) {
    lane_ = &*stuck;
    note_fault(Fault::kBarrier,
               fmt::format("waits for the lanes of the mask {:#010x}, and not all of them come",
                           stuck->mask),
               stuck->position.code);
    return false;
  }
  const auto line_of = [](const Lane& lane) {
    return lane.state == State::kAtBlockBarrier ? lane.line : -1;
  };
  const Lane& last = *std::ranges::max_element(lanes_, {}, line_of);
  if (recorder_ != nullptr) recorder_->end_stage(std::max(line_of(last), 0));
  if (last.state == State::kDone) return false;

  const auto absent = first([&](const Lane& lane) { return line_of(lane) != last.line; });
  if (absent != lanes_.end() && !simulation_->only_visited_warp) {
    // A GPU lets the block go on, and so does this.
    watch_.note(
        Concern::kBarrier, Fault::kBarrier, static_cast<u32>(absent - lanes_.begin()),
        fmt::format(
            "{}: only {} of the block's {} threads reach this __syncthreads(), and all must",
            absent->state == State::kDone
                ? "has returned"
                : fmt::format("waits at another barrier, on line {}", absent->line),
            std::ranges::count(lanes_, last.line, line_of), lanes_.size()),
        last.position.code);
  }
  votes_ = 0;
  for (Lane& lane : lanes_) {
    if (lane.state == State::kDone) continue;
    votes_ += lane.vote ? 1 : 0;
    lane.state = State::kReady;
  }
  watch_.pass_block_barrier();
  return true;
}

Position Core::position_of(Caller caller) const {
  return {caller.code,
          static_cast<u32>(Extent::of(caller.frame, 0).first - lane_->fiber->stack().first)};
}

void Core::wait(State state, Caller caller) {
  lane_->state = state;
  lane_->position = position_of(caller);
  watch_.settle();
  Fiber& own = *lane_->fiber;
  own.switch_to(turn_to_next());
}

int Core::wait_for_block(bool vote, int line, Caller caller) {
  lane_->vote = vote;
  lane_->line = line;
  wait(State::kAtBlockBarrier, caller);
  return votes_;
}

u32 Core::wait_for_warp(u32 mask, u64 value, Caller caller) {
  lane_->mask = mask | (1U << (number() % kWarpSize));
  lane_->value = value;
  if (recorder_ != nullptr) recorder_->shuffle(static_cast<int>(number()));
  wait(State::kAtWarpBarrier, caller);
  return lane_->mask;
}

u32 Core::converge(Caller caller) {
  wait(State::kConverging, caller);
  return lane_->mask;
}

bool Core::is_overdue() const {
  const float limit = simulation_->seconds_per_block;
  return limit > 0 && since_block_.milliseconds() > 1000 * limit;
}

std::string Core::overdue_deed() const {
  return fmt::format(
      "is still here when its block has run for the time limit of {:g} s: does each loop end?",
      simulation_->seconds_per_block);
}

bool Core::is_called_off() const {
  return grid_->failed_block < block_ || (simulation_->cancelled && simulation_->cancelled());
}

void Core::take_stock(Caller caller) {
  fuel_ = tracing_ ? 0 : kTurn;
  if (tracing_) {
    log_.enter(number() % kWarpSize, position_of(caller));
    if (std::optional<i64>& operations = report_.traffic.operations) {
      *operations += simulation_->module->operations_at(caller.code);
    }
    if (log_.full(number() % kWarpSize)) wait(State::kReady, caller);
    if (++entries_ % kTurn != 0) return;
  }
  if (is_overdue()) stop(Fault::kTimeLimit, overdue_deed(), caller.code);
  stopped_ = is_called_off();
  // The log is emptied for the next warp, which costs the lanes their step: so that is put off.
  turn_over_ = !tracing_ || (entries_ > 256 * kTurn && !simulation_->only_visited_warp);
  if (turn_over_ || stopped_) wait(State::kReady, caller);
}

void Core::count_request(Access& access, const void* code) {
  const auto [found, is_new] = lines_.try_emplace(code);
  if (is_new) found->second = simulation_->module->line_in(simulation_->file, code);
  access.site.line = found->second;
  report_.traffic.add(access);
  if (simulation_->visit) simulation_->visit(access);
}

void Core::note_wild_cast(const void* code) {
  static const std::string kDeed =
      "converts a float to an integer type that cannot hold it, which a GPU does in its own way: "
      "clamp it first";
  watch_.note(Concern::kWildCast, {}, static_cast<u32>(number()), kDeed, code);
}

void Core::note_absent_lane(u32 lane, const void* code) {
  static const std::string kDeed =
      "shuffles from a lane that has returned, whose value is undefined on a GPU: keep the threads "
      "past the end, with a value that does no harm";
  const std::size_t other = warp_start() + lane;
  if (other >= lanes_.size() || lanes_[other].state != State::kDone) return;
  watch_.note(Concern::kReturnedLane, {}, static_cast<u32>(number()), kDeed, code);
}

void Core::print(std::string_view text) {
  constexpr std::size_t kBufferBytes = 8 << 20;  // As CUDA's has.
  const std::size_t so_far = grid_->printed_bytes += text.size();
  if (so_far < kBufferBytes) report_.printed[block_] += text;
}

void Core::note_fault(Fault fault, const std::string& deed, const void* code) {
  report_.fault = {
      fault, block_,
      thread_name(simulation_->grid, simulation_->block, block_, static_cast<i64>(number())) + ' ' +
          deed,
      code};
  stopped_ = true;
  for (i64 known = grid_->failed_block; block_ < known;) {
    grid_->failed_block.compare_exchange_weak(known, block_);
  }
}

void Core::stop(Fault fault, const std::string& deed, const void* code) {
  note_fault(fault, deed, code);
  while (true) lane_->fiber->switch_to(scheduler_);
}

}  // namespace gridlens::sim

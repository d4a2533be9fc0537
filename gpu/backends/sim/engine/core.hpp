// One of the host's threads, which runs a launch's blocks as an SM would: each lane up to the point
// where it has to wait for others.
#pragma once

#include <list>
#include <mutex>
#include <set>

#include "gpu/backends/sim/engine/fiber.hpp"
#include "gpu/backends/sim/engine/warp_log.hpp"
#include "gpu/backends/sim/engine/watch.hpp"
#include "gpu/core/support/stopwatch.hpp"

namespace gridlens::sim {

/// What the cores of a launch have in common.
struct Grid {
  const Simulation* simulation;
  u64 first_block;  ///< As a Stamp counts them.
  std::atomic<bool> fenced = false;
  std::atomic<i64> failed_block = std::numeric_limits<i64>::max();  ///< The first so far.
  std::atomic<std::size_t> printed_bytes = 0;
  std::mutex mutex{};
  std::set<const Array*> used{};
};

/// What a core has found in its blocks.
struct CoreReport {
  std::optional<Finding> fault;
  Traffic traffic;
  i64 traced_entries = 0;
  std::map<i64, std::string> printed;  ///< By block.
};

class Core {
 public:
  /// That of this thread, while it runs a kernel's code; else null.
  static inline thread_local Core* running __attribute__((tls_model("initial-exec"))) = nullptr;

  explicit Core(Grid& grid);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  /// Returns whether the launch goes on.
  bool run_block(i64 block, bool traced);

  [[nodiscard]] CoreReport& report() { return report_; }
  [[nodiscard]] const Watch& watch() const { return watch_; }
  [[nodiscard]] const std::list<Array>& shared_arrays() const { return shared_; }

  // For the lane that is running. `code` is in the kernel, and `frame` is its stack pointer there.
  struct Caller {
    const void* code;
    const void* frame;
  };
  void enter_basic_block(Caller caller) {
    if (--fuel_ < 0) {
      [[unlikely]] take_stock(caller);
    }
  }
  void touch(std::uintptr_t address, std::size_t bytes, hook::Use use, Caller caller,
             bool is_volatile = false) {
    const Array* array =
        arrays_by_code_[reinterpret_cast<std::uintptr_t>(caller.code) / 4 % arrays_by_code_.size()];
    if (!array->extent.holds(address, bytes)) [[unlikely]] {
      array = find_array(address, bytes, use, caller.code);
      if (array == nullptr) return;
    }
    const bool plain = use == hook::Use::kRead && array->shadow == nullptr && !tracing_ &&
                       !is_volatile && recorder_ == nullptr;
    if (!plain) examine(*array, address, bytes, use, caller, is_volatile);
  }
  /// A kernel that reports no other accesses is not looked at for its atomics either.
  [[nodiscard]] bool sees_accesses() const { return simulation_->module != nullptr; }
  /// Of a struct, or of memcpy.
  void touch_range(std::uintptr_t address, std::size_t bytes, hook::Use use, Caller caller);
  int wait_for_block(bool vote, int line, Caller caller);
  /// Returns the lanes that have come, whose values are then `offered`.
  u32 wait_for_warp(u32 mask, u64 value, Caller caller);
  /// Waits for the lanes that are on their way here, and returns them.
  u32 converge(Caller caller);
  [[nodiscard]] u64 offered(u32 lane) const { return lanes_[warp_start() + lane].exchanged; }
  void fence() { watch_.pass_fence(); }
  void note_wild_cast(const void* code);
  /// A shuffle has named a lane of this warp that has not come.
  void note_absent_lane(u32 lane, const void* code);
  void print(std::string_view text);
  [[noreturn]] void stop(Fault fault, const std::string& deed, const void* code);
  [[noreturn]] void stop_at_index(long index, const char* type, const void* code);
  [[noreturn]] void stop_misaligned(hook::Use use, std::size_t bytes, const void* code);

 private:
  enum class State : u8 { kReady, kAtBlockBarrier, kAtWarpBarrier, kConverging, kDone };

  /// A CUDA thread.
  struct Lane {
    Fiber* fiber = nullptr;  ///< From its start to its end.
    uint3 index{};
    State state = State::kDone;
    bool vote = false;
    int line = 0;       ///< Of its barrier.
    u32 mask = 0;       ///< The lanes that it waits for, and then those that came.
    u64 value = 0;      ///< What it offers them.
    u64 exchanged = 0;  ///< The same, once all have come.
    Position position{};
  };

  [[nodiscard]] std::size_t number() const {
    return static_cast<std::size_t>(lane_ - lanes_.data());
  }
  [[nodiscard]] std::size_t warp_start() const { return number() / kWarpSize * kWarpSize; }
  [[nodiscard]] Position position_of(Caller caller) const;
  static u32 lanes_in(std::span<const Lane> warp, State state);

  void run_warp(std::size_t index);
  // A lane that waits or ends switches straight to the next, which halves the switches.
  Lane* next_lane();
  /// Makes the next lane the running one, and returns its fiber; or else the scheduler.
  Context& turn_to_next();
  void run_lanes();
  /// On a fiber, until the next lane has one of its own.
  Context& run_new_lanes();
  void merge_log(u32 unfinished);
  void wait(State state, Caller caller);
  void take_stock(Caller caller);
  [[nodiscard]] bool is_overdue() const;
  [[nodiscard]] std::string overdue_deed() const;
  [[nodiscard]] bool is_called_off() const;
  /// The waiting lanes whose mask's other lanes wait too, with the same mask.
  static u32 complete_groups(std::span<const Lane> warp, u32 waiting, u32 alive);
  bool release_lanes(std::size_t index, std::span<Lane> warp);
  /// Returns whether any lane goes on.
  bool release_block();
  void note_fault(Fault fault, const std::string& deed, const void* code);
  void count_request(Access& access, const void* code);

  // In addresses.cpp.
  /// Null for the lane's own variables.
  const Array* find_array(std::uintptr_t address, std::size_t bytes, hook::Use use,
                          const void* code);
  const Array* find_shared(std::uintptr_t address, std::size_t bytes, hook::Use use,
                           const void* code);
  void reset_shared(Array& array) const;
  void examine(const Array& array, std::uintptr_t address, std::size_t bytes, hook::Use use,
               Caller caller, bool is_volatile);

  Grid* grid_;
  const Simulation* simulation_;
  StageRecorder* recorder_;
  i64 fuel_ = 0;     ///< The basic blocks until `take_stock`.
  i64 entries_ = 0;  ///< The basic blocks that have been traced in this warp's turn.
  bool tracing_ = false;
  bool turn_over_ = false;  ///< Whether the other warps are to have a turn.
  bool stopped_ = false;
  i64 block_ = 0;
  bool traced_block_ = false;
  Stopwatch since_block_;
  std::vector<Lane> lanes_;
  Lane* lane_ = nullptr;
  std::span<Lane> waiting_turn_;  ///< The rest of the warp.
  Context scheduler_;
  std::vector<Fiber*> idle_;
  int votes_ = 0;

  Array none_;
  std::array<const Array*, 256>
      arrays_by_code_{};  ///< The last that each place in the code has used.
  std::list<Array> shared_;
  Watch watch_;
  WarpLog log_;
  std::map<const void*, int> lines_;
  CoreReport report_;
};

/// That of the calling thread.
std::span<u8> dynamic_shared_memory();
inline constexpr const char* kDynamicSharedName = "shared";
/// Whether it is in the calling thread's threadIdx, blockIdx, blockDim or gridDim.
bool is_index_variable(std::uintptr_t address);

}  // namespace gridlens::sim

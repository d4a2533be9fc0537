// One of the host's threads, which runs blocks of a user's kernel as an SM would.
#pragma once

#include <boost/context/fiber.hpp>
#include <limits>
#include <thread>

#include "gpu/backends/sim/user_kernel/watch.hpp"

namespace gridlens::sim {

/// What the cores of a launch have in common.
struct Grid {
  Grid(const Module& kernel, const UserLaunch& shape, const UserMemory& given);

  const Module* module;
  UserLaunch launch;
  UserMemory memory;
  LoneArray in, out;
  std::atomic<i64> next_block = 0;
  std::atomic<bool> failed = false;
  std::atomic<bool> raced = false;
  std::atomic<std::size_t> printed = 0;
};

/// What a thread has done wrong.
struct Finding {
  Fault kind = Fault::kCrash;
  i64 block = 0;
  std::string text;
  const void* code = nullptr;
  int line = 0;  ///< Where there is no code.
};

/// It takes the grid's blocks in their order. A kernel cannot be unwound, so at a fault the core
/// stops for good, and must never be destroyed.
class Core {
 public:
  static constexpr i64 kNoBlock = std::numeric_limits<i64>::max();

  explicit Core(Grid& grid);

  /// The block that it is in, or has stopped in; kNoBlock once it is done.
  [[nodiscard]] i64 block() const { return block_; }
  /// Null unless it has stopped.
  [[nodiscard]] const Finding* fault() const { return stopped_ ? &fault_ : nullptr; }
  /// For when it is done: the first race or the like, which does not stop it.
  [[nodiscard]] const std::optional<Finding>& warning() const { return warning_; }

  /// What a kernel calls to reach the core that runs it.
  static GridlensHooks hooks(const Grid& grid);

 private:
  /// A CUDA thread.
  struct Lane {
    boost::context::fiber fiber;
    Extent stack;
    GridlensTriple index{};
    int barrier = 0;  ///< The line at which it waits; 0 once it has returned.
    bool vote = false;
  };

  void work();
  void add_lane(GridlensTriple index);
  void run_block();
  void require_one_barrier();
  int wait(bool vote, int line);
  void touch(std::uintptr_t address, std::size_t bytes, GridlensUse use, const void* code);
  void touch_shared(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code);
  void touch_static(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code);
  /// "thread (0, 0) writes", if this use races with that.
  std::optional<std::string> rival_in(RaceWatch& races, std::size_t offset,
                                      std::span<const u8> bytes, GridlensUse use);
  void touch_out(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code);
  [[nodiscard]] std::string name_of(const Lane& lane) const;
  void warn(const std::string& deed, const void* code);
  [[noreturn]] void stop(Fault kind, const std::string& deed, const void* code, int line = 0);

  Grid* grid_;
  std::vector<Lane> lanes_;
  Lane* lane_ = nullptr;  ///< The one that is running.
  boost::context::fiber scheduler_;
  GridlensPlace place_{};
  int votes_ = 0;
  bool ending_ = false;
  void* shared_ = nullptr;
  RaceWatch races_;
  std::optional<RaceWatch> static_races_;
  std::optional<Finding> warning_;
  Finding fault_;
  std::atomic<bool> stopped_ = false;
  std::atomic<i64> block_ = 0;
  std::jthread thread_;
};

}  // namespace gridlens::sim

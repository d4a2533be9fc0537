#pragma once

#include <span>

#include "gpu/analysis/stages.hpp"
#include "gpu/analysis/trace.hpp"

namespace gridlens {

/// The simulator tells it all that one block does, and it makes the block's stages of that.
class StageRecorder {
 public:
  static constexpr std::size_t kMostStages = 128;
  static constexpr int kMostCells = 4096;  ///< Of each array.

  struct Memory {
    std::string_view name;  ///< Empty for dynamic shared memory.
    Space space;
    std::span<const u8> bytes;
    bool read_only;
  };

  /// `across` is blockDim.x.
  StageRecorder(int threads, int across);

  /// It comes before the access itself.
  void touch(int thread, const Memory& memory, i64 offset, int bytes, Direction direction);
  void shuffle(int thread) { activate(thread); }
  void end_stage(int barrier_line);

  /// The source gives the arrays' types.
  [[nodiscard]] BlockStages finish(std::string_view source, std::string_view kernel) const;

 private:
  struct Touch {
    i64 offset;
    int bytes;
    int thread;
    int array;
    Direction direction;
  };
  /// Some of an array's bytes, at the end of a stage.
  struct Snapshot {
    i64 start = 0;
    std::vector<u8> bytes;
  };
  struct Used {
    std::string name;
    Space space;
    std::span<const u8> bytes;
    i64 start, end;  ///< Of what has been written.
    int widest = 1;  ///< Of its accesses.
  };
  struct Log {
    int barrier_line = 0;
    std::vector<u32> active;
    std::vector<Touch> touches{};
    std::vector<Snapshot> snapshots{};  ///< By the array.
  };

  void activate(int thread);
  [[nodiscard]] int index_of(const Memory& memory);
  [[nodiscard]] bool is_worked_on_together(int array) const;
  [[nodiscard]] i64 row_bytes(int array) const;
  /// `drawn` has the place among `arrays` of each that is used, or −1. `sources` has the cells that
  /// each thread has read since its last write.
  static void replay(const Log& log, std::span<const StageArray> arrays, std::span<const int> drawn,
                     std::vector<std::vector<int>>& sources, Stage& stage);

  int threads_, across_;
  std::vector<Used> used_;
  std::vector<Log> done_;
  Log current_;
  i64 stages_ = 0;
  i64 kept_touches_ = 0;
  std::vector<i64> accesses_;  ///< By the thread, in the current stage.
  i64 critical_path_ = 0;
};

}  // namespace gridlens

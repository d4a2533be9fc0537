// When and where each block of a launch ran: as recorded on a GPU, or by a model.
#pragma once

#include <vector>

#include "gpu/analysis/sweep.hpp"

namespace gridlens {

constexpr i64 kMaxRecordedBlocks = 1 << 20;
constexpr int kMaxSms = 1024;

/// Times are in nanoseconds from the first block's start or, in a model, in waves.
struct BlockRun {
  i64 start = 0;
  i64 end = 0;
  int sm = 0;
  bool operator==(const BlockRun&) const = default;
};

struct Replay {
  Origin origin;
  Size grid;
  int sms = 0;
  std::vector<BlockRun> blocks;  ///< Along the grid's x first.
};

/// Either kind, in the form that is drawn.
class Schedule {
 public:
  /// The replay must outlive it.
  explicit Schedule(const Replay& replay);
  /// The model: every block takes one unit of time, and blocks are dealt to the SMs in order.
  Schedule(i64 blocks, int sms, int resident);

  [[nodiscard]] bool modelled() const { return replay_ == nullptr; }
  [[nodiscard]] i64 blocks() const { return blocks_; }
  [[nodiscard]] int sms() const { return sms_; }
  /// The most blocks that an SM holds at once.
  [[nodiscard]] int resident() const { return resident_; }
  [[nodiscard]] i64 duration() const { return duration_; }
  /// The blocks over the most that all SMs hold at once.
  [[nodiscard]] double waves() const {
    return static_cast<double>(blocks_) / (static_cast<double>(sms_) * resident_);
  }

  [[nodiscard]] BlockRun block(i64 index) const;
  [[nodiscard]] int running(int sm, double time) const;
  [[nodiscard]] i64 finished(int sm, double time) const;
  [[nodiscard]] i64 finished(double time) const;

 private:
  struct Lane {
    std::vector<i64> starts, ends;  ///< Each in order.
  };

  /// In the model.
  [[nodiscard]] i64 dealt_to(int sm) const { return (blocks_ + sms_ - 1 - sm) / sms_; }

  const Replay* replay_ = nullptr;
  i64 blocks_;
  int sms_;
  int resident_ = 1;
  i64 duration_ = 1;
  std::vector<Lane> lanes_;
};

}  // namespace gridlens

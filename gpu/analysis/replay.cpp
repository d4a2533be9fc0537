#include "gpu/analysis/replay.hpp"

#include <algorithm>

namespace gridlens {
namespace {

i64 count_up_to(const std::vector<i64>& sorted, double time) {
  return std::ranges::upper_bound(sorted, static_cast<i64>(time)) - sorted.begin();
}

}  // namespace

Schedule::Schedule(const Replay& replay)
    : replay_(&replay),
      blocks_(std::ssize(replay.blocks)),
      sms_(replay.sms),
      lanes_(static_cast<std::size_t>(sms_)) {
  for (const auto& [start, end, sm] : replay.blocks) {
    Lane& lane = lanes_.at(static_cast<std::size_t>(sm));
    lane.starts.push_back(start);
    lane.ends.push_back(end);
    duration_ = std::max(duration_, end);
  }
  for (int sm = 0; sm < sms_; ++sm) {
    Lane& lane = lanes_[static_cast<std::size_t>(sm)];
    std::ranges::sort(lane.starts);
    std::ranges::sort(lane.ends);
    for (const i64 start : lane.starts) {
      resident_ = std::max(resident_, running(sm, static_cast<double>(start)));
    }
  }
}

Schedule::Schedule(i64 blocks, int sms, int resident)
    : blocks_(blocks),
      sms_(sms),
      resident_(resident),
      duration_(((blocks - 1) / (i64{sms} * resident)) + 1) {}

BlockRun Schedule::block(i64 index) const {
  if (!modelled()) return replay_->blocks.at(static_cast<std::size_t>(index));
  const i64 wave = index / sms_ / resident_;
  return {wave, wave + 1, static_cast<int>(index % sms_)};
}

int Schedule::running(int sm, double time) const {
  if (modelled()) {
    return static_cast<int>(std::min<i64>(dealt_to(sm) - finished(sm, time), resident_));
  }
  const Lane& lane = lanes_[static_cast<std::size_t>(sm)];
  return static_cast<int>(count_up_to(lane.starts, time) - count_up_to(lane.ends, time));
}

i64 Schedule::finished(int sm, double time) const {
  if (modelled()) return std::min(static_cast<i64>(time) * resident_, dealt_to(sm));
  return count_up_to(lanes_[static_cast<std::size_t>(sm)].ends, time);
}

i64 Schedule::finished(double time) const {
  i64 count = 0;
  for (int sm = 0; sm < sms_; ++sm) count += finished(sm, time);
  return count;
}

}  // namespace gridlens

#include "gpu/backends/sim/engine/warp_log.hpp"

#include <algorithm>
#include <limits>

namespace gridlens::sim {

void WarpLog::touch(std::size_t lane, Position position, const Array& array, i64 offset, int bytes,
                    Direction direction) {
  std::vector<Entry>& entries = lanes_[lane];
  // nvcc makes one instruction of a vector's members.
  if (const int vector = array.vector_bytes; vector > bytes && !entries.empty()) {
    Entry& last = entries.back();
    if (last.array == &array && last.direction == direction &&
        last.offset / vector == offset / vector) {
      last.offset -= last.offset % vector;
      last.bytes = vector;
      return;
    }
  }
  entries.push_back({position.rank(), position.code, &array, offset, bytes, direction});
}

i64 WarpLog::merge(u32 unfinished, const Visit& visit) {
  constexpr u64 kEnd = std::numeric_limits<u64>::max();
  std::array<std::size_t, kWarpSize> taken{};
  std::array<u64, kWarpSize> ranks{};
  // Rank 0 goes before all, and so stops the merge.
  const auto look_ahead = [&](std::size_t lane) {
    const u64 past_the_end = (unfinished >> lane & 1U) != 0 ? 0 : kEnd;
    ranks[lane] = taken[lane] < lanes_[lane].size() ? lanes_[lane][taken[lane]].rank : past_the_end;
  };
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) look_ahead(lane);

  Access access;
  for (u64 least = 0; (least = std::ranges::min(ranks)) != 0 && least != kEnd;) {
    const Entry* entry = nullptr;
    for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
      access.addresses[lane] = Access::kAbsent;
      if (ranks[lane] != least) continue;
      entry = &lanes_[lane][taken[lane]++];
      access.addresses[lane] = entry->offset;
      look_ahead(lane);
    }
    if (entry->code == nullptr) continue;
    const Space space =
        entry->array->kind == Array::Kind::kShared ? Space::kShared : Space::kGlobal;
    access.site = {0, entry->direction, space, entry->bytes};
    visit(access, entry->code);
  }

  i64 count = 0;
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
    lanes_[lane].erase(lanes_[lane].begin(), lanes_[lane].begin() + static_cast<i64>(taken[lane]));
    count += static_cast<i64>(taken[lane]);
  }
  return count;
}

}  // namespace gridlens::sim

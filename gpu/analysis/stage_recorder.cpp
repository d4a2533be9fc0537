#include "gpu/analysis/stage_recorder.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace gridlens {
namespace {

constexpr i64 kMostTouches = 1 << 21;
constexpr i64 kMostSnapshotBytes = StageRecorder::kMostCells * i64{sizeof(u64)};
/// A value that is made of more cells than this, as a blur's is, is no step of a tree.
constexpr std::size_t kMostSources = 4;

template <class List>
auto& item(List& list, std::integral auto index) {
  return list[static_cast<std::size_t>(index)];
}

/// Calls visit(cell) for those of an array that some bytes lie in.
template <class Visit>
void for_each_cell(const StageArray& array, i64 offset, int bytes, Visit visit) {
  const i64 first = std::max<i64>((offset / array.type.bytes) - array.first_element, 0);
  const i64 last = ((offset + bytes - 1) / array.type.bytes) - array.first_element;
  for (i64 i = first; i <= last && i < array.length; ++i) {
    visit(array.first_cell + static_cast<int>(i));
  }
}

void note_read(int cell, std::vector<int>& sources, Stage& stage) {
  item(stage.cells, cell).read = true;
  if (sources.size() <= kMostSources && std::ranges::count(sources, cell) == 0) {
    sources.push_back(cell);
  }
}

void note_write(int cell, const std::vector<int>& sources, Stage& stage) {
  item(stage.cells, cell).written = item(stage.cells, cell).known = true;
  if (sources.size() > kMostSources) return;
  for (const int source : sources) stage.flows.push_back({source, cell});
}

void take_values(const StageArray& array, i64 start, std::span<const u8> bytes, Stage& stage) {
  for (int i = 0; i < array.length; ++i) {
    Cell& cell = item(stage.cells, array.first_cell + i);
    const i64 offset = ((array.first_element + i) * array.type.bytes) - start;
    if (!cell.written || offset < 0 || offset + array.type.bytes > std::ssize(bytes)) continue;
    std::memcpy(&cell.bits, &item(bytes, offset), static_cast<std::size_t>(array.type.bytes));
  }
}

}  // namespace

StageRecorder::StageRecorder(int threads, int across)
    : threads_(threads),
      across_(across),
      current_{0, std::vector<u32>(static_cast<std::size_t>(ceil_div(threads, kWarpSize)))},
      accesses_(static_cast<std::size_t>(threads)) {}

void StageRecorder::activate(int thread) {
  item(current_.active, thread / kWarpSize) |= 1U << (thread % kWarpSize);
}

int StageRecorder::index_of(const Memory& memory) {
  const auto index = std::ranges::find(used_, memory.bytes.data(),
                                       [](const Used& one) { return one.bytes.data(); }) -
                     used_.begin();
  if (index == std::ssize(used_)) {
    used_.push_back(
        {std::string(memory.name), memory.space, memory.bytes, std::ssize(memory.bytes), 0});
  }
  return static_cast<int>(index);
}

void StageRecorder::touch(int thread, const Memory& memory, i64 offset, int bytes,
                          Direction direction) {
  activate(thread);
  ++item(accesses_, thread);
  const bool global_atomic = memory.space == Space::kGlobal && direction == Direction::kAtomic;
  if (memory.read_only || global_atomic || done_.size() == kMostStages) return;
  // Writes say what there is to draw, so they are the last to be dropped.
  if (kept_touches_ > (direction == Direction::kRead ? kMostTouches : 2 * kMostTouches)) return;
  ++kept_touches_;
  const int index = index_of(memory);
  current_.touches.push_back({offset, bytes, thread, index, direction});
  Used& array = item(used_, index);
  array.widest = std::max(array.widest, bytes);
  if (direction == Direction::kRead) return;
  array.start = std::min(array.start, offset);
  array.end = std::max(array.end, offset + bytes);
}

void StageRecorder::end_stage(int barrier_line) {
  ++stages_;
  critical_path_ += std::ranges::max(accesses_);
  std::ranges::fill(accesses_, 0);
  if (done_.size() == kMostStages) return;
  current_.barrier_line = barrier_line;
  for (const Used& array : used_) {
    // A write may begin or end inside an element.
    constexpr i64 kSlack = sizeof(u64);
    const i64 start = std::max<i64>(array.start - kSlack, 0);
    const i64 end = std::clamp(std::min(array.end + kSlack, std::ssize(array.bytes)), start,
                               start + kMostSnapshotBytes);
    current_.snapshots.push_back({start, {array.bytes.begin() + start, array.bytes.begin() + end}});
  }
  const std::size_t warps = current_.active.size();
  done_.push_back(std::exchange(current_, {0, std::vector<u32>(warps)}));
}

bool StageRecorder::is_worked_on_together(int array) const {
  if (item(used_, array).space == Space::kShared) return item(used_, array).end > 0;
  std::unordered_map<i64, int> writers;
  for (const Log& log : done_) {
    for (const Touch& touch : log.touches) {
      if (touch.array != array) continue;
      if (touch.direction == Direction::kWrite) writers[touch.offset] = touch.thread;
      const auto writer = writers.find(touch.offset);
      if (writer != writers.end() && writer->second != touch.thread) return true;
    }
  }
  return false;
}

/// How far the thread below the first lies from it, in the stage where that is furthest.
i64 StageRecorder::row_bytes(int array) const {
  i64 furthest = 0;
  for (const Log& log : done_) {
    const auto first_of = [&](int thread) {
      return std::ranges::find_if(log.touches, [&](const Touch& touch) {
        return touch.array == array && touch.thread == thread &&
               touch.direction != Direction::kAtomic;
      });
    };
    const auto above = first_of(0);
    const auto below = first_of(across_);
    if (above != log.touches.end() && below != log.touches.end()) {
      furthest = std::max(furthest, below->offset - above->offset);
    }
  }
  return furthest;
}

void StageRecorder::replay(const Log& log, std::span<const StageArray> arrays,
                           std::span<const int> drawn, std::vector<std::vector<int>>& sources,
                           Stage& stage) {
  for (const Touch& touch : log.touches) {
    std::vector<int>& own = item(sources, touch.thread);
    const bool reads = touch.direction == Direction::kRead;
    if (touch.direction == Direction::kAtomic) own.clear();
    if (const int place = item(drawn, touch.array); place >= 0) {
      for_each_cell(item(arrays, place), touch.offset, touch.bytes, [&](int cell) {
        reads ? note_read(cell, own, stage) : note_write(cell, own, stage);
      });
    }
    if (!reads) own.clear();
  }
  for (std::size_t i = 0; i < log.snapshots.size(); ++i) {
    if (drawn[i] >= 0) {
      take_values(item(arrays, drawn[i]), log.snapshots[i].start, log.snapshots[i].bytes, stage);
    }
  }
}

BlockStages StageRecorder::finish(std::string_view source, std::string_view kernel) const {
  BlockStages block{threads_, {}, {}, stages_, critical_path_};
  std::vector<int> drawn(used_.size(), -1);
  int cells = 0;
  for (int index = 0; index < std::ssize(used_); ++index) {
    if (!is_worked_on_together(index)) continue;
    const Used& used = item(used_, index);
    const DeclaredArray declared = declared_array(source, kernel, used.name);
    const ElementType type = declared.type.value_or(ElementType{.bytes = std::min(used.widest, 8)});
    const i64 first = used.space == Space::kShared ? 0 : used.start / type.bytes;
    const auto length =
        static_cast<int>(std::min<i64>(((used.end - 1) / type.bytes) + 1 - first, kMostCells));
    const auto row = static_cast<int>(std::min<i64>(row_bytes(index) / type.bytes, length));
    item(drawn, index) = static_cast<int>(block.arrays.size());
    block.arrays.push_back(
        {declared.name, used.space, type, first, length, row > 1 ? row : 0, cells});
    cells += length;
  }

  std::vector<std::vector<int>> sources(static_cast<std::size_t>(threads_));
  std::vector<Cell> state(static_cast<std::size_t>(cells));
  for (const Log& log : done_) {
    for (Cell& cell : state) cell.read = cell.written = false;
    Stage& stage = block.stages.emplace_back(Stage{log.barrier_line, log.active, state, {}});
    replay(log, block.arrays, drawn, sources, stage);
    state = stage.cells;
  }
  return block;
}

}  // namespace gridlens

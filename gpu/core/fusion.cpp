#include "gpu/core/fusion.hpp"

namespace gridlens {
namespace {

/// Makes `carrier` compute `rider` first.
void mount(const Operation& rider, Operation& carrier) {
  if (carrier.point.grey) {
    carrier.point.mask = rider.point.mask;
  } else {
    carrier.point = rider.point;
  }
  carrier.begins_region = rider.begins_region;
  carrier.names.insert(carrier.names.begin(), rider.names.begin(), rider.names.end());
}

void fuse_point_steps(Operations& all) {
  for (auto next = all.begin(); next != all.end(); ++next) {
    if (next == all.begin() || !next->tuned() || next->begins_region) continue;
    Operation& last = next[-1];
    if (!last.tuned() || !last.fusion.point) continue;
    if (last.point.grey ? next->fusion.takes_grey : next->fusion.takes_mask) {
      mount(last, *next);
      next = all.erase(next - 1);
    } else {
      last.writes_one_channel = last.point.grey && next->fusion.reads_one_channel;
    }
  }
}

bool is_remap(const Operation& operation) {
  return operation.tuned() && (operation.fusion.only_moves || operation.fusion.curve);
}

/// Whether a Remap can do the next one's step too. One that measures needs its own input.
bool can_absorb(const Operation& first, const Operation& next, bool floats) {
  if (next.begins_region || first.names.size() == Operation::kMostSteps) return false;
  if (next.curves.empty()) return true;
  if (next.curves.front().measured()) return false;
  return first.curves.empty() || (!floats && first.curves.back().saturation == 1 &&
                                  first.curves.size() < Remap::kMostCurves);
}

void fuse_remaps(Operations& all, bool floats) {
  for (auto next = all.begin(); next != all.end(); ++next) {
    if (next->fusion.curve) next->curves.push_back(*next->fusion.curve);
    if (next == all.begin() || !is_remap(*next)) continue;
    Operation& first = next[-1];
    if (!is_remap(first) || !can_absorb(first, *next, floats)) continue;
    first.followers.push_back(next->step);
    first.names.push_back(next->names.front());
    if (!next->curves.empty()) first.curves.push_back(next->curves.front());
    next = all.erase(next) - 1;
  }
}

/// Returns whether an earlier operation has taken the transpose over.
bool hoist_transpose(Operations& all, std::size_t index) {
  Operation transpose = all[index];
  if (transpose.point.changes_pixels()) return false;  // It has a rider to carry.
  for (std::size_t i = index; i > 0 && !all[i].begins_region;) {
    Operation& host = all[--i];
    if (!host.fusion.commutes_with_transpose) return false;
    if (!host.tuned()) continue;
    // One channel is the least that there is to turn.
    if (i > 0 && all[i - 1].writes_one_channel && !all[i - 1].transposes) {
      mount(all[i - 1], transpose);
      transpose.writes_one_channel = true;
      all[i - 1] = transpose;
      return true;
    }
    // Where a step between may shrink the picture, turning it afterwards is cheaper. A kernel that
    // has taken a grey works on square tiles, and turns them for nothing.
    if (host.fusion.takes_transpose && !host.transposes && (i + 1 == index || host.point.grey)) {
      host.transposes = true;
      host.names.push_back(transpose.names.front());
      return true;
    }
  }
  return false;
}

}  // namespace

void fuse(Operations& operations, bool floats) {
  fuse_remaps(operations, floats);
  fuse_point_steps(operations);
  for (std::size_t i = 0; i < operations.size(); ++i) {
    if (operations[i].tuned() && operations[i].fusion.is_transpose &&
        hoist_transpose(operations, i)) {
      operations.erase(operations.begin() + static_cast<std::ptrdiff_t>(i--));
    }
  }
}

}  // namespace gridlens

#include "app/lab/technique.hpp"

#include <bit>

namespace gridlens {
namespace {

using Objection = std::optional<TrialResult>;

Objection objection(Cause cause, int line, const std::string& words) {
  TrialResult result;
  result.cause = cause;
  result.line = line;
  result.sentence = "the result is right, but " + words;
  return result;
}

/// The line of the kernel that has the most accesses of a kind.
int busiest_line(const Traffic& traffic, std::optional<Space> space, Direction direction) {
  const auto lanes = [&](const SiteTraffic& line) {
    return line.site.space == space.value_or(line.site.space) && line.site.direction == direction
               ? line.lanes
               : 0;
  };
  const auto found = std::ranges::max_element(traffic.sites, {}, lanes);
  return found != traffic.sites.end() && lanes(*found) > 0 ? found->site.line : 0;
}

Objection judge_coalescing(const Traffic& traffic, const Binding& binding) {
  // 32 neighbouring pixels take as many sectors as one has bytes. Rows of 16 may take twice that.
  const int pixel_bytes =
      std::max(binding.in_layout().pixel_bytes(), binding.out_layout().pixel_bytes());
  for (const SiteTraffic& line : traffic.sites) {
    if (line.site.space != Space::kGlobal || line.mean_cost() <= 2 * pixel_bytes) continue;
    return objection(
        Cause::kUncoalesced, line.site.line,
        fmt::format("a warp {}s {:.3g} sectors here, where {} would do: the tile is there so that "
                    "threadIdx.x can walk along a row of both pictures",
                    name_of(line.site.direction, kDirectionNames), line.mean_cost(), pixel_bytes));
  }
  return {};
}

Objection judge_reuse(const Traffic& traffic) {
  const i64 global = traffic.bytes(Space::kGlobal, Direction::kRead);
  const i64 shared = traffic.bytes(Space::kShared, Direction::kRead);
  if (shared >= global) return {};
  return objection(
      Cause::kTechnique, busiest_line(traffic, Space::kGlobal, Direction::kRead),
      fmt::format("{}% of its reads are of global memory: each window should come from the tile",
                  100 * global / (global + shared)));
}

/// On a picture of one grey, where lanes that count in global memory all meet.
Objection judge_private_bins(const Traffic& traffic, i64 pixels, i64 critical_path) {
  const SiteTraffic atomics = traffic.total(Space::kGlobal, Direction::kAtomic);
  if (traffic.total(Space::kShared).requests == 0 ||
      2 * (atomics.meeting - atomics.requests) > pixels) {
    return objection(
        Cause::kTechnique, busiest_line(traffic, Space::kGlobal, Direction::kAtomic),
        "it counts in global memory: each block should have bins of its own, in shared memory");
  }
  if (critical_path < pixels) return {};
  return objection(Cause::kTechnique, 0,
                   "one thread counts it all: each should take its own pixels");
}

Objection judge_tree(const Traffic& traffic, const Launch& launch, i64 elements,
                     i64 critical_path) {
  constexpr i64 kElementsPerAtomic = 16;  // One for each warp passes, with room to spare.
  const i64 atomics = traffic.total(Space::kGlobal, Direction::kAtomic).lanes +
                      traffic.total(Space::kShared, Direction::kAtomic).lanes;
  if (atomics * kElementsPerAtomic > elements) {
    return objection(Cause::kTechnique, busiest_line(traffic, {}, Direction::kAtomic),
                     fmt::format("it makes {} atomics for {} elements, and they take turns: each "
                                 "block should sum by a tree",
                                 atomics, elements));
  }
  // A step is a level of the tree, or one of a thread's own elements. Two sweeps take 8 accesses.
  constexpr i64 kAccessesPerStep = 9;
  constexpr int kFewestThreads = 8;
  const i64 per_block = std::max<i64>(elements / launch.grid.area(), 1);
  const i64 steps = static_cast<i64>(std::bit_width(static_cast<u64>(per_block - 1))) +
                    std::max<i64>(per_block / std::max(launch.block_threads(), kFewestThreads), 1);
  if (critical_path <= kAccessesPerStep * steps) return {};
  return objection(Cause::kTechnique, 0,
                   fmt::format("a block makes {} accesses one after another: its threads should "
                               "share the work, in about log n steps",
                               critical_path));
}

Objection judge(const UserKernel& kernel, Technique technique, const Trial& trial,
                const std::stop_token& stop) {
  const bool tiled = technique == Technique::kCoalescingTile || technique == Technique::kReusedTile;
  if (tiled && kernel.build.all_shared_bytes() == 0) {
    return objection(Cause::kTechnique, 0,
                     "no pixel is read from a tile in __shared__ memory, as this exercise asks");
  }
  UserBackend backend(kernel);
  backend.load(std::make_shared<const Image>(trial.picture()));
  const Plan plan = backend.plan(trial.settings);
  const std::optional<KernelStudy> study = backend.study(plan, {}, stop);
  if (!study || !study->problem.empty()) return {};
  if (technique == Technique::kCoalescingTile) {
    return judge_coalescing(study->traffic, kernel.build.binding);
  }
  if (technique == Technique::kReusedTile) return judge_reuse(study->traffic);

  const Launch& launch = plan.passes().front().launch;
  const auto path_of = [&](Index block) {
    return backend.study(plan, WarpId{block}, stop).value_or(KernelStudy{}).block.critical_path;
  };
  const Index last{launch.grid.width - 1, launch.grid.height - 1};
  const i64 critical_path = std::max(path_of({}), last == Index{} ? 0 : path_of(last));
  const i64 elements = array_input_size(kernel.build.binding.grid.array, trial.size).area();
  return technique == Technique::kTree
             ? judge_tree(study->traffic, launch, elements, critical_path)
             : judge_private_bins(study->traffic, elements, critical_path);
}

}  // namespace

std::optional<TrialResult> judge_technique(const UserKernel& kernel, const Exercise& exercise,
                                           const Settings& settings, const std::stop_token& stop) {
  if (exercise.technique == Technique::kAny) return {};
  Trial trial{.size = {kGreyBins, 64},
              .settings = settings,
              .flat = exercise.technique == Technique::kPrivateBins};
  // The share of a window that a tile without a halo serves depends on the radius.
  constexpr int kRadius = 2;
  if (kernel.build.binding.takes_radius()) trial.set_windows(kRadius, kRadius);
  Objection found = judge(kernel, exercise.technique, trial, stop);
  if (found) found->trial = trial;
  return found;
}

}  // namespace gridlens

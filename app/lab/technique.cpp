#include "app/lab/technique.hpp"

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

Objection judge_private_bins(const Traffic& traffic) {
  if (traffic.total(Space::kShared, Direction::kAtomic).requests > 0) return {};
  return objection(Cause::kTechnique, busiest_line(traffic, Space::kGlobal, Direction::kAtomic),
                   "it counts nothing in shared memory: each block should have bins of its own");
}

/// `study` is of one block, and `traffic` of all.
Objection judge_tree(const KernelStudy& study, const Traffic& traffic, i64 elements, i64 blocks) {
  const i64 elements_per_block = elements / blocks;
  // A tree takes some three accesses for each level, and one atomic for each warp at the most.
  constexpr i64 kElementsPerAtomic = 16;
  constexpr i64 kAccessesOfAnyTree = 96;
  const i64 atomics = (traffic.total(Space::kGlobal, Direction::kAtomic).lanes +
                       traffic.total(Space::kShared, Direction::kAtomic).lanes) /
                      blocks;
  if (atomics > std::max<i64>(elements_per_block / kElementsPerAtomic, 2)) {
    return objection(
        Cause::kTechnique, busiest_line(traffic, {}, Direction::kAtomic),
        fmt::format("a block makes {} atomics, which take turns: it should sum by a tree",
                    atomics));
  }
  if (study.block.most_accesses < std::max(elements_per_block / 2, kAccessesOfAnyTree)) return {};
  return objection(
      Cause::kTechnique, 0,
      fmt::format("one thread makes {} accesses, one after another: the threads should share the "
                  "work, in about log n steps",
                  study.block.most_accesses));
}

Objection judge(const UserKernel& kernel, Technique technique, const Trial& trial,
                const std::stop_token& stop) {
  const bool tiled = technique == Technique::kCoalescingTile || technique == Technique::kReusedTile;
  if (tiled && kernel.build.all_shared_bytes() == 0) {
    return objection(Cause::kTechnique, 0, "this exercise asks for a tile in __shared__ memory");
  }
  UserBackend backend(kernel);
  backend.load(std::make_shared<const Image>(trial.picture()));
  const Plan plan = backend.plan(trial.settings);
  const std::optional<KernelStudy> study = backend.study(plan, {}, stop);
  if (!study || !study->problem.empty()) return {};
  if (technique == Technique::kCoalescingTile)
    return judge_coalescing(study->traffic, kernel.build.binding);
  if (technique == Technique::kReusedTile) return judge_reuse(study->traffic);
  if (technique == Technique::kPrivateBins) return judge_private_bins(study->traffic);
  const i64 elements = array_input_size(kernel.build.binding.grid.array, trial.size).area();
  return judge_tree(backend.study(plan, WarpId{}, stop).value_or(KernelStudy{}), study->traffic,
                    elements, plan.passes().front().launch.grid.area());
}

}  // namespace

std::optional<TrialResult> judge_technique(const UserKernel& kernel, const Exercise& exercise,
                                           const Settings& settings, const std::stop_token& stop) {
  if (exercise.technique == Technique::kAny) return {};
  const Trial trial{{kGreyBins, 64}, settings};
  Objection found = judge(kernel, exercise.technique, trial, stop);
  if (found) found->trial = trial;
  return found;
}

}  // namespace gridlens

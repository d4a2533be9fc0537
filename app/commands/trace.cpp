#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/documents/traffic_json.hpp"
#include "app/lab/console.hpp"
#include "assets/embedded.hpp"
#include "gpu/analysis/roofline.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

void check_warp(const Launch& launch, const WarpId& warp) {
  if (warp.block.x >= launch.grid.width || warp.block.y >= launch.grid.height) {
    throw UsageError(fmt::format("--block-index: the grid's last block is {},{}",
                                 launch.grid.width - 1, launch.grid.height - 1));
  }
  if (warp.warp >= launch.warps()) {
    throw UsageError(fmt::format("--warp: a block's last warp is {}", launch.warps() - 1));
  }
}

struct Source {
  std::string kernel, file, text;
};

Json stages_json(const BlockStages& block) {
  Json stages = Json::array();
  for (const Stage& stage : block.stages) {
    stages.push_back({{"barrier_line", stage.barrier_line > 0 ? Json(stage.barrier_line) : Json()},
                      {"active_threads", stage.active_threads()},
                      {"full_warps", block.count(stage, WarpKind::kFull)},
                      {"divergent_warps", block.count(stage, WarpKind::kDivergent)},
                      {"idle_warps", block.count(stage, WarpKind::kIdle)}});
  }
  return stages;
}

void print_json(const Tracer& tracer, const Source& source, const TraceOptions& options) {
  const WarpId& warp = options.warp;
  Json accesses = Json::array();
  tracer.each_access(warp, [&](const Access& access) {
    Json& one = accesses.emplace_back(to_json(access.site, access.cost()));
    one["lanes"] = access.lanes();
    if (access.site.direction == Direction::kAtomic) one["meeting"] = access.meeting();
  });
  Json report{{"kernel", source.kernel},
              {"file", source.file},
              {"block_index", {warp.block.x, warp.block.y}},
              {"warp", warp.warp},
              {"launch", to_json(tracer.launch())}};
  if (options.barriers) report["stages"] = stages_json(tracer.stages(warp.block));
  report["accesses"] = std::move(accesses);
  fmt::print("{}", to_text(report));
}

/// "0-3, 16"
std::string as_runs(const Access::Units& sorted) {
  std::vector<std::string> runs;
  for (auto first = sorted.begin(); first != sorted.end();) {
    auto last = first;
    while (last + 1 != sorted.end() && last[1] == *last + 1) ++last;
    runs.push_back(last == first ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

std::string touched_by(const Access& access) {
  if (access.site.space == Space::kGlobal) return "at sector " + as_runs(access.units());
  Access::Units banks = access.units();
  for (i64& word : banks) word %= kBanks;
  std::ranges::sort(banks);
  banks.erase(std::ranges::unique(banks).begin(), banks.end());
  return "at bank " + as_runs(banks);
}

void print_warp(const Tracer& tracer, const Source& source, const WarpId& warp) {
  fmt::print("{} in {}: warp {} of block ({}, {}), simulated\n", source.kernel, source.file,
             warp.warp, warp.block.x, warp.block.y);
  const WarpTrace trace = tracer.summarise(warp, 0);
  if (trace.examples.empty()) fmt::print("\nThis warp is idle: it touches no memory.\n");
  for (std::size_t i = 0; i < trace.examples.size(); ++i) {
    const SiteTraffic& line = trace.traffic.sites[i];
    const Site& site = line.site;
    fmt::print("\n{:>4}  {}\n", site.line, line_of(source.text, site.line));
    fmt::print("      {} {}: {} request{}, {}: {:.3g}{}\n", name_of(site.space, kSpaceNames),
               name_of(site.direction, kDirectionNames), line.requests,
               line.requests == 1 ? "" : "s",
               site.space == Space::kGlobal ? "sectors" : "bank ways", line.mean_cost(),
               line.requests == 1 ? "" : " on average");
    fmt::print("      {}{}\n", line.requests == 1 ? "" : "the first ",
               touched_by(trace.examples[i]));
    if (site.direction == Direction::kAtomic) {
      fmt::print("      lanes that meet at one address: {:.3g}\n", line.mean_meeting());
    }
  }
}

void print_launch(const Traffic& traffic) {
  fmt::print("\nThe whole launch{}:\n", traffic.sampled ? ", from a sample of its warps" : "");
  for (const Space space : {Space::kGlobal, Space::kShared}) {
    for (const Direction direction : kDirections) {
      const SiteTraffic total = traffic.total(space, direction);
      if (total.requests == 0) continue;
      fmt::print("      {} {}s: {} requests, {} {}\n", name_of(space, kSpaceNames),
                 name_of(direction, kDirectionNames), ui::counted(total.requests, traffic.sampled),
                 ui::counted(total.cost, traffic.sampled),
                 space == Space::kGlobal ? "sectors" : "turns at the banks");
      if (direction == Direction::kAtomic) {
        fmt::print("        {} atomics; lanes that meet at one address: {:.3g}\n",
                   ui::counted(total.lanes, traffic.sampled), total.mean_meeting());
      }
    }
  }
  if (!traffic.operations) return;
  fmt::print("      floating-point operations: {}, {:.3g} for each byte of global memory\n",
             ui::counted(*traffic.operations, traffic.sampled), Intensity(traffic).as_asked());
}

void print_stages(const BlockStages& block) {
  constexpr const char* kRow = "{:>8}  {:<12}{:>14}{:>12}{:>11}{:>6}\n";
  fmt::print("\nThe block, barrier by barrier:\n");
  fmt::print(kRow, "stage", "ends at", "active threads", "full warps", "divergent", "idle");
  for (int number = 0; const Stage& stage : block.stages) {
    fmt::print(kRow, ++number,
               stage.barrier_line > 0 ? fmt::format("line {}", stage.barrier_line) : "the end",
               stage.active_threads(), block.count(stage, WarpKind::kFull),
               block.count(stage, WarpKind::kDivergent), block.count(stage, WarpKind::kIdle));
  }
  if (const i64 more = block.all_stages - std::ssize(block.stages); more > 0) {
    fmt::print("      and {} more\n", ui::grouped(more));
  }
}

void print(const Job& job, const Tracer& tracer, const Source& source,
           const TraceOptions& options) {
  check_warp(tracer.pass().launch, options.warp);
  if (job.json) {
    print_json(tracer, source, options);
    return;
  }
  print_warp(tracer, source, options.warp);
  print_launch(tracer.launch());
  if (options.barriers) print_stages(tracer.stages(options.warp.block));
}

}  // namespace

int trace(const Job& job, const TraceOptions& options) {
  if (job.source.empty()) {
    const bool needs_picture =
        !job.inputs.empty() || trace_built_in(job, kH100).pass().data_dependent;
    const Tracer tracer = trace_built_in(job, kH100, needs_picture ? picture_for(job) : nullptr);
    const auto& [function, file] = tracer.pass().source;
    print(job, tracer, {function, file, std::string(embedded(file))}, options);
    return 0;
  }
  locating_faults(job, [&] {
    Job simulated = job;
    simulated.backend = BackendChoice::kSim;
    const Tracer tracer = trace_source(simulated);
    print(job, tracer, {tracer.kernel->build.entry, job.source, tracer.kernel->source.text},
          options);
  });
  return 0;
}

}  // namespace gridlens

#include "app/documents/recordings.hpp"

#include <fmt/core.h>

#include "app/documents/fields.hpp"
#include "app/io/files.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

constexpr int kVersion = 1;
constexpr std::size_t kMostBytes = 64 << 20;
constexpr std::array kKinds{"sweep", "replay"};
constexpr std::array kBackends{"cuda", "sim"};

Json to_json(const char* kind, const Origin& origin) {
  Json json{{"version", kVersion},
            {"kind", kind},
            {"backend", origin.backend},
            {"device", origin.device},
            {"flags", to_flags(origin.settings)},
            {"settings", to_json(origin.settings)},
            {"size", to_json(origin.image.size)},
            {"opaque", origin.image.opaque},
            {"pass", origin.pass}};
  if (!origin.picture.empty()) json["picture"] = origin.picture;
  return json;
}

Origin read_origin(const Field& root) {
  Origin origin{kBackends.at(root["backend"].choice(kBackends)),
                root["device"].text(),
                root["settings"].settings(),
                {root["size"].size(), root["opaque"].boolean()},
                root["pass"].text()};
  if (const auto picture = root.find("picture")) origin.picture = picture->text();
  origin.settings.own = origin.pass == kUserKernel;
  return origin;
}

/// The grid that the recorded pass has under some settings, on any GPU that can run it.
Size grid_of(const Field& root, const Settings& settings, const ImageInfo& image) {
  if (const auto problem = kernel_problem(settings, kH100)) root["settings"].fail(*problem);
  const Plan plan = plan_for_gpu(settings, image, kH100);
  return root["pass"].parsed(
      [&](const std::string& name) { return plan.passes()[plan.teaching_pass(name)].launch.grid; });
}

Sweep read_sweep(const Field& root) {
  constexpr double kLongestMs = 1e9;
  Sweep sweep{read_origin(root), {}};
  Settings smallest = sweep.origin.settings;
  smallest.block = {1, 1};
  grid_of(root, smallest, sweep.origin.image);

  const std::vector<Size> blocks = sweep_blocks();
  const Field cells = root["cells"];
  for (std::size_t i = 0; i < cells.length(); ++i) {
    const Field cell = cells.item(i);
    SweepCell read{cell["block"].size(), {}, {}};
    if (std::ranges::count(blocks, read.block) == 0 || sweep.find(read.block) != nullptr) {
      cell["block"].fail("a sweep has each legal block whose sides are powers of two, once");
    }
    if (const auto problem = cell.find("problem")) read.problem = problem->text();
    if (read.problem.empty()) {
      read.time = {static_cast<float>(cell["median_ms"].number(1e-6, kLongestMs)),
                   static_cast<float>(cell["spread_ms"].number(0, kLongestMs))};
    }
    sweep.cells.push_back(read);
  }
  return sweep;
}

Replay read_replay(const Field& root) {
  constexpr i64 kLongestNs = i64{1} << 50;
  Replay replay{read_origin(root), root["grid"].size(), root["sms"].small_integer(1, kMaxSms), {}};
  const Size grid = grid_of(root, replay.origin.settings, replay.origin.image);
  if (grid != replay.grid) {
    root["grid"].fail(
        fmt::format("these settings and this size have a grid of {}×{}", grid.width, grid.height));
  }
  if (grid.area() > kMaxRecordedBlocks) {
    root["grid"].fail(fmt::format("a recording holds at most {} blocks", kMaxRecordedBlocks));
  }
  const auto column = [&](const char* key) {
    Field list = root[key];
    if (std::cmp_not_equal(list.length(), grid.area())) {
      list.fail(fmt::format("it has {} values for {} blocks", list.length(), grid.area()));
    }
    return list;
  };
  const Field sms = column("sm");
  const Field starts = column("start_ns");
  const Field ends = column("end_ns");
  for (std::size_t i = 0; i < sms.length(); ++i) {
    const i64 start = starts.item(i).integer(0, kLongestNs);
    replay.blocks.push_back({start, ends.item(i).integer(start, kLongestNs),
                             sms.item(i).small_integer(0, replay.sms - 1)});
  }
  return replay;
}

}  // namespace

Recording load_recording(const std::string& name) {
  return naming("open", name, [&]() -> Recording {
    if (extension_of(name) == ".csv") {
      throw Error("CSV is for spreadsheets: save a sweep as .json to open it here");
    }
    const Json json = parse_json(read_document(name, kRecordingsFolder, ".json", kMostBytes));
    const Field root(json);
    root.require_version(kVersion);
    if (root["kind"].choice(kKinds) == 0) return read_sweep(root);
    return read_replay(root);
  });
}

std::string to_recording(const Sweep& sweep) {
  Json json = to_json("sweep", sweep.origin);
  json["cells"] = Json::array();
  for (const auto& [block, time, problem] : sweep.cells) {
    Json cell{{"block", to_json(block)}};
    cell.update(problem.empty() ? to_json(time) : Json{{"problem", problem}});
    json["cells"].push_back(cell);
  }
  return to_text(json);
}

std::string to_recording(const Replay& replay) {
  Json json = to_json("replay", replay.origin);
  json["grid"] = to_json(replay.grid);
  json["sms"] = replay.sms;
  const auto column = [&](auto field) {
    Json list = Json::array();
    for (const BlockRun& run : replay.blocks) list.push_back(run.*field);
    return list;
  };
  json["sm"] = column(&BlockRun::sm);
  json["start_ns"] = column(&BlockRun::start);
  json["end_ns"] = column(&BlockRun::end);
  return json.dump() + '\n';
}

std::string to_csv(const Sweep& sweep) {
  std::string csv = "block_x,block_y,threads,median_ms,spread_ms,backend\n";
  for (const auto& [block, time, problem] : sweep.cells) {
    csv +=
        fmt::format("{},{},{},{},{}\n", block.width, block.height, block.area(),
                    problem.empty() ? fmt::format("{:.6f},{:.6f}", time.median, time.spread) : ",",
                    sweep.origin.backend);
  }
  return csv;
}

void save_sweep(const Sweep& sweep, const std::string& path) {
  save_text(path, extension_of(path) == ".csv" ? to_csv(sweep) : to_recording(sweep));
}

}  // namespace gridlens

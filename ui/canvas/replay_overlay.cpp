// A schedule on the picture, and its timeline with a lane for each SM.
#include <algorithm>
#include <cmath>

#include "ui/canvas/grid_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr float kPlaySeconds = 8;

ImU32 colour_of(const Schedule& schedule, int sm) {
  return ramp(static_cast<float>(sm) / static_cast<float>(std::max(schedule.sms() - 1, 1)));
}

void advance(Playback& playback) {
  constexpr float kLongestFrame = 0.1F;
  if (!playback.playing) return;
  playback.position += std::min(ImGui::GetIO().DeltaTime, kLongestFrame) / kPlaySeconds;
  if (playback.position >= 1) playback = {1, false};
}

/// A thick lane shows an SM's load by its height and a thin one by its brightness. A gap marks
/// where a block ends, if those are far enough apart.
void draw_lane(const Schedule& schedule, int sm, const Rect& lane) {
  const int columns = std::max(static_cast<int>(lane.width() / em(0.2F)), 1);
  const bool gaps =
      3 * (schedule.modelled() ? schedule.duration() : schedule.blocks() / schedule.sms()) <=
      columns;
  const auto time_at = [&](double column) {
    return static_cast<double>(schedule.duration()) * column / columns;
  };
  const auto x_at = [&](int column) {
    return std::round(lane.left + (lane.width() * column / columns));
  };
  const auto look_at = [&](int column) {
    const double time = time_at(column + 0.5);
    return std::pair(schedule.running(sm, time), gaps ? schedule.finished(sm, time) : 0);
  };
  const bool thick = lane.height() >= em(0.5F);
  const ImU32 colour = colour_of(schedule, sm);
  for (int first = 0, end = 0; first < columns; first = end) {
    const auto look = look_at(first);
    end = first + 1;
    while (end < columns && look_at(end) == look) ++end;
    if (look.first == 0) continue;
    const double load = static_cast<double>(look.first) / schedule.resident();
    const double top = thick ? lane.bottom - ((lane.height() - 2) * load) : lane.top;
    ImGui::GetWindowDrawList()->AddRectFilled(
        to_vec({x_at(first), top}), to_vec({x_at(end) - (gaps ? 1 : 0), lane.bottom}),
        thick ? colour : with_alpha(colour, static_cast<ImU32>(std::lerp(50, 255, load))));
  }
}

Text clock_text(const Schedule& schedule, double time) {
  const i64 duration = schedule.duration();
  if (schedule.modelled()) {
    return Text("Model: wave {} of {}", grouped(std::min(static_cast<i64>(time) + 1, duration)),
                grouped(duration));
  }
  return Text("Recorded: {} of {} µs", figure(time / 1000),
              figure(static_cast<double>(duration) / 1000));
}

}  // namespace

void toggle_playing(State& state) {
  Playback& playback = state.view.playback;
  if (!state.results.schedule) return;
  playback.playing = !playback.playing;
  if (playback.position >= 1) playback.position = 0;
}

void draw_progress(const State& state) {
  if (!state.results.schedule ||
      !(state.results.schedule->modelled() || state.results.replay.current)) {
    return;
  }
  const Schedule& schedule = *state.results.schedule;
  const GridView grid(state);
  const double time = state.view.playback.time(schedule);
  const Size stride = grid.stride();
  // The pass may have been changed in this very frame.
  if (schedule.blocks() != grid.launch().grid.area()) return;
  grid.for_each_visible(stride, [&](Index block) {
    const BlockRun run = schedule.block((i64{block.y} * grid.launch().grid.width) + block.x);
    const ImU32 begun =
        with_alpha(colour_of(schedule, run.sm), time < static_cast<double>(run.end) ? 240 : 70);
    grid.fill(grid.blocks(block, stride),
              time < static_cast<double>(run.start) ? with_alpha(kCanvas, 225) : begun);
  });
}

void draw_timeline(State& state) {
  if (!state.results.schedule) return;
  const Schedule& schedule = *state.results.schedule;
  Playback& playback = state.view.playback;
  if (!state.results.posing) {
    advance(playback);
    if (button(state, playback.playing ? "Pause" : "Play", em(3.6F), "Space does the same.")) {
      toggle_playing(state);
    }
    ImGui::SameLine();
  }
  elided(clock_text(schedule, playback.time(schedule)), ImGui::GetContentRegionAvail().x,
         schedule.modelled() ? kWarning : kPlain);

  const ImVec2 at = ImGui::GetCursorScreenPos();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const Rect lanes{at.x + em(4), at.y, at.x + room.x, at.y + room.y};
  if (lanes.width() < 1 || lanes.height() < 1) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText(at, kQuiet, "SM 0");
  draw.AddText({at.x, at.y + room.y - em(1)}, kQuiet, Text("SM {}", schedule.sms() - 1));
  const ImVec2 first = to_vec({lanes.left, lanes.top});
  const ImVec2 last = to_vec({lanes.right, lanes.bottom});
  draw.AddRectFilled(first, last, kCanvas);
  const auto top_of = [&](int sm) {
    return std::round(lanes.top + (lanes.height() * sm / schedule.sms()));
  };
  for (int sm = 0; sm < schedule.sms(); ++sm) {
    if (top_of(sm) < top_of(sm + 1)) {
      draw_lane(schedule, sm, {lanes.left, top_of(sm), lanes.right, top_of(sm + 1)});
    }
  }

  ImGui::SetCursorScreenPos(first);
  ImGui::InvisibleButton("lanes", {last.x - first.x, last.y - first.y});
  mark(state, "timeline");
  explain("Time runs to the right. Each lane shows how many blocks its SM holds. Drag to scrub.");
  if (ImGui::IsItemActive()) {
    playback = {std::clamp((ImGui::GetIO().MousePos.x - first.x) / (last.x - first.x), 0.F, 1.F),
                false};
  }
  const float cursor = std::round(std::lerp(first.x, last.x, playback.position));
  draw.AddRectFilled({cursor, first.y}, last, with_alpha(kCanvas, 130));
  draw.AddRectFilled({cursor - 1, first.y}, {cursor + 1, last.y}, IM_COL32_WHITE);
}

}  // namespace gridlens::ui

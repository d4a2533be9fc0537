// How warps hide each other's waits for memory. It is a sketch, and nothing in it is measured.
#include <algorithm>
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

constexpr int kSchedulers = 4;  ///< Of an SM. Each has its own share of the warps.
constexpr int kPeriod = 16;     ///< A warp runs for one turn, and then waits for the rest of these.
constexpr int kTurns = 3 * kPeriod;

}  // namespace

float latency_sketch_height(const State& state) {
  const auto& residency = state.results.findings.residency;
  const bool shown = state.shows(Tab::kOccupancy) && state.has_launch() &&
                     state.studied().teaching() && residency && residency->blocks() > 0 &&
                     !narrow_window();
  return shown ? em(11.2F) : 0;
}

void draw_latency_sketch(const State& state) {
  const auto& residency = state.results.findings.residency;
  if (!residency) return;
  const int resident = residency->blocks() * state.studied().launch.warps();
  const int warps = std::clamp((resident + kSchedulers - 1) / kSchedulers, 1, kPeriod);
  coloured(kQuiet, Text("A sketch: one of the SM's {} schedulers.", kSchedulers));
  legend(kGood, "runs");
  legend(with_alpha(kWarning, 110), "waits for memory");
  const float left = ImGui::GetCursorScreenPos().x + em(5);
  const float step = (ImGui::GetContentRegionAvail().x - em(5)) / kTurns;
  const float height = std::clamp(ImGui::GetContentRegionAvail().y, em(3), em(9));
  const ImVec2 at = drawing_area(height);
  const float lane = std::max(
      std::floor(std::min((height - em(1.4F)) / static_cast<float>(warps), em(1.2F))), 2.F);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto fill = [&](int first, int end, float top, float tall, ImU32 colour) {
    draw.AddRectFilled({std::round(left + (step * static_cast<float>(first))), top},
                       {std::round(left + (step * static_cast<float>(end))) - 1, top + tall - 1},
                       colour);
  };
  const float lanes = at.y + std::round(em(1.4F));
  draw.AddText(at, kPlain, "Scheduler");
  draw.AddText({at.x, lanes}, kPlain, number_of(warps, "warp"));
  fill(0, kTurns, at.y, em(1), kCanvas);
  for (int warp = 0; warp < warps; ++warp) {
    const float top = lanes + (lane * static_cast<float>(warp));
    for (int turn = warp; turn < kTurns; turn += kPeriod) {
      fill(turn, turn + 1, at.y, em(1), kGood);
      fill(turn, turn + 1, top, lane, kGood);
      if (turn + 1 < kTurns) {
        fill(turn + 1, std::min(turn + kPeriod, kTurns), top, lane, with_alpha(kWarning, 110));
      }
    }
  }
  if (2 * warps <= kPeriod) {
    centred_text({left + (step * static_cast<float>(warps + kPeriod) / 2), at.y + em(0.5F)}, kQuiet,
                 "idle");
  }
}

}  // namespace gridlens::ui

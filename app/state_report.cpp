#include "app/state_report.hpp"

#include "app/json.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/panels.hpp"

namespace gridlens {
namespace {

Json to_json(const ui::Rect& rect) { return {rect.left, rect.top, rect.right, rect.bottom}; }

}  // namespace

std::string report_state(const ui::State& state, bool resting) {
  Json report{{"frame", state.timings.frame.added()},
              {"resting", resting},
              {"runs", state.timings.plot.added()},
              {"up_to_date", state.up_to_date},
              {"flags", to_flags(state.settings)},
              {"name", state.name},
              {"path", ui::path_text(state).c_str()},
              {"error", state.notices.current_error()},
              {"block_problem", state.block_problem},
              {"remark", state.notices.current_remark()},
              {"zoom", state.view.zoom},
              {"picture", to_json(state.view.picture())},
              {"canvas", to_json(state.view.canvas)},
              {"total_ms", state.timings.total.summary().median},
              {"display_ms", state.timings.display.summary().median},
              {"frame_ms", state.timings.frame.summary().median},
              {"pixel", nullptr},
              {"launches", Json::array()}};
  if (const auto& p = state.readout) {
    report["pixel"] = {p->x, p->y, p->colour.r, p->colour.g, p->colour.b, p->colour.a};
  }
  for (const Pass& pass : state.launches.passes()) {
    report["launches"].push_back({{"name", pass.name()},
                                  {"grid", to_json(pass.launch.grid)},
                                  {"block", to_json(pass.launch.block)},
                                  {"slices", pass.launch.slices()}});
  }
  for (const auto& [name, rect] : state.landmarks) report["controls"][name] = to_json(rect);
  return to_text(report);
}

}  // namespace gridlens

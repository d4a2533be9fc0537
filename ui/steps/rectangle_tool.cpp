#include "ui/steps/rectangle_tool.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Later steps are left out of sight where they would hide the rectangle's surroundings, or slant
/// it.
Rows rows_to_show(Rows rows, const RectangleTool& tool, Size source) {
  const std::span later = std::span(rows.data(), rows.size()).subspan(tool.row + 1);
  if (!tool.crops && !steps_of(later).geometry(source).placement.slanted) return rows;
  if (tool.crops) rows[tool.row].step.on = false;
  for (Row& row : later) {
    row.step.on = row.step.on && !row.region && row.step.filter->kind != Filter::Kind::kGeometry;
  }
  return rows;
}

/// The region is in the step's input, and later steps may have moved that.
void drag_region(State& state, Rows& rows, std::size_t index, Size input, const Placement& later) {
  const Transform& view = state.view.transform;
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNWSE);
  const auto place = [&](ImVec2 pointer) {
    return later.to_source(view.to_picture(to_point(pointer)));
  };
  const Region dragged =
      region_between(place(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left]),
                     place(ImGui::GetIO().MousePos), input);
  if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && dragged.size.area() > 0) {
    if (!rows[index].region) rows[index].group = Row::kOwnGroup;
    edit_with_region(rows, index, [&](Row& row) { row.region = dragged; });
    rows[index].step.on = true;
    state.take_steps(steps_of(rows));
    if (ImGui::IsItemDeactivated()) end_tool(state);
  }
  const std::optional<Region>& region = rows[index].region;
  if (!region) return;
  const auto on_screen = [&](int x, int y) {
    return view.to_screen(later.to_result({1. * x, 1. * y}));
  };
  const auto [x, y] = region->corner;
  outline_on_picture(
      Rect::between(on_screen(x, y), on_screen(x + region->size.width, y + region->size.height)));
}

}  // namespace

void start_tool(State& state, Rows rows, std::size_t row, bool crops) {
  const Row old = rows[row];
  const bool added = rows.size() > panel_rows(state).size();
  rows[row].step.on = rows[row].step.on || crops;
  state.take_steps(steps_of(rows));
  // The rows that the panel adds of its own may have moved.
  const Filter* const filter = rows[row].step.filter;
  const auto is_alike = [&](const Row& other) { return other.step.filter == filter; };
  auto later =
      std::count_if(rows.begin() + static_cast<std::ptrdiff_t>(row) + 1, rows.end(), is_alike);
  const Rows listed = panel_rows(state);
  const auto found = std::ranges::find_if(listed.rbegin(), listed.rend(), [&](const Row& other) {
    return is_alike(other) && later-- == 0;
  });
  if (found == listed.rend()) return;
  state.view.tool = {static_cast<std::size_t>(listed.rend() - found) - 1, crops,
                     added ? std::nullopt : std::optional(old.step), old.region};
  if (crops) state.view.transform.fitted = true;
}

void start_last(State& state, const Filter& filter) {
  end_tool(state);
  Rows rows = panel_rows(state);
  const std::size_t row = last_row_for(rows, filter);
  start_tool(state, rows, row, true);
}

void end_tool(State& state, bool cancels) {
  const std::optional<RectangleTool> tool = std::exchange(state.view.tool, {});
  if (!tool) return;
  Rows rows = panel_rows(state);
  if (tool->row >= rows.size()) return;
  if (!tool->old_step && (cancels || !rows[tool->row].step.active())) {
    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(tool->row));
  } else if (tool->old_step && cancels) {
    edit_with_region(rows, tool->row, [&](Row& row) { row.region = tool->old_region; });
    if (tool->crops) rows[tool->row].step = *tool->old_step;
  }
  state.take_steps(steps_of(rows));
}

void prepare_tool(State& state) {
  state.frame.preview.reset();
  if (!state.view.tool) return;
  const RectangleTool& tool = *state.view.tool;
  const Rows rows = panel_rows(state);
  if (tool.row >= rows.size() ||
      tool.crops != (filter_view_of(*rows[tool.row].step.filter).drag != nullptr)) {
    state.view.tool.reset();
    return;
  }
  state.frame.preview = state.document.settings;
  state.frame.preview->steps = steps_of(rows_to_show(rows, tool, state.results.source));
}

void use_tool(State& state) {
  if (!state.view.tool || !state.frame.preview) return;
  const RectangleTool tool = *state.view.tool;
  Rows rows = panel_rows(state);
  if (tool.row >= rows.size()) return;
  const Rows shown = rows_to_show(rows, tool, state.results.source);
  const std::span all(shown.data(), shown.size());
  const Size input = steps_of(all.first(tool.row)).geometry(state.results.source).size;
  const Geometry later = steps_of(all.subspan(tool.row + 1)).geometry(input);
  if (later.size != state.view.transform.size) return;  // The preview is still on its way.
  if (!tool.crops) {
    drag_region(state, rows, tool.row, input, later.placement);
  } else if (Step& step = rows[tool.row].step;
             filter_view_of(*step.filter).drag(state, step, input)) {
    step.on = true;
    state.take_steps(steps_of(rows));
  }
}

const char* tool_headline(const RectangleTool& tool) {
  return tool.crops ? "Drag the handles, or a new rectangle. Enter crops, and Esc cancels."
                    : "Drag the step's region on the picture. Esc cancels.";
}

Region region_between(Point from, Point to, Size picture) {
  const Rect rect = Rect::between(from, to);
  const auto within = [](double at, int most) {
    return static_cast<int>(std::clamp<double>(std::round(at), 0, most));
  };
  const Index corner{within(rect.left, picture.width), within(rect.top, picture.height)};
  return {corner,
          {within(rect.right, picture.width) - corner.x,
           within(rect.bottom, picture.height) - corner.y}};
}

void outline_on_picture(const Rect& on_screen) {
  for (const auto& [colour, width] : {std::pair(kCanvas, 0.25F), {kPlain, 0.1F}}) {
    ImGui::GetWindowDrawList()->AddRect(to_vec({on_screen.left, on_screen.top}),
                                        to_vec({on_screen.right, on_screen.bottom}), colour, 0, 0,
                                        em(width));
  }
}

}  // namespace gridlens::ui

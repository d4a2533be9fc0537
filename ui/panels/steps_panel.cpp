// The list of steps, each with the controls that its filter's description gives.
#include <imgui.h>

#include "gpu/core/parameters.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// A group after the first goes with its last step.
template <class Change>
void edit_group(State& state, std::size_t index, const Change& change) {
  Steps steps = state.document.settings.steps;
  steps.edit([&](std::vector<Group>& groups) {
    change(groups.at(index));
    if (index > 0 && groups[index].steps.empty())
      groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(index));
  });
  state.take_steps(steps);
}

/// At the right end of the line.
bool remove_button(State& state, const char* name, const char* help) {
  const float side = ImGui::GetFrameHeight();
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - side);
  const bool pressed = choice_button("×", false, side);
  mark(state, Text("remove {}", name));
  explain(help);
  return pressed;
}

void turned_on(State& state, const Filter& filter) {
  if (filter.kind == Filter::Kind::kCodec) state.view.show(Tab::kNumbers);
}

/// Changing a value of a step that is off turns it on.
void draw_step(State& state, std::size_t group, const Step& given, bool removable, Size input) {
  const Filter& filter = *given.filter;
  Step step = given;
  ImGui::PushID(filter.name);
  if (switch_control(state, filter.title, filter.name, step.on, filter.options.front().help) &&
      step.on)
    turned_on(state, filter);
  const bool removed = removable && remove_button(state, filter.name, "Remove this step.");
  if (draw_step_controls(state, step, input)) step.on = true;
  ImGui::PopID();
  if (removed) {
    edit_group(state, group, [&](Group& g) { std::erase(g.steps, given); });
  } else if (step != given) {
    edit_group(state, group, [&](Group& g) { g.put(step); });
  }
}

/// Returns the size of its result.
Size draw_group(State& state, std::size_t index, const Group& group, Size size) {
  const auto always = [&](const Filter& filter) { return index == 0 && filter.shown_at_start; };
  const auto shown = [&](const Filter* filter) {
    return always(*filter) || group.find(*filter) != nullptr;
  };
  const Filter* last_border_user = nullptr;
  for (const Filter* const filter : all_filters()) {
    if (shown(filter) && filter->uses_border) last_border_user = filter;
  }
  for (const Filter* const filter : all_filters()) {
    if (!shown(filter)) continue;
    const Step step = group.get(*filter);
    draw_step(state, index, step, !always(*filter), size);
    if (step.active()) size = step.geometry(size).size;
    if (Border border = group.border; filter == last_border_user) {
      label("Border");
      if (combo(state, "border", border, kBorderNames, parameter("border").help.c_str())) {
        edit_group(state, index, [&](Group& g) { g.border = border; });
      }
    }
    ImGui::Spacing();
  }
  if (const auto& region = group.region) {
    label("Only in");
    coloured(kPlain, Text("{} at ({}, {})", by(region->size), region->corner.x, region->corner.y));
    if (remove_button(state, "region", "Filter the whole picture."))
      edit_group(state, index, [](Group& g) { g.region.reset(); });
  }
  return size;
}

/// A filter that is on already is repeated, after all the others.
void add_filter(State& state, const Filter& filter) {
  Steps steps = state.document.settings.steps;
  Step step = steps.get(filter);
  std::exchange(step.on, true) ? steps.append(step) : steps.put(step);
  state.take_steps(steps);
  turned_on(state, filter);
}

void draw_add_menu(State& state) {
  if (button(state, "Add a filter", share_of_line(1),
             "One that is on already is repeated, after all the others."))
    ImGui::OpenPopup("filters");
  if (!ImGui::BeginPopup("filters")) return;
  for (const Filter* const filter : all_filters()) {
    if (ImGui::Selectable(filter->title)) add_filter(state, *filter);
    mark(state, Text("add {}", filter->name));
    explain(filter->options.front().help);
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace

void draw_steps(State& state) {
  heading("FILTERS");
  const Steps steps = state.document.settings.steps;  // The controls replace the state's.
  Size size = state.results.source;
  for (std::size_t index = 0; index < steps.groups().size(); ++index) {
    if (index > 0) heading("THEN");
    ImGui::PushID(static_cast<int>(index));
    size = draw_group(state, index, steps.groups()[index], size);
    ImGui::PopID();
  }
  draw_add_menu(state);
}

}  // namespace gridlens::ui

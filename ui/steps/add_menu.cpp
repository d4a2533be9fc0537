// The menu that adds a step, and searches the filters as the user types.
#include <algorithm>
#include <boost/container/static_vector.hpp>
#include "gpu/core/support/parse.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using Matches = boost::container::static_vector<const Filter*, kMaxFilters>;

bool contains(const char* text, std::string_view part) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return part.empty() ||
         !std::ranges::search(std::string_view(text), part, {}, lower, lower).empty();
}

/// Whether one of its names begins so.
bool is_called(const Filter& filter, std::string_view part) {
  const auto has_part = [&](std::string_view name) { return name.starts_with(part); };
  return has_part(filter.name) || std::ranges::any_of(filter.options, [&](const Option& option) {
           return has_part(option.name) || std::ranges::any_of(option.aliases, has_part);
         });
}

/// First the filters whose names match, and then those whose summaries do.
Matches matches_of(std::string_view search) {
  Matches matches;
  for (const bool by_name : {true, false}) {
    for (const Filter* const filter : all_filters()) {
      if (is_called(*filter, search) == by_name && (by_name || contains(filter->summary, search))) {
        matches.push_back(filter);
      }
    }
  }
  return matches;
}

/// One that moves pixels acts on the picture as it is seen. Another that is on already is repeated,
/// after all the rest.
void add_filter(State& state, const Filter& filter) {
  if (filter_view_of(filter).drag != nullptr) {
    start_last(state, filter);
  } else if (end_tool(state); filter.kind == Filter::Kind::kGeometry) {
    Rows rows = panel_rows(state);
    rows[last_row_for(rows, filter)].step.on = true;
    state.take_steps(steps_of(rows));
  } else {
    Steps steps = state.document.settings.steps;
    Step step = steps.get(filter);
    std::exchange(step.on, true) ? steps.append(step) : steps.put(step);
    state.take_steps(steps);
  }
  if (filter.kind == Filter::Kind::kCodec) state.view.suggest(Tab::kNumbers);
  state.frame.added = &filter;
  ImGui::CloseCurrentPopup();
}

}  // namespace

void draw_add_menu(State& state) {
  Frame& frame = state.frame;
  const bool pressed =
      button(state, "Add a filter", share_of_line(1), "A does the same. It searches as you type.");
  if (std::exchange(frame.opens_add_menu, false) || pressed) {
    frame.filter_search = {};
    frame.chosen_match = 0;
    ImGui::OpenPopup("filters");
  }
  const float down = std::clamp(ImGui::GetItemRectMin().y / ImGui::GetIO().DisplaySize.y, 0.F, 1.F);
  if (!ImGui::IsPopupOpen("filters")) return;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, down * ImGui::GetIO().DisplaySize.y},
                          ImGuiCond_Always, {0, down});
  if (!ImGui::BeginPopup("filters")) return;
  if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    ImGui::SetKeyboardFocusHere();
  }
  ImGui::SetNextItemWidth(em(26));
  const bool entered = ImGui::InputTextWithHint(
      "##search", "Type to search; ↑, ↓ and Enter choose", frame.filter_search.data(),
      frame.filter_search.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  if (ImGui::IsItemActive()) mark(state, "filter search");
  if (ImGui::IsItemEdited() && !entered) frame.chosen_match = 0;
  const Matches matches = matches_of(normalised(frame.filter_search.data()));
  frame.chosen_match =
      std::max(std::min(frame.chosen_match, static_cast<int>(matches.size()) - 1), 0);
  for (int index = 0; const Filter* const filter : matches) {
    const bool chosen = index++ == frame.chosen_match;
    if (ImGui::Selectable(filter->title, chosen) || (chosen && entered)) add_filter(state, *filter);
    mark(state, Text("add {}", filter->name));
    ImGui::SameLine(em(6.5F));
    coloured(kQuiet, filter->summary);
  }
  if (matches.empty()) coloured(kQuiet, "No filter has that in its name.");
  if (frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace gridlens::ui

// What the filters that are on have to show, and then the error.
#include <imgui.h>

#include "ui/filters/filter_view.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void draw_numbers_tab(State& state) {
  bool any = state.view.look.errors.has_value();
  for (const FilterView* const view : filter_views()) any = view->draw_numbers(state) || any;
  draw_errors(state);
  if (!state.results.numbers.problem.empty()) {
    paragraph(kWarning, Text("Not measured: {}.", state.results.numbers.problem));
  }
  if (!any) {
    ImGui::Spacing();
    paragraph(kQuiet,
              "With the PCA grey, this tab also shows the picture's colours and their axis; with "
              "BC1, each block's.");
  }
}

bool draw_numbers_diagram(State& state) {
  bool any = false;
  for (const FilterView* const view : filter_views()) any = view->draw_numbers(state) || any;
  const Errors* const errors = state.results.numbers.errors.get();
  if (errors == nullptr) return any;
  heading("ERROR, FROM FLOAT64");
  draw_error_figures(state, *errors);
  return true;
}

}  // namespace gridlens::ui

// The list of steps, each with the controls that its filter's description gives.
#include <algorithm>
#include <functional>
#include "gpu/core/parameters.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/steps/rows.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// One frame of the panel. It lists the rows as they were, and its controls edit a copy.
class StepList {
 public:
  explicit StepList(State& state)
      : state_(&state),
        listed_(rows_of(state.document.settings.steps, state.view.dismissed)),
        edited_(listed_),
        size_(state.results.source) {}

  void draw() {
    for (index_ = 0; index_ < listed_.size(); ++index_) {
      const Step& step = listed_[index_].step;
      tops_.push_back(ImGui::GetCursorScreenPos().y);
      ImGui::PushID(static_cast<int>(index_));
      if (state_->view.offers(step.filter->name)) draw_row();
      if (step.on && step.filter == state_->frame.added) scroll_to_row();
      ImGui::PopID();
      if (!step.active()) continue;
      size_ = step.geometry(size_).size;
      ++active_steps_;
    }
    tops_.push_back(ImGui::GetCursorScreenPos().y);
    state_->frame.added = nullptr;
    if (dragged_) follow_drag(*dragged_);
    if (rearrange_ || dragged_) state_->view.tool.reset();
    if (rearrange_) rearrange_(edited_);
    if (edited_ != listed_) state_->take_steps(steps_of(edited_));
  }

 private:
  [[nodiscard]] Row& row() { return edited_[index_]; }
  [[nodiscard]] const Filter& filter() const { return *listed_[index_].step.filter; }

  [[nodiscard]] bool has_tool() const {
    return state_->view.tool && state_->view.tool->row == index_;
  }

  /// Changing a value of a step that is off turns it on.
  void draw_row() {
    State& state = *state_;
    const bool arrangeable = !state.view.look.controls;
    if (arrangeable) draw_grip();
    if (switch_control(
            state, filter().title, filter().name, row().step.on,
            filter().options.size() > 1 ? filter().summary : filter().options.front().help) &&
        row().step.on && filter().kind == Filter::Kind::kCodec) {
      state.view.suggest(Tab::kNumbers);
    }
    const float buttons = arrangeable ? 2 * ImGui::GetFrameHeight() : 0;
    draw_time(buttons + em(0.3F));
    if (arrangeable) draw_buttons(buttons);
    if (draw_step_controls(state, row().step, size_)) row().step.on = true;
    if (filter_view_of(filter()).drag != nullptr) draw_tool_button();
    if (Border border = row().border; filter().uses_border && row().step.on) {
      label("Border");
      if (combo(state, "border", border, kBorderNames, parameter("border").help.c_str())) {
        edit_with_region(edited_, index_, [&](Row& edited) { edited.border = border; });
      }
    }
    draw_region();
    ImGui::Separator();
  }

  /// As little as shows all of the row that has just been drawn.
  void scroll_to_row() {
    const float window = ImGui::GetWindowPos().y;
    const float above = tops_.back() - window - em(0.5F);
    const float below = ImGui::GetCursorScreenPos().y - window - ImGui::GetWindowHeight();
    ImGui::SetScrollY(ImGui::GetScrollY() + std::min(above, std::max(below, 0.F)));
  }

  void draw_tool_button() {
    if (choice_button(has_tool() ? "Done###tool" : "Drag on the picture###tool", has_tool(),
                      share_of_line(1))) {
      has_tool() ? end_tool(*state_) : start_tool(*state_, listed_, index_, true);
    }
    mark(*state_, Text("{} tool", filter().name));
  }

  void draw_grip() {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton("grip", {em(0.8F), ImGui::GetFrameHeight()});
    mark(*state_, Text("move {}", filter().name));
    explain("Drag to reorder. The steps run from the top down.");
    if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) dragged_ = index_;
    const bool lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (lit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
    for (const float x : {0.2F, 0.5F}) {
      for (const float y : {0.4F, 0.7F, 1.F}) {
        ImGui::GetWindowDrawList()->AddCircleFilled({at.x + em(x), at.y + em(y)}, em(0.08F),
                                                    lit ? kPlain : kQuiet);
      }
    }
    ImGui::SameLine(0, em(0.1F));
  }

  /// The step goes to the gap that is nearest to the pointer.
  void follow_drag(std::size_t from) {
    const auto gap = std::ranges::min_element(
        tops_, {}, [](float top) { return std::abs(top - ImGui::GetIO().MousePos.y); });
    const float left = ImGui::GetCursorScreenPos().x;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {left, *gap - em(0.45F)}, {left + ImGui::GetContentRegionAvail().x, *gap - em(0.25F)},
        kAccent);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
      move_row(edited_, from, static_cast<std::size_t>(gap - tops_.begin()));
    }
  }

  void draw_time(float room_after) {
    const Results& results = state_->results;
    if (!listed_[index_].step.active() || !state_->shows_timing() || results.shown.own ||
        state_->view.tool) {
      return;
    }
    float ms = 0;

    for (std::size_t i = 0; const Pass& pass : results.plan.passes()) {
      if (pass.step == active_steps_) ms += results.timings.of_pass(i).summary().median;
      ++i;
    }
    const bool skipped = listed_[index_].step.traits().idle_if_opaque;
    const bool fused = results.up_to_date && !skipped &&
                       std::ranges::count(results.plan.passes(), active_steps_, &Pass::step) == 0;
    if (ms == 0 && !fused) return;
    const Text time = ms > 0 ? Text("{} ms", figure(ms)) : Text("fused");
    continue_at_right(ImGui::CalcTextSize(time).x + room_after);
    coloured(kQuiet, time);
    mark(*state_, Text("{} time", filter().name));
    explain(
        ms > 0 ? Text("The median of the latest runs on {}, with any steps that are fused into it.",
                      timing_device(*state_))
               : Text("A neighbour's kernel does this step too, and has its time."));
  }

  void draw_buttons(float width) {
    continue_at_right(width);
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    if (choice_button("…", false, width / 2)) ImGui::OpenPopup("step");
    mark(*state_, Text("{} menu", filter().name));
    explain("Repeat, reset or move this step, or give it a region.");
    ImGui::SameLine(0, 0);
    if (choice_button("×", false, width / 2)) {
      state_->view.dismissed.set(filter().index());
      rearrange_ = [index = index_](Rows& rows) {
        rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(index));
      };
    }
    mark(*state_, Text("remove {}", filter().name));
    explain("Remove this step.");
    ImGui::PopStyleColor();
    if (!ImGui::BeginPopup("step")) return;
    draw_step_menu();
    if (state_->frame.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }

  void draw_step_menu() {
    const auto item = [&](const char* title, bool enabled = true) {
      const bool chosen = ImGui::MenuItem(title, nullptr, false, enabled);
      mark(*state_, title);
      return chosen;
    };
    const std::size_t index = index_;
    if (item("Repeat")) {
      row().step.on = true;
      rearrange_ = [index](Rows& rows) {
        rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(index), Row(rows[index]));
      };
    }
    if (item("Reset")) {
      row() = {filter().step(row().step.on), Border::kShrink, std::nullopt, row().group};
    }
    const Group trial{{Step{&filter(), true, row().step.values}}, row().border, Region{}};
    if (item("Only in a region…", !trial.region_problem() && !filter().fits_one_picture)) {
      start_tool(*state_, listed_, index, false);
    }
    if (item("Move up", index > 0)) {
      rearrange_ = [index](Rows& rows) { move_row(rows, index, index - 1); };
    }
    if (item("Move down", index + 1 < listed_.size())) {
      rearrange_ = [index](Rows& rows) { move_row(rows, index, index + 2); };
    }
  }

  void draw_region() {
    const std::optional<Region> region = listed_[index_].region;
    if (!region) return;
    label("Only in");
    const float side = ImGui::GetFrameHeight();
    const bool dragging = has_tool();
    if (choice_button(
            Text("{} at {}, {}###region", by(region->size), region->corner.x, region->corner.y),
            dragging, ImGui::GetContentRegionAvail().x - side - 1)) {
      dragging ? end_tool(*state_) : start_tool(*state_, listed_, index_, false);
    }
    mark(*state_, "region");
    explain("Click, and then drag another region on the picture.");
    ImGui::SameLine(0, 1);
    if (choice_button("×###whole", false, side)) {
      edit_with_region(edited_, index_, [](Row& edited) { edited.region.reset(); });
    }
    mark(*state_, "remove region");
    explain("Filter the whole picture.");
  }

  State* state_;
  Rows listed_;
  Rows edited_;
  std::function<void(Rows&)> rearrange_;  ///< It waits until all rows are drawn.
  boost::container::small_vector<float, 33> tops_;
  std::optional<std::size_t> dragged_;

  // Of the row that is being drawn.
  std::size_t index_ = 0;
  int active_steps_ = 0;  ///< Before it.
  Size size_;             ///< Of its input.
};

}  // namespace

void draw_steps(State& state) {
  for (const FilterView* const view : filter_views()) view->draw_offer(state);
  StepList(state).draw();
  if (!state.view.look.controls) draw_add_menu(state);
}

}  // namespace gridlens::ui

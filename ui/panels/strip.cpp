// The folder's thumbnails, under the picture.
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

float cell_width() { return std::round(em(5.2F)); }

void draw_cell(State& state, std::size_t index, ImVec2 corner, float height) {
  const std::string& path = state.view.folder.paths[index];
  const bool open = index == state.view.folder.index;
  ImGui::SetCursorScreenPos(corner);
  ImGui::PushID(static_cast<int>(index));
  if (ImGui::InvisibleButton("cell", {cell_width(), height})) {
    go_to_picture(state, static_cast<i64>(index));
  }
  ImGui::PopID();
  if (open) mark(state, "open thumbnail");
  if (index == state.view.folder.index + 1) mark(state, "next thumbnail");
  const bool hovered = ImGui::IsItemHovered();
  if (hovered) {
    explain(Text("{}\nA right click compares it with the open picture.",
                 legible(std::filesystem::path(path).filename().native())));
  }
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
    state.view.compare_with(path == state.view.other_file ? "" : path);
  }
  const ImVec2 last = ImGui::GetItemRectMax();
  if (open || hovered) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner, last, open ? kAccent : ImGui::GetColorU32(ImGuiCol_ButtonHovered), em(0.2F));
  }
  const float inset = std::round(em(0.2F));
  state.thumbnails.draw(path, {corner.x + inset, corner.y + inset, last.x - inset, last.y - inset});
}

}  // namespace

void go_to_picture(State& state, i64 index) {
  Folder& folder = state.view.folder;
  if (folder.paths.empty()) return;
  const auto wanted =
      static_cast<std::size_t>(std::clamp<i64>(index, 0, std::ssize(folder.paths) - 1));
  if (std::exchange(folder.index, wanted) != wanted || folder.away) {
    state.commands.push(command::Browse{folder.paths[wanted]});
  }
}

float strip_height(const State& state) {
  const bool shown = state.view.strip && state.view.folder.paths.size() > 1 &&
                     state.view.lesson.deck.empty() && !state.view.presenting &&
                     !state.results.schedule && ImGui::GetIO().DisplaySize.y > em(24);
  return shown ? std::round(em(4.6F)) : 0;
}

void draw_strip(State& state) {
  const Folder& folder = state.view.folder;
  const float padding = std::round(em(0.3F));
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  const double room = (size.x - (2 * padding)) / cell_width();
  const auto count = static_cast<double>(folder.paths.size());

  // It moves only as far as keeps the open picture and its neighbours in sight, or by the wheel.
  double& first = state.frame.strip_start;
  const auto open = static_cast<double>(folder.index);
  const std::pair seen(folder.index, room);
  if (std::exchange(state.frame.strip_followed, seen) != seen) {
    first = std::min(std::max(first, open + 2.5 - room), open - std::min(1.5, (room - 1) / 2));
  }
  if (ImGui::IsWindowHovered()) {
    first -= 2 * (ImGui::GetIO().MouseWheel + ImGui::GetIO().MouseWheelH);
  }
  first = std::clamp(first, 0., std::max(count - room, 0.));

  const auto end = static_cast<std::size_t>(std::min(std::ceil(first + room), count));
  for (auto i = static_cast<std::size_t>(first); i < end; ++i) {
    const double left = corner.x + padding + ((static_cast<double>(i) - first) * cell_width());
    draw_cell(state, i, to_vec({std::round(left), corner.y + padding}), size.y - (2 * padding));
  }
}

}  // namespace gridlens::ui

// The status line, and the notices above it.
#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Text picture_text(const State& state) {
  const Size result =
      state.results.revision > 0 ? state.results.plan.result_size() : state.results.source;
  const Text size = result == state.results.source
                        ? by(result)
                        : Text("{} → {}", by(state.results.source), by(result));
  const double percent = state.view.transform.zoom * 100;
  const Text layers =
      state.view.layers.count > 1 ? Text(", layer {}", state.view.layers.shown) : Text("");
  const Text view("{}{} · {:.{}f}%", size, layers, percent, percent < 10 ? 1 : 0);
  if (!state.frame.readout) return view;
  const auto& [x, y, c, revision, original, floats] = *state.frame.readout;
  const Text values = floats ? Text("{:.6g} {:.6g} {:.6g} {:.6g}", (*floats)[0], (*floats)[1],
                                    (*floats)[2], (*floats)[3])
                             : Text("{} {} {} {}", c.r, c.g, c.b, c.a);
  const Errors* const errors = state.results.numbers.errors.get();
  const char* const before = state.results.other ? "the other file " : "original ";
  const bool measured = errors != nullptr && !original && errors->size == result;
  return Text("{} · {}({}, {})  RGBA {}{}", view, original ? before : "", x, y, values,
              measured ? Text(" · error {}", small_figure(errors->at({x, y}))) : Text(""));
}

/// Empty unless there are several.
Text place_in_folder(const State& state) {
  const auto& [paths, index, away] = state.view.folder;
  return paths.size() > 1 && !away ? Text("{} of {}", index + 1, paths.size()) : Text("");
}

}  // namespace

std::string window_title(const State& state) {
  const Text place = place_in_folder(state);
  if (state.results.name.empty()) return "gridlens";
  return *place == 0 ? state.results.name + " – gridlens"
                     : fmt::format("{} ({}) – gridlens", state.results.name, place);
}

Text path_text(const State& state) {
  const std::string& name = state.results.device.name;
  if (!state.results.device.gpu) {
    return Text("{} ({}): {}", state.results.device.kind(), name, state.results.why);
  }
  if (state.results.path == DisplayPath::kHost && state.results.why.empty()) {
    return Text("CUDA on {}", name);
  }
  if (state.results.path == DisplayPath::kHost) {
    return Text("CUDA on {}, through the host: {}", name, state.results.why);
  }
  const bool direct = state.results.path == DisplayPath::kInterop && state.results.plan.all_tuned();
  return Text("CUDA on {}, interop{}", name, direct ? "" : " by device copy");
}

void draw_status(const State& state) {
  if (state.shows_program()) {
    coloured(kQuiet, "A whole program, in the simulator");
    return;
  }
  const ImU32 plain = ImGui::GetColorU32(ImGuiCol_Text);
  const float line = ImGui::GetContentRegionAvail().x;
  const float right = ImGui::GetCursorPosX() + line;
  if (const Text place = place_in_folder(state); *place != 0) {
    coloured(kQuiet, place);
    ImGui::SameLine(0, em(0.6F));
  }
  elided(legible(state.results.name).c_str(), line / 4, plain);
  ImGui::SameLine(0, em(0.8F));
  elided(picture_text(state), ImGui::GetContentRegionAvail().x - em(4), kQuiet);
  ImGui::SameLine(0, em(1));
  const Text path = path_text(state);
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::SetCursorPosX(right - std::min(room, ImGui::CalcTextSize(path).x));
  elided(path, room, plain);
}

void draw_notices(State& state) {
  Notices& notices = state.notices;
  notices.expire();
  const std::string& error = notices.current_error();
  const std::string& remark = notices.current_remark();
  if (state.results.posing || (error.empty() && remark.empty())) return;

  const Rect& canvas = state.frame.canvas;
  ImGui::SetNextWindowPos(to_vec({canvas.centre().x, canvas.bottom - em(1)}), ImGuiCond_Always,
                          {0.5F, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleColor(ImGuiCol_Border, error.empty() ? kAccent : kWarning);
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(std::clamp(static_cast<float>(canvas.width()) - em(3), em(8), em(40)));
  if (!remark.empty()) coloured(kPlain, remark.c_str());
  if (!error.empty()) {
    coloured(kPlain, error.c_str());
    // Esc would also leave the editor.
    const char* const title = state.lab.editing ? "Dismiss###dismiss" : "Dismiss (Esc)###dismiss";
    if (ImGui::Button(title)) notices.dismiss_error();
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
}

}  // namespace gridlens::ui

// What the tabs that trace a pass have in common.
#include "assets/embedded.hpp"
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

const std::optional<LabelledTime>& recorded_time(const State& state) {
  return state.results.findings.recorded.at(static_cast<std::size_t>(state.results.shown.resident));
}

/// The indices of the passes that are timed with the studied one, itself among them.
auto timed_passes(const State& state) {
  boost::container::static_vector<std::size_t, Plan::kMaxPasses> indices;
  const Plan& plan = state.results.launches;
  for (std::size_t i = 0; i < plan.passes().size(); ++i) {
    if (plan.timed_together(state.studied_index(), i)) indices.push_back(i);
  }
  return indices;
}

}  // namespace

bool require_trace(State& state) {
  if (!require_teaching_kernel(
          state, "The simulator runs the teaching kernels, and not the tuned ones.")) {
    return false;
  }
  const std::string& problem = state.results.findings.trace_problem;
  if (!state.results.shown.own || problem.empty()) return true;
  paragraph(kWarning, Text("Not shown: {}.", problem));
  return false;
}

std::string_view source_of(const State& state, const Pass& pass) {
  return pass.runs_user_kernel() ? state.results.lab.built_text : embedded(pass.source.file);
}

void draw_warp_choice(State& state, bool with_warp) {
  constexpr const char* kHelp = "What is traced. A click on the picture picks it too.";
  const Launch& launch = state.studied().launch;
  WarpId warp = state.chosen_warp();
  label("blockIdx");
  bool changed = integer_field(state, "blockIdx.x", warp.block.x, 0, launch.grid.width - 1);
  explain(kHelp);
  ImGui::SameLine();
  changed = integer_field(state, "blockIdx.y", warp.block.y, 0, launch.grid.height - 1) || changed;
  explain(kHelp);
  if (changed) state.view.look.warp = warp;
  if (!with_warp) return;
  if (narrow_window()) {
    label("Warp");
  } else {
    ImGui::SameLine(0, em(1));
    coloured(kQuiet, "Warp");
    ImGui::SameLine();
  }
  if (integer_field(state, "Warp", warp.warp, 0, launch.warps() - 1)) state.view.look.warp = warp;
  explain(kHelp);
}

void draw_step_time(const State& state) {
  if (state.results.shown.own && !state.results.device.gpu) return;
  const auto passes = timed_passes(state);
  const char* const what = passes.size() > 1 ? "This step's passes" : "This pass";
  if (state.results.device.gpu) {
    float ms = 0;
    for (const std::size_t i : passes) ms += state.results.timings.of_pass(i).summary().median;
    fact("Measured time", Text("{} ms", figure(ms)),
         Text("{}, by CUDA events: the median of the latest runs.", what));
  } else if (const auto& time = recorded_time(state)) {
    fact("Recorded time", Text("{} ms", figure(time->ms)),
         Text("{} with this block, from a saved sweep.", what));
    paragraph(kQuiet, time->origin.c_str());
  } else {
    paragraph(kQuiet, "No GPU is in use, and no recording has the time of these settings.");
  }
}

std::optional<float> pass_ms(const State& state) {
  if (state.results.device.gpu) {
    const float ms = state.results.timings.of_pass(state.studied_index()).summary().median;
    return ms > 0 ? std::optional(ms) : std::nullopt;
  }
  const auto& time = recorded_time(state);
  const bool fits = time && time->size == state.results.source && !state.results.shown.own &&
                    timed_passes(state).size() == 1;
  return fits ? std::optional(time->ms) : std::nullopt;
}

}  // namespace gridlens::ui

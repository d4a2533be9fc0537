// The controls for how the filters run. None but the user's own kernel changes the result.
#include <algorithm>

#include "gpu/core/parameters.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_kernel_choice(State& state) {
  constexpr std::array kTitles{"Tuned", "Naive"};
  constexpr std::array kHelp{
      "Fused kernels that choose their own block shapes.",
      "The textbook's kernels: one for each step, with one thread per pixel."};
  constexpr std::array kNames{"tuned", "naive"};
  label("Kernel");
  const float width = share_of_line(kTitles.size() + 1);
  bool& own = state.document.settings.own;
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    Settings chosen = state.document.settings;
    chosen.use_kernels(kNames[i]);
    chosen.own = false;
    if (i > 0) ImGui::SameLine();
    if (choice_button(kTitles[i], chosen == state.document.settings, width)) {
      state.document.settings = chosen;
    }
    mark(state, kNames[i]);
    explain(kHelp[i]);
  }
  ImGui::SameLine();
  if (choice_button("Yours", own, width)) {
    own = !state.results.lab.file.empty();
    state.lab.result_file.clear();
    if (!own || state.results.lab.unagreed) state.view.show(Tab::kLab);
  }
  mark(state, "own");
  explain("The kernel in the Lab tab, in place of the filters. They then say what is right.");
}

void draw_ladder(State& state, const Filter& filter) {
  boost::container::static_vector<const char*, 8> names{"tuned"};
  fmt::memory_buffer help;
  for (const Rung& rung : filter.ladder) {
    names.push_back(rung.name);
    fmt::format_to(std::back_inserter(help), "{}: {}. ", rung.name, rung.help);
  }
  label(filter.title);
  combo(state, filter.title, state.document.settings.kernel(filter), {names.data(), names.size()},
        Text("{}tuned: the fastest, and the only one that is fused.",
             std::string_view(help.data(), help.size())));
}

/// Else it is among the other filters' kernels.
bool has_ladder_in_sight(const State& state, const Filter& filter) {
  return filter.ladder.size() > 1 &&
         (filter.shown_at_start || state.document.settings.steps.get(filter).teachable());
}

void draw_mapping(State& state) {
  constexpr std::array kTitles{"Row", "Column"};
  Settings& settings = state.document.settings;
  const bool all_tuned = settings == settings.tuned();
  label("Mapping");
  const float width = share_of_line(kTitles.size());
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    const auto mapping = static_cast<Mapping>(i);
    if (i > 0) ImGui::SameLine();
    if (choice_button(kTitles[i], !all_tuned && settings.mapping == mapping, width)) {
      settings.mapping = mapping;
      if (all_tuned) settings = settings.untuned();
    }
    mark(state, kMappingNames[i]);
    explain("Whether a teaching kernel's threadIdx.x walks along a row or down a column.");
  }
}

void draw_block(State& state) {
  constexpr std::array kShapes{Size{8, 8}, Size{16, 16}, Size{32, 8}, Size{32, 32}, Size{256, 1}};
  constexpr int kLargestTyped = 99999;
  Settings& settings = state.document.settings;
  Size& typed = state.frame.typed_block;
  if (state.frame.block_problem.empty()) typed = settings.block;

  const bool all_tuned = settings == settings.tuned();
  label("Block");
  ImGui::PushStyleColor(ImGuiCol_Text, all_tuned ? kQuiet : ImGui::GetColorU32(ImGuiCol_Text));
  bool changed = size_fields(state, "Block", typed, 0, kLargestTyped,
                             "blockDim.x and blockDim.y of the teaching kernels, in threads.");
  ImGui::PopStyleColor();

  const float width = share_of_line(kShapes.size());
  for (const Size& shape : kShapes) {
    if (&shape != kShapes.data()) ImGui::SameLine();
    if (choice_button(Text("{}×{}", shape.width, shape.height), !all_tuned && typed == shape,
                      width)) {
      typed = shape;
      changed = true;
    }
    mark(state, Text("{}×{}", shape.width, shape.height));
    explain("Run the teaching kernels with this block.");
  }

  if (changed) state.frame.block_problem = block_problem(typed).value_or("");
  if (!state.frame.block_problem.empty()) {
    paragraph(kWarning,
              Text("Not launched: {}. The block is still {}×{}.", state.frame.block_problem,
                   settings.block.width, settings.block.height));
  } else if (changed) {
    settings.block = typed;
    if (all_tuned) settings = settings.untuned();
  }
}

void draw_more(State& state) {
  const bool open = ImGui::CollapsingHeader("Device, other filters' kernels");
  mark(state, "device");
  if (ImGui::IsItemToggledOpen()) state.frame.seeking_frames = 3;
  if (!open) return;
  if (state.frame.seeking_frames > 0 && !narrow_window()) ImGui::SetScrollHereY(0);

  constexpr std::array kChoices{std::pair{BackendChoice::kCuda, "CUDA"},
                                std::pair{BackendChoice::kCpu, "CPU"},
                                std::pair{BackendChoice::kSim, "Sim"}};
  label("Run on");
  const float width = share_of_line(kChoices.size());
  for (const auto& [choice, title] : kChoices) {
    if (choice != kChoices[0].first) ImGui::SameLine();
    if (choice_button(title, state.view.backend == choice, width) && state.view.backend != choice) {
      state.view.backend = choice;
      state.commands.push(command::SwitchBackend{});
    }
    mark(state, title);
    explain(
        "Where the filters run. The result is the same. Sim runs the teaching kernels' own source "
        "on the CPU, slowly.");
  }
  if (state.results.device.gpu) {
    label("Display");
    constexpr const char* kPaths =
        "How the result reaches the screen: interop (the last kernel writes the texture), copy (it "
        "is copied there on the GPU) or host (down and up again).";
    if (combo(state, "display", state.view.display, kDisplayNames, kPaths)) {
      state.commands.push(command::SwitchBackend{});
    }
  }
  for (const Filter* const filter : all_filters()) {
    if (!filter->ladder.empty() && !has_ladder_in_sight(state, *filter)) {
      draw_ladder(state, *filter);
    }
  }
}

}  // namespace

void draw_kernel_controls(State& state) {
  const ViewState& view = state.view;
  const bool all = !view.look.controls;
  const bool wanted = all ? view.look.inspector || state.document.settings.teaches()
                          : view.offers("kernel") || view.offers("block") || view.offers("mapping");
  if (!wanted) return;
  heading("KERNEL");
  if (all) draw_kernel_choice(state);
  const bool own = state.document.settings.own;
  for (const Filter* const filter : all_filters()) {
    const bool listed = all ? has_ladder_in_sight(state, *filter)
                            : !filter->ladder.empty() && view.offers("kernel") &&
                                  state.document.settings.steps.get(*filter).on;
    if (listed && !own) draw_ladder(state, *filter);
  }
  if (view.offers("block")) draw_block(state);
  if (view.offers("mapping") && !own) draw_mapping(state);
  if (!state.results.kernel_problem.empty()) {
    paragraph(kWarning, state.results.kernel_problem.c_str());
  }
  if (!all) return;
  if (state.document.settings.resident > 0 && !own) {
    paragraph(kWarning, Text("The Occupancy tab caps an SM's blocks at {}.",
                             state.document.settings.resident));
  }
  if (!state.results.device.teaches() && !own &&
      state.document.settings != state.document.settings.tuned()) {
    paragraph(kQuiet, "The CPU only draws these grids.");
  }
  ImGui::Checkbox("Run every frame", &state.view.every_frame);
  mark(state, "every frame");
  explain(
      "Run the filters again for each frame, which keeps the timing live. Otherwise they run only "
      "when something changes, and the window rests.");
  draw_more(state);
}

}  // namespace gridlens::ui

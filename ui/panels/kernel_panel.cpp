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
      "The textbook's kernels: one for each stage, with one thread per pixel."};
  auto& kernels = state.settings.kernels;
  label("Kernel");
  const float width = share_of_line(kTitles.size() + 1);
  bool& own = state.settings.own;
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    const auto kernel = static_cast<Kernel>(i);
    if (i > 0) ImGui::SameLine();
    if (choice_button(kTitles[i],
                      !own && std::ranges::count(kernels, kernel) == std::ssize(kernels), width)) {
      kernels.fill(kernel);
      own = false;
    }
    mark(state, kKernelNames[i]);
    explain(kHelp[i]);
  }
  ImGui::SameLine();
  if (choice_button("Yours", own, width)) {
    own = !state.lab.file.empty();
    state.lab.result_file.clear();
    if (!own || state.lab.unagreed) state.show(Tab::kLab);
  }
  mark(state, "own");
  explain("The kernel in the Lab tab, in place of the filters. They then say what is right.");
}

void draw_ladder(State& state, Stage stage, const char* title, const char* help) {
  const std::span<const Kernel> rungs = ladder(stage);
  Kernel& kernel = state.settings.kernel(stage);
  std::array<const char*, kKernelNames.size()> names{};
  std::ranges::transform(rungs, names.begin(), [](Kernel k) { return name_of(k, kKernelNames); });
  auto index = static_cast<std::size_t>(std::ranges::find(rungs, kernel) - rungs.begin());
  label(title);
  if (combo(state, title, index, std::span(names).first(rungs.size()), help)) kernel = rungs[index];
}

void draw_mapping(State& state) {
  constexpr std::array kTitles{"Row", "Column"};
  Settings& settings = state.settings;
  const bool all_tuned = settings == settings.tuned();
  label("Mapping");
  const float width = share_of_line(kTitles.size());
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    const auto mapping = static_cast<Mapping>(i);
    if (i > 0) ImGui::SameLine();
    if (choice_button(kTitles[i], !all_tuned && settings.mapping == mapping, width)) {
      settings.mapping = mapping;
      if (all_tuned) settings.kernels.fill(Kernel::kNaive);
    }
    mark(state, kMappingNames[i]);
    explain("Whether a teaching kernel's threadIdx.x walks along a row or down a column.");
  }
}

void draw_block(State& state) {
  constexpr std::array kShapes{Size{8, 8}, Size{16, 16}, Size{32, 8}, Size{32, 32}, Size{256, 1}};
  constexpr int kLargestTyped = 99999;
  Settings& settings = state.settings;
  Size& typed = state.typed_block;

  const bool all_tuned = settings == settings.tuned();
  label("Block");
  ImGui::PushStyleColor(ImGuiCol_Text, all_tuned ? kQuiet : ImGui::GetColorU32(ImGuiCol_Text));
  bool changed = integer_field(state, "Block width", typed.width, 0, kLargestTyped);
  explain("blockDim.x of the teaching kernels, in threads.");
  ImGui::SameLine();
  ImGui::TextUnformatted("×");
  ImGui::SameLine();
  changed = integer_field(state, "Block height", typed.height, 0, kLargestTyped) || changed;
  explain("blockDim.y of the teaching kernels, in threads.");
  ImGui::PopStyleColor();

  const float width = share_of_line(kShapes.size());
  for (const Size& shape : kShapes) {
    if (&shape != kShapes.data()) ImGui::SameLine();
    if (choice_button(Text("{}×{}", shape.width, shape.height), !all_tuned && typed == shape,
                      width)) {
      typed = shape;
      changed = true;
    }
    explain("Run the teaching kernels with this block.");
  }

  if (changed) state.block_problem = block_problem(typed).value_or("");
  if (!state.block_problem.empty()) {
    paragraph(kWarning, Text("Not launched: {}. The block is still {}×{}.", state.block_problem,
                             settings.block.width, settings.block.height));
  } else if (changed) {
    settings.block = typed;
    if (all_tuned) settings.kernels.fill(Kernel::kNaive);
  }
}

void draw_more(State& state) {
  const bool open = ImGui::CollapsingHeader("Device, other stages' kernels");
  mark(state, "device");
  if (!open) return;

  constexpr std::array kChoices{std::pair{BackendChoice::kCuda, "CUDA"},
                                std::pair{BackendChoice::kCpu, "CPU"},
                                std::pair{BackendChoice::kSim, "Sim"}};
  label("Run on");
  const float width = share_of_line(kChoices.size());
  for (const auto& [choice, title] : kChoices) {
    if (choice != kChoices[0].first) ImGui::SameLine();
    if (choice_button(title, state.backend == choice, width) && state.backend != choice) {
      state.backend = choice;
      state.requests.switch_backend = true;
    }
    mark(state, title);
    explain(
        "Where the filters run. The result is the same. Sim runs the teaching kernels' own source "
        "on the CPU, slowly.");
  }
  if (state.device.gpu) {
    label("Display");
    constexpr const char* kPaths =
        "How the result reaches the screen: interop (the last kernel writes the texture), copy (it "
        "is copied there on the GPU) or host (down and up again).";
    if (combo(state, "display", state.display, kDisplayNames, kPaths)) {
      state.requests.switch_backend = true;
    }
  }
  constexpr const char* kHelp = "This stage's kernel. Only tuned stages are fused.";
  draw_ladder(state, Stage::kChannels, "Channels", kHelp);
  draw_ladder(state, Stage::kGrey, "Grey", kHelp);
  draw_ladder(state, Stage::kPool, "Pool", kHelp);
}

}  // namespace

void draw_kernel_controls(State& state) {
  heading("KERNEL");
  draw_kernel_choice(state);
  const bool own = state.settings.own;
  if (!own) {
    draw_ladder(state, Stage::kBlur, "Blur",
                "naive: each thread reads its whole window. separable: rows, then columns. tiled: "
                "through shared memory, with a halo. tuned: running sums.");
    draw_ladder(
        state, Stage::kTranspose, "Transpose",
        "naive: scattered writes. tiled: turned in shared memory. padded: the same, without "
        "bank conflicts. tuned: wide loads too.");
  }
  draw_block(state);
  if (!own) draw_mapping(state);
  if (!state.kernel_problem.empty()) paragraph(kWarning, state.kernel_problem.c_str());
  if (state.settings.resident > 0 && !own) {
    paragraph(kWarning,
              Text("The Occupancy tab caps an SM's blocks at {}.", state.settings.resident));
  }
  if (!state.device.teaches() && !own && state.settings != state.settings.tuned()) {
    paragraph(kQuiet, "On the CPU these change the grid that is drawn, and not the time.");
  }
  ImGui::Checkbox("Run every frame", &state.every_frame);
  mark(state, "every frame");
  explain(
      "Run the filters again for each frame, which keeps the timing live. Otherwise they run only "
      "when something changes, and the window rests.");
  draw_more(state);
}

}  // namespace gridlens::ui

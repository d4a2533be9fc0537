#include <algorithm>
#include <utility>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_gpu_choice(State& state) {
  const char* const stand_in = narrow_window() ? "H100 (no GPU)" : "H100, for want of a GPU";
  std::array<const char*, kGpuTitles.size() + 1> titles{
      state.results.device.gpu ? state.results.device.name.c_str() : stand_in};
  std::ranges::copy(kGpuTitles, titles.begin() + 1);
  std::size_t index = state.view.look.gpu ? *state.view.look.gpu + 1 : 0;
  label("GPU");
  if (combo(state, "gpu", index, titles,
            "The GPU that these figures are for. It does not change what runs.")) {
    state.view.look.gpu = index > 0 ? std::optional(index - 1) : std::nullopt;
  }
}

void draw_registers(State& state, const Residency& residency) {
  int registers = residency.needs.registers;
  label("Registers");
  if (integer_field(state, "Registers", registers, 1, kMaxRegisters)) {
    state.view.look.registers = registers;
  }
  explain("For each thread. Type another number to see what it would do.");
  ImGui::SameLine();
  if (state.view.look.registers == 0) {
    elided(residency.registers_from, ImGui::GetContentRegionAvail().x, kQuiet);
  } else if (button(state, "Use the kernel's own", share_of_line(1), "Forget the typed number.")) {
    state.view.look.registers = 0;
  }
}

void draw_limits(const Occupancy& real, const Occupancy& textbook) {
  constexpr const char* kHelp =
      "The hardware hands out whole warps, and registers and shared memory in units. The textbook "
      "divides each resource by what a block needs.";
  const auto count = [](int blocks) {
    return blocks == Occupancy::kUnlimited ? Text("any") : Text("{}", blocks);
  };
  columns(narrow_window() ? "Blocks, by" : "Blocks that fit by", "hardware", "textbook", kHelp,
          kQuiet);
  for (std::size_t i = 0; i < real.limits.size(); ++i) {
    columns(Text("    {}", kResourceTitles[i]), count(real.limits[i]), count(textbook.limits[i]),
            kHelp, real.limits[i] == real.blocks ? kWarning : kPlain);
  }
  columns("Blocks per SM", count(real.blocks), count(textbook.blocks), "The least of those.");
  columns("Occupancy", Text("{:.4g}%", real.percent), Text("{:.4g}%", textbook.percent),
          "The share of the SM's thread slots that they take.");
}

/// The SM's thread slots, with a piece for each resident block.
void draw_sm(const Occupancy& occupancy) {
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 at = drawing_area(em(1.1F));
  explain("One SM's thread slots, and the blocks that fill them.");
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(at, {at.x + width, at.y + em(1.1F)}, kCanvas, em(0.15F));
  const auto edge = [&](int block) {
    return std::round(
        at.x + static_cast<float>(width * occupancy.percent / 100 * block / occupancy.blocks));
  };
  for (int block = 0; block < occupancy.blocks; ++block) {
    draw.AddRectFilled({edge(block), at.y}, {edge(block + 1) - em(0.1F), at.y + em(1.1F)}, kAccent,
                       em(0.15F));
  }
}

void draw_figures(const Residency& residency) {
  const BlockNeeds& needs = residency.needs;
  const Occupancy real = hardware_occupancy(residency.gpu, needs);
  fact("A block",
       Text("{}, {} bytes shared", number_of(needs.threads, "thread"), grouped(needs.shared_bytes)),
       "What each block takes from an SM, besides its registers.");
  draw_limits(real, textbook_occupancy(residency.gpu, needs));
  draw_sm(real);
  fact(real.blocks > 0 ? "Limited by" : "Cannot launch, for",
       name_of(real.limited_by, kResourceTitles), "The resource that runs out first.");
  if (residency.runtime_blocks) {
    fact("The CUDA runtime says", Text("{} per SM", number_of(*residency.runtime_blocks, "block")),
         "cudaOccupancyMaxActiveBlocksPerMultiprocessor, for this very kernel.");
  }
}

void explain_cap(const State& state, const Residency& residency) {
  const int unused = residency.needs.shared_bytes - state.studied().tile_bytes;
  if (state.results.shown.resident == 0 || !state.studied().teaching() || unused <= 0) return;
  paragraph(kQuiet, Text("{} of those bytes go unused. Asking for them is what caps the blocks: "
                         "the SM then has room for no more.",
                         grouped(unused)));
}

void draw_recorded_caps(const State& state) {
  const auto& times = state.results.findings.recorded;
  const std::string* origin = nullptr;
  for (std::size_t turn = 1; turn <= times.size(); ++turn) {
    const std::size_t cap = turn % times.size();
    const auto& time = times[cap];
    if (!time) continue;
    origin = &time->origin;
    columns(cap == 0 ? Text("No cap") : Text("At most {}", cap), "",
            Text("{} ms", figure(time->ms)), origin->c_str(),
            std::cmp_equal(cap, state.results.shown.resident) ? kHighlight : kPlain);
  }
  origin != nullptr ? paragraph(kQuiet, origin->c_str()) : draw_step_time(state);
}

void draw_cap(State& state, int uncapped) {
  int& cap = state.document.settings.resident;
  const int most = std::max({uncapped, cap + 1, 2});
  int position = cap > 0 ? cap : most;
  label("Cap");
  if (worded_slider("##cap", position, most,
                    cap > 0 ? Text("at most {} per SM", cap) : Text("none"))) {
    cap = position < most ? position : 0;
  }
  mark(state, "cap");
  explain(
      "Caps the blocks on each SM, by asking for shared memory that goes unused. With few warps, "
      "an SM has nothing to run while they wait for memory.");
  if (!state.results.device.gpu) {
    draw_recorded_caps(state);
    return;
  }
  draw_step_time(state);
  draw_plot(state.results.timings.plot);
}

}  // namespace

void draw_occupancy_tab(State& state) {
  heading("OCCUPANCY");
  if (!state.results.findings.residency || !require_launch(state)) return;
  const Residency& residency = *state.results.findings.residency;
  draw_pass_choice(state);
  draw_gpu_choice(state);
  if (residency.problem.empty()) {
    draw_registers(state, residency);
    draw_figures(residency);
    explain_cap(state, residency);
  } else {
    paragraph(kWarning, Text("On this GPU, {}.", residency.problem));
  }
  if (state.results.shown.own) return;
  heading("LATENCY HIDING");
  if (require_teaching_kernel(state, "The resident blocks of a teaching kernel can be capped.")) {
    draw_cap(state, residency.uncapped);
  }
}

bool draw_occupancy_diagram(State& state) {
  const auto& residency = state.results.findings.residency;
  if (!state.has_launch() || !residency || !residency->problem.empty()) return false;
  const Device& device = state.results.device;
  const char* const in_use = device.gpu ? device.name.c_str() : "H100";
  fact("GPU", state.view.look.gpu ? kGpuTitles.at(*state.view.look.gpu) : in_use, "");
  fact("Registers", Text("{} a thread", residency->needs.registers), "");
  draw_figures(*residency);
  explain_cap(state, *residency);
  return true;
}

}  // namespace gridlens::ui

// Pinned settings beside the current ones.
#include <utility>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_pin_buttons(State& state) {
  const float width = share_of_line(3);
  if (button(state, "Pin", width, "Keep the current settings, to compare others with.")) {
    state.document.pinned = state.document.settings;
  }
  ImGui::SameLine();
  if (button(state, "Swap", width, "Show the pinned settings, and pin these.",
             state.document.pinned.has_value()) &&
      state.document.pinned) {
    state.adopt(std::exchange(*state.document.pinned, state.document.settings));
  }
  ImGui::SameLine();
  if (button(state, "Unpin", width, "Forget the pinned settings.",
             state.document.pinned.has_value())) {
    state.document.pinned.reset();
  }
}

template <class Figure>
void draw_row(const char* name, const Sides<Contender>& sides, const char* help, Figure figure) {
  columns(name, figure(sides[0]), figure(sides[1]), help);
}

void draw_counts(const Sides<Contender>& sides) {
  const auto over_passes = [](auto count) {
    return [count](const Contender& side) {
      i64 sum = 0;
      for (const Pass& pass : side.plan.passes()) sum += count(pass.launch);
      return grouped(sum);
    };
  };
  const auto traced = [](i64 SiteTraffic::* count, auto... which) {
    return [count, which...](const Contender& side) {
      return side.traffic ? counted(side.traffic->total(which...).*count, side.traffic->sampled)
                          : Text("–");
    };
  };
  constexpr auto kCost = &SiteTraffic::cost;
  constexpr auto kLanes = &SiteTraffic::lanes;
  constexpr const char* kTraced =
      "Predicted by the simulator, for a large launch from a sample. Tuned kernels are not traced.";
  draw_row("Launches", sides, "The passes.", over_passes([](const Launch&) { return 1; }));
  draw_row("Blocks", sides, "Of all passes.",
           over_passes([](const Launch& l) { return l.grid.area(); }));
  draw_row("Threads", sides, "Of all passes.",
           over_passes([](const Launch& l) { return l.threads(); }));
  draw_row("Global reads", sides, kTraced, traced(kLanes, Space::kGlobal, Direction::kRead));
  draw_row("Sectors read", sides, kTraced, traced(kCost, Space::kGlobal, Direction::kRead));
  draw_row("Sectors written", sides, kTraced, traced(kCost, Space::kGlobal, Direction::kWrite));
  draw_row("Bank turns", sides, kTraced, traced(kCost, Space::kShared));
  const auto has_atomics = [](const Contender& side) {
    return side.traffic && side.traffic->total(Space::kGlobal, Direction::kAtomic).lanes > 0;
  };
  if (std::ranges::none_of(sides, has_atomics)) return;
  draw_row("Global atomics", sides, kTraced, traced(kLanes, Space::kGlobal, Direction::kAtomic));
}

void draw_times(const char* name, float pinned, float current, const char* help) {
  columns(name, Text("{} ms", figure(pinned)), Text("{} ms", figure(current)), help);
  paragraph(kHighlight, current <= pinned
                            ? Text("The current one is {}× as fast.", figure(pinned / current))
                            : Text("The current one takes {}× as long.", figure(current / pinned)));
}

void draw_outcome(const State& state, const Sides<Contender>& sides) {
  const auto& pinned = sides[0].recorded;
  const auto& current = sides[1].recorded;
  if (const auto& times = state.results.findings.contest) {
    draw_times("Measured time", (*times)[0].median, (*times)[1].median,
               "The passes above, by CUDA events, one side just after the other.");
  } else if (state.results.device.gpu) {
    paragraph(kQuiet,
              state.results.measuring == Measuring::kNothing ? "Not timed." : "Timing both…");
  } else if (pinned && current && pinned->origin == current->origin) {
    draw_times("Recorded time", pinned->ms, current->ms, "From saved sweeps.");
    paragraph(kQuiet, pinned->origin.c_str());
  } else {
    paragraph(kQuiet, "No GPU is in use, and no recordings have both times.");
  }
}

}  // namespace

void draw_compare_tab(State& state) {
  heading("COMPARE");
  draw_pin_buttons(state);
  if (!state.document.pinned) {
    paragraph(kQuiet, "Pin these settings, then change the kernel, the block or the mapping.");
    return;
  }
  if (!draw_compare_diagram(state)) paragraph(kQuiet, "Tracing both…");
}

bool draw_compare_diagram(State& state) {
  if (!state.document.pinned || !state.results.findings.contenders) return false;
  const Sides<Contender>& sides = *state.results.findings.contenders;
  constexpr std::array kTitles{"Pinned", "Current"};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    coloured(kQuiet, kTitles[i]);
    ImGui::SameLine(em(5));
    const FontScope font(Font::kCode);
    paragraph(kPlain, sides[i].flags.empty() ? "no filter" : sides[i].flags.c_str());
  }
  ImGui::Separator();
  const Pass& first = sides[0].plan.passes().front();
  const bool alone = first.featured && sides[0].plan.passes().size() == 1;
  columns(alone ? Text("The {} pass", first.name()) : Text(""), kTitles[0], kTitles[1],
          "Both on this picture.", kQuiet);
  draw_counts(sides);
  draw_outcome(state, sides);
  return true;
}

}  // namespace gridlens::ui

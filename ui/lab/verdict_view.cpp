// What the Lab says of a kernel or a result: its errors, its verdict and its cost.
#include <cctype>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

/// As a sentence.
std::string stopped(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(static_cast<u8>(text[0])));
  return text.ends_with('?') || text.ends_with('.') ? text : text + '.';
}

void draw_diagnostic(State& state, const Diagnostic& found) {
  const std::string text =
      found.line > 0 ? fmt::format("Line {}: {}", found.line, found.text) : stopped(found.text);
  paragraph(found.error ? kWarning : kHighlight, text.c_str());
  if (found.line == 0) return;
  mark(state, "line");
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsItemClicked()) state.lab.wanted_line = found.line;
}

void draw_problems(State& state) {
  const bool broken = !KernelBuild{state.results.lab.diagnostics}.ok();
  for (const bool errors : {true, false}) {
    for (const Diagnostic& found : state.results.lab.diagnostics) {
      if (found.error == errors) draw_diagnostic(state, found);
    }
  }
  if (!state.document.settings.own) return;
  if (state.results.lab.fault && !broken) {
    draw_diagnostic(state, {state.results.lab.fault->line, true, state.results.lab.fault->what()});
    const bool large = state.results.source.area() > kLabSize.area();
    if (state.results.lab.fault->kind == Fault::kTimeLimit && large &&
        button(state, "Scale the picture down", share_of_line(2), Text("To {}.", by(kLabSize)))) {
      state.commands.push(command::ScalePicture{kLabSize});
    }
  }
  if (broken || state.results.lab.fault) {
    paragraph(kQuiet, state.results.shown.own
                          ? "The last good picture stays."
                          : "Until the kernel runs, the picture is the original.");
  } else if (state.results.shown.own) {
    for (const Diagnostic& warning : state.results.lab.notes.warnings) {
      draw_diagnostic(state, warning);
    }
    if (const Unwritten& unwritten = state.results.lab.notes.unwritten; unwritten.written) {
      paragraph(kOther, (stopped(unwritten.sentence()) + " They are striped.").c_str());
    }
  }
}

void draw_trials(State& state) {
  Lab& lab = state.lab;
  if (state.results.lab.trials.empty()) {
    paragraph(kQuiet, "Trying awkward sizes…");
    return;
  }
  const TrialResult& last = state.results.lab.trials.back();
  if (!last.passed()) {
    const std::string where = last.where();
    draw_diagnostic(state, {last.line, true, fmt::format("wrong {}: {}", where, last.sentence)});
    if (button(state, "Go to that size", share_of_line(2),
               "Scale the picture, and take its settings.")) {
      state.document.settings.steps = last.trial.settings.steps;
      lab.size_before_trial = lab.way_back(state.results.source)
                                  .value_or(state.results.resized ? state.results.source : Size{});
      lab.trial_size = last.trial.size;
      state.commands.push(command::ScalePicture{lab.trial_size});
    }
  } else if (lab.exercise != nullptr && lab.exercise->needs_shared_memory &&
             state.results.lab.build && state.results.lab.build->shared_bytes == 0) {
    paragraph(kWarning, stopped(kNeedsSharedMemory).c_str());
  } else {
    paragraph(kGood, Text("It is right at {} awkward sizes too.", state.results.lab.trials.size()));
    explain(
        "Sides that no block divides, wide and tall; a picture smaller than a block; single "
        "rows, columns and pixels.");
  }
}

void draw_view_choice(State& state) {
  constexpr std::array kTitles{"Yours", "Right answer", "Difference"};
  constexpr std::array kHelp{
      "Show the result that is being checked.", "Show what the filters at the left give.",
      "Show the wrong pixels, from orange to yellow for the worst, on a dim picture."};
  const float width = share_of_line(kTitles.size());
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    if (i > 0) ImGui::SameLine();
    const auto view = static_cast<LabView>(i);
    if (choice_button(kTitles[i], state.lab.view == view, width)) state.lab.view = view;
    mark(state, kTitles[i]);
    explain(kHelp[i]);
  }
}

void draw_verdict(State& state, const Verdict& verdict) {
  const std::string text =
      verdict.match() ? stopped(verdict.sentence) : "Wrong: " + verdict.sentence + '.';
  if (verdict.match() && !std::ranges::all_of(state.results.lab.trials, &TrialResult::passed)) {
    paragraph(kPlain, ("On this picture, " + verdict.sentence + '.').c_str());
  } else {
    paragraph(verdict.match() ? kGood : kWarning, text.c_str());
  }
  if (verdict.distance && !verdict.match()) {
    paragraph(kQuiet, Text("{} off by more than {}, by up to {}.",
                           number_of(verdict.distance->wrong, "pixel"), state.lab.tolerance,
                           verdict.distance->largest));
  }
  if (!verdict.distance && state.lab.watches_result()) {
    paragraph(kQuiet, "It has another size, so the picture shows the right answer.");
  }
  if (verdict.match() && state.results.shown.own) draw_trials(state);
  draw_view_choice(state);
}

void draw_cost(const State& state, const KernelBuild& build) {
  const bool gpu = state.results.device.gpu.has_value();
  const Rivals rivals = state.results.lab.rivals.value_or(Rivals{});
  const auto time = [](std::optional<float> ms) {
    return ms ? Text("{} ms", figure(*ms)) : Text("–");
  };
  const char* const help =
      gpu ? "Medians by CUDA events, on this picture. Our naive kernels have your block."
          : "The simulator checks each of your accesses, and its times say little of a GPU's.";
  fact(gpu ? "Your kernel" : "Your kernel, simulated",
       time(state.results.timings.total.summary().median), help);
  fact(gpu ? "Our naive kernel" : "Our naive kernel, simulated", time(rivals.naive_ms), help);
  fact(gpu ? "Our tuned kernel" : "Our tuned code, on the CPU", time(rivals.tuned_ms), help);
  fact("Registers, shared memory",
       Text("{} · {} bytes", build.registers > 0 ? Text("{}", build.registers) : Text("–"),
            grouped(build.shared_bytes)),
       gpu ? "For each thread, and for each block. The Occupancy tab shows what they cost."
           : "For each thread, as NVRTC compiles it for an H100 if it is installed; and for each "
             "block.");
}

void draw_limits(State& state) {
  Lab& lab = state.lab;
  label("Tolerance");
  integer_field(state, "Tolerance", lab.tolerance, 0, 255);
  explain("In codes: how far a value may be from the right one. 1 forgives rounding.");
  if (lab.watches_result()) return;
  ImGui::SameLine(0, em(1.5F));
  coloured(kQuiet, "Time limit, s");
  ImGui::SameLine();
  if (decimal_field(state, "Time limit", lab.time_limit, kLeastTimeLimit, kMostTimeLimit)) {
    if (state.results.lab.fault.has_value()) state.commands.push(command::RunKernel{});
  }
  explain("A launch that takes longer is stopped.");
}

}  // namespace

void draw_lab_findings(State& state) {
  const Lab& lab = state.lab;
  const bool kernel = !lab.watches_result();
  if (kernel) draw_problems(state);
  if (const auto size = lab.way_back(state.results.source);
      size &&
      button(state, "Back to the whole picture", share_of_line(1), "Leave the awkward size.")) {
    state.commands.push(command::ScalePicture{*size});
  }
  constexpr float kLateMs = 1000;
  const bool late = !state.results.up_to_date && state.results.working_ms > kLateMs;
  const bool current = !kernel || (state.results.shown.own && !state.results.lab.fault &&
                                   KernelBuild{state.results.lab.diagnostics}.ok() && !late);
  if (kernel && late) paragraph(kQuiet, "Running…");
  if (!state.results.lab.result_problem.empty()) {
    paragraph(kWarning, stopped(state.results.lab.result_problem).c_str());
  }
  if (current && state.results.lab.verdict) draw_verdict(state, *state.results.lab.verdict);
  if (current && !state.results.shown.filters()) {
    paragraph(kQuiet, "The filters at the left say what the right answer is, and none is on.");
  }
  if (kernel && !state.document.settings.own && !state.results.lab.unagreed) {
    paragraph(kQuiet, "The built-in kernels are running. Run goes back to yours.");
  }
  if (kernel && current && state.results.lab.build) draw_cost(state, *state.results.lab.build);
  const std::string& printed =
      state.results.lab.fault ? state.results.lab.fault->printed : state.results.lab.notes.printed;
  if (kernel && state.document.settings.own && !printed.empty()) {
    heading("PRINTED");
    const FontScope font(Font::kCode);
    paragraph(kPlain, printed.c_str());
  }
  draw_limits(state);
}

Text lab_headline(const State& state) {
  if (!state.document.settings.own) return Text("");
  if (state.results.lab.building) return Text("Compiling…");
  if (state.results.lab.unagreed) return Text("The scene's kernel has not been run");
  if (!KernelBuild{state.results.lab.diagnostics}.ok()) {
    return Text("Your kernel does not compile: see the Lab tab");
  }
  if (state.results.lab.fault) return Text("Your kernel has failed: see the Lab tab");
  return Text("");
}

}  // namespace gridlens::ui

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

void draw_problems(State& state) {
  const bool broken = has_errors(state.results.lab.diagnostics);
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
  if (!state.results.lab.trials) {
    paragraph(kQuiet, "Trying awkward sizes…");
    return;
  }
  const Trials& trials = *state.results.lab.trials;
  const TrialResult* const failure = trials.failure();
  if (failure == nullptr) {
    paragraph(kGood, Text("It is right at {} too.", trials.extent()));
    explain(
        "Sides that no block divides, wide and tall; a picture smaller than a block; single "
        "rows, columns and pixels.");
    return;
  }
  if (trials.technique) {
    draw_diagnostic(state, {failure->line, true, failure->sentence});
    return;
  }
  draw_diagnostic(state, {failure->line, true,
                          fmt::format("wrong {}: {}", failure->where(), failure->sentence)});
  const Trial& trial = failure->trial;
  if (trial.other_block) {
    if (button(state, "Use that block", share_of_line(2), "See it fail.")) {
      state.document.settings.block = trial.settings.block;
    }
  } else if (button(state, "Go to that size", share_of_line(2),
                    "Scale the picture, and take its settings.")) {
    state.document.settings.steps = trial.settings.steps;
    lab.size_before_trial = lab.way_back(state.results.source)
                                .value_or(state.results.resized ? state.results.source : Size{});
    lab.trial_size = trial.size;
    state.commands.push(command::ScalePicture{lab.trial_size});
  }
}

void draw_view_choice(State& state) {
  constexpr std::array kTitles{"Yours", "Right answer", "Difference"};
  constexpr std::array kHelp{
      "Show the result that is being checked.",
      "Show what the filters at the left give, or else the assignment's own kernel.",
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
  const LabResults& lab = state.results.lab;
  if (verdict.match() &&
      (!lab.outcome.passed() || (lab.trials && lab.trials->failure() != nullptr))) {
    paragraph(kPlain, ("On this picture, " + verdict.sentence + '.').c_str());
  }
  if (lab.outcome.fault) {
    draw_diagnostic(state, {lab.outcome.line, true, lab.outcome.sentence});
  } else if (lab.outcome.cause == Cause::kRace) {
    paragraph(kWarning, "Wrong: it has a race, so its result is left to chance.");
  } else if (lab.outcome.cause == Cause::kUninitialised) {
    paragraph(kWarning, "Wrong: it reads memory that nothing has written.");
  } else if (!verdict.match()) {
    paragraph(kWarning, ("Wrong: " + verdict.sentence + '.').c_str());
  } else if (!lab.trials || lab.trials->failure() == nullptr) {
    paragraph(kGood, stopped(verdict.sentence).c_str());
  }
  if (verdict.distance && !verdict.match()) {
    paragraph(kQuiet, Text("{} off by more than {}, by up to {}.",
                           number_of(verdict.distance->wrong, "pixel"), state.lab.tolerance,
                           verdict.distance->largest));
  }
  if (!verdict.distance && state.lab.watches_result()) {
    paragraph(kQuiet, "It has another size, so the picture shows the right answer.");
  }
  if (lab.outcome.passed() && state.results.shown.own) draw_trials(state);
  verdict.arrays ? draw_arrays(*verdict.arrays) : draw_view_choice(state);
}

void draw_counts(const Traffic& own, const std::optional<Traffic>& ours) {
  constexpr const char* kHelp =
      "Counted by the simulator, for a large launch from a sample. Our naive kernels have your "
      "block, and pixels of 4 bytes. The Memory tab has each line's.";
  const auto row = [&](const char* name, auto... which) {
    const auto count = [&](const Traffic& traffic) {
      return counted(traffic.total(which...).cost, traffic.sampled);
    };
    columns(name, count(own), ours ? count(*ours) : Text("–"), kHelp);
  };
  columns("", "Yours", "Our naive", kHelp, kQuiet);
  row("Sectors read", Space::kGlobal, Direction::kRead);
  row("Sectors written", Space::kGlobal, Direction::kWrite);
  if (own.total(Space::kShared).requests > 0) row("Bank turns", Space::kShared);
}

void draw_cost(State& state, const KernelBuild& build) {
  const bool gpu = state.results.device.gpu.has_value();
  const std::optional<Rivals>& rivals = state.results.lab.rivals;
  if (gpu) {
    const auto time = [](std::optional<float> ms) {
      return ms ? Text("{} ms", figure(*ms)) : Text("–");
    };
    constexpr const char* kHelp =
        "Medians by CUDA events, on this picture. Our naive kernels have your block.";
    fact("Your kernel", time(state.results.timings.total.summary().median), kHelp);
    if (!build.makes_array()) {
      fact("Our naive kernel", time(rivals ? rivals->naive_ms : std::nullopt), kHelp);
      fact("Our tuned kernel", time(rivals ? rivals->tuned_ms : std::nullopt), kHelp);
    }
  }
  if (const auto& study = state.results.lab.study; study && study->problem.empty()) {
    draw_worst_line(state, study->traffic);
    build.makes_array()
        ? draw_traffic_by_line(study->traffic)
        : draw_counts(study->traffic, rivals ? rivals->naive_traffic : std::nullopt);
  }
  fact("Registers, shared memory",
       Text("{} · {} bytes", build.registers > 0 ? Text("{}", build.registers) : Text("–"),
            grouped(build.all_shared_bytes())),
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

void draw_diagnostic(State& state, const Diagnostic& found) {
  std::string text =
      found.line > 0 ? fmt::format("Line {}: {}", found.line, found.text) : stopped(found.text);
  if (!found.file.empty()) {
    text = fmt::format("{}, line {}: {}", found.file, found.line, found.text);
  }
  paragraph(found.error ? kWarning : kHighlight, text.c_str());
  if (found.line == 0 || !found.file.empty()) return;
  mark(state, "line");
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsItemClicked()) state.lab.wanted_line = found.line;
}

void draw_worst_line(State& state, const Traffic& traffic) {
  const SiteTraffic* const worst = traffic.worst();
  if (worst == nullptr) return;
  const Site& site = worst->site;
  paragraph(kOther,
            Text("Line {} wastes the most: a warp's {} takes {:.3g} {}, where {:.2g} would do.",
                 site.line, name_of(site.direction, kDirectionNames), worst->mean_cost(),
                 site.space == Space::kGlobal ? "sectors" : "turns at the banks",
                 static_cast<double>(worst->least_cost()) / static_cast<double>(worst->requests)));
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsItemClicked()) state.lab.wanted_line = site.line;
}

void draw_lab_findings(State& state) {
  if (state.results.lab.program) {
    draw_program_findings(state);
    return;
  }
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
                                   !has_errors(state.results.lab.diagnostics) && !late);
  if (kernel && late) paragraph(kQuiet, "Running…");
  if (!state.results.lab.result_problem.empty()) {
    paragraph(kWarning, stopped(state.results.lab.result_problem).c_str());
  }
  if (current && state.results.lab.verdict) draw_verdict(state, *state.results.lab.verdict);
  if (current && !state.results.shown.filters() && !lab.has_answer_kernel() &&
      !state.results.lab.makes_array()) {
    paragraph(kQuiet, "The filters at the left say what the right answer is, and none is on.");
  }
  if (kernel && !state.document.settings.own && !state.results.lab.unagreed) {
    paragraph(kQuiet, "The built-in kernels are running. Run goes back to yours.");
  }
  if (kernel) draw_binding(state);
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
  if (has_errors(state.results.lab.diagnostics)) {
    return Text("Your kernel does not compile: see the Lab tab");
  }
  if (state.results.lab.fault) return Text("Your kernel has failed: see the Lab tab");
  return Text("");
}

}  // namespace gridlens::ui

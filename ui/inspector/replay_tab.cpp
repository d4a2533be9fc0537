#include <algorithm>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_replay_buttons(State& state) {
  const float width = share_of_line(3);
  if (state.results.measuring == Measuring::kLaunch) {
    if (button(state, "Cancel", width, "Stop recording.")) {
      state.commands.push(command::StopMeasuring{});
    }
  } else if (state.results.shown.own) {
    button(state, "Record", width,
           "Only the built-in kernels can be recorded. A model shows your grid.", false);
  } else if (button(state, "Record", width,
                    state.results.device.gpu
                        ? "Run the kernel apart, with each block noting its SM, start and end."
                        : "Recording needs a GPU. A recording opens without one.",
                    state.results.device.gpu.has_value())) {
    state.use_teaching_kernel();
    state.commands.push(command::RecordLaunch{});
  }
  ImGui::SameLine();
  draw_builtin_choice(state, "builtin:replay-", width);
  ImGui::SameLine();
  if (button(state, "Save…", width, "For a computer with no GPU.",
             state.results.replay.data != nullptr)) {
    state.dialog.ask_to_save(FileKind::kReplay);
  }
}

void draw_schedule_choice(State& state) {
  constexpr std::array kModels{std::pair{2, "2 SMs"}, std::pair{40, "40 SMs"},
                               std::pair{132, "132 SMs"}};
  int& sms = state.view.look.model_sms;
  label("Real");
  if (choice_button("The recording", sms == 0, share_of_line(1))) sms = 0;
  mark(state, "The recording");
  label("Model");
  const float width = share_of_line(kModels.size());
  for (const auto& [count, title] : kModels) {
    if (count != kModels[0].first) ImGui::SameLine();
    if (choice_button(title, sms == count, width)) sms = count;
    mark(state, title);
    explain("The grid on the screen, on a GPU with so many SMs. A T4 has 40, and an H100 132.");
  }
}

void draw_figures(const Schedule& schedule, double time) {
  const i64 wave = i64{schedule.sms()} * schedule.resident();
  fact("Blocks", grouped(schedule.blocks()), "All the blocks of the grid.");
  fact("At once",
       Text("{} × {} = {}", number_of(schedule.sms(), "SM"), schedule.resident(), grouped(wave)),
       "The SMs, times the most blocks that one holds.");
  fact("Waves", Text("{:.2f}", schedule.waves()), "The blocks, over those that run at once.");
  const i64 tail = ((schedule.blocks() - 1) % wave) + 1;
  fact("The last wave",
       Text("{}, {}% full", number_of(tail, "block"), ((100 * tail) + (wave / 2)) / wave),
       "The tail: what is left over after the full waves, while the rest of the GPU idles.");
  int running = 0;
  for (int sm = 0; sm < schedule.sms(); ++sm) running += schedule.running(sm, time);
  fact("Now", Text("{} running, {} done", grouped(running), grouped(schedule.finished(time))),
       "At the timeline's cursor.");
  paragraph(kQuiet,
            "Blocks are dark before they start, in their SM's colour while they run, and tinted "
            "with it after.");
}

}  // namespace

void draw_replay_tab(State& state) {
  heading("REPLAY");
  draw_pass_choice(state);
  draw_replay_buttons(state);
  draw_schedule_choice(state);
  if (state.view.look.model_sms > 0) {
    paragraph(kWarning,
              "A model, not a measurement: blocks take equal times and are dealt out in order. An "
              "SM holds as many as the Occupancy tab says.");
    if (!state.results.schedule) paragraph(kQuiet, "There, this kernel cannot be launched.");
  } else if (state.results.replay.data) {
    draw_origin(state, state.results.replay.data->origin, state.results.replay.caption,
                state.results.replay.current);
  } else {
    paragraph(kQuiet, state.results.device.gpu
                          ? "Record the launch, open a recording, or choose a model."
                          : "No GPU is in use. Open a recording, or choose a model.");
  }
  if (const auto& schedule = state.results.schedule) {
    draw_figures(*schedule, state.view.playback.time(*schedule));
  }
}

bool draw_replay_diagram(State& state) {
  const auto& schedule = state.results.schedule;
  if (!schedule) return false;
  ImGui::BeginChild("timeline", {0, em(6)});
  draw_timeline(state);
  ImGui::EndChild();
  paragraph(kQuiet,
            schedule->modelled()
                ? "A model, not a measurement: blocks take equal times and are dealt out in order."
                : state.results.replay.caption.c_str());
  return true;
}

}  // namespace gridlens::ui

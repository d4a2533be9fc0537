// What the Lab says of a whole program: how it has ended, its launches, and what it has printed.
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_status(State& state, const ProgramResults& program) {
  if (!program.ending.empty()) {
    paragraph(program.succeeded ? kGood : kWarning, program.ending.c_str());
    return;
  }
  if (button(state, "Stop", em(4), "End the program.")) state.commands.push(command::StopProgram{});
  ImGui::SameLine();
  coloured(kQuiet, program.built ? "Running in the simulator…" : "Compiling…");
}

void draw_launch_list(State& state, const ProgramResults& program) {
  constexpr std::size_t kRows = 4;
  heading(std::cmp_greater(program.launch_count, program.launches.size())
              ? Text("THE FIRST {} OF {} LAUNCHES", grouped(std::ssize(program.launches)),
                     grouped(program.launch_count))
              : Text("LAUNCHES"));
  ImGui::BeginChild("launches",
                    {0, ImGui::GetTextLineHeightWithSpacing() *
                            static_cast<float>(std::min(program.launches.size(), kRows))});
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(program.launches.size()));
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const ProgramLaunch& launch = *program.launches[static_cast<std::size_t>(row)];
      const Text shared = launch.shared_bytes > 0
                              ? Text(" · {} bytes shared", grouped(launch.shared_bytes))
                              : Text("");
      if (ImGui::Selectable(Text("{}. {} · grid {} · block {}{}", row + 1, launch.kernel,
                                 launch.grid.text(), launch.block.text(), shared),
                            state.program.drawn.get() == &launch)) {
        state.program.chosen = static_cast<std::size_t>(row);
      }
      if (row == 1) mark(state, "second launch");
    }
  }
  ImGui::EndChild();
}

void draw_shape(State& state, const ProgramBuffer& buffer) {
  constexpr std::array kTitles{"Plot", "Grey", "RGB", "RGBA"};
  constexpr std::array kChannels{0, 1, 3, 4};
  BufferShape shape = state.program.shape_of(buffer);
  auto index = static_cast<std::size_t>(
      shape.width == 0 ? 0 : std::ranges::find(kChannels, shape.channels) - kChannels.begin());
  ImGui::PushID(&buffer);
  label(shortened(buffer.name.c_str(), em(4.5F)), em(12));
  bool changed = combo(state, "buffer layout", index, kTitles,
                       "How it is drawn. At first that follows from which thread touched what.");
  if (changed) {
    const int channels = std::max(kChannels.at(index), 1);
    const int square = static_cast<int>(std::sqrt(buffer.samples() / channels));
    const int width = shape.width > 0 ? shape.width * shape.channels / channels : square;
    shape = {index > 0 ? std::max(width, 1) : 0, channels};
  }
  if (shape.width > 0) {
    ImGui::SameLine();
    changed = integer_field(state, "buffer width", shape.width, 1, kMaxSide) || changed;
    explain("The pixels in a row.");
    ImGui::SameLine();
    coloured(kQuiet, Text("× {}", buffer.samples() / shape.channels / shape.width));
  }
  if (changed) state.program.shapes[{buffer.name, buffer.bytes}] = shape;
  ImGui::PopID();
}

void draw_options(State& state) {
  Lab& lab = state.lab;
  label("Arguments");
  if (text_field(state, "Arguments", lab.arguments, "none")) {
    state.commands.push(command::RunKernel{});
  }
  explain(
      "For main, as on a command line. The program runs in its file's folder, with nothing to read "
      "from the keyboard.");
  label("Limit, s");
  decimal_field(state, "Program limit", lab.program_limit, kLeastTimeLimit, kMostTimeLimit);
  explain("A program that runs for longer is stopped.");
  paragraph(kQuiet,
            "Any times that it prints are the simulator's. It runs with your rights: this is no "
            "sandbox.");
}

}  // namespace

void draw_program_findings(State& state) {
  if (!state.results.lab.program) return;
  const ProgramResults& program = *state.results.lab.program;
  draw_status(state, program);
  for (const Diagnostic& found : program.diagnostics) draw_diagnostic(state, found);
  const ProgramLaunch* const launch =
      program.launches.empty() ? nullptr : state.program.drawn.get();
  if (launch != nullptr) {
    draw_launch_list(state, program);
    if (launch->file.empty()) draw_worst_line(state, launch->traffic);
  }
  if (!program.output.empty()) {
    heading("PRINTED");
    const FontScope font(Font::kCode);
    paragraph(kPlain, program.output.c_str());
  }
  if (launch != nullptr) {
    heading("BUFFERS");
    for (const ProgramBuffer& buffer : launch->buffers) draw_shape(state, buffer);
    heading(launch->file.empty() ? Text("MEMORY, BY LINE")
                                 : Text("MEMORY, BY LINE OF {}", launch->file));
    draw_traffic_by_line(launch->traffic);
  }
  heading("THE RUN");
  draw_options(state);
}

}  // namespace gridlens::ui

#include "app/viewer/state_report.hpp"

#include "app/documents/json.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/filters/bc1.hpp"
#include "ui/filters/grey.hpp"
#include "ui/panels/panels.hpp"

namespace gridlens {
namespace {

Json to_json(const ui::Rect& rect) { return {rect.left, rect.top, rect.right, rect.bottom}; }

void add_classroom(const ui::State& state, Json& report) {
  const ui::Findings& findings = state.results.findings;
  const ui::Lesson& lesson = state.view.lesson;
  report.update({{"size", to_json(state.results.source)},
                 {"tab", state.view.look.inspector ? name_of(state.view.look.tab, kTabNames) : ""},
                 {"kernel_problem", state.results.kernel_problem},
                 {"lesson", lesson.deck.empty() ? "" : lesson.deck[lesson.index].words.title},
                 {"revealed", lesson.revealed},
                 {"measuring", state.results.measuring != ui::Measuring::kNothing},
                 {"sweep", state.results.sweep.caption},
                 {"cells", state.results.sweep.data ? state.results.sweep.data->cells.size() : 0},
                 {"replay", state.results.replay.caption},
                 {"position", state.view.playback.position},
                 {"thread", Json::array()},
                 {"costs", Json::array()}});
  if (const auto& residency = findings.residency) {
    report["blocks_per_sm"] = residency->blocks();
    if (const auto blocks = residency->runtime_blocks) report["runtime_blocks_per_sm"] = *blocks;
  }
  const ui::ThreadStory story =
      state.results.revision > 0 ? ui::thread_story(state) : ui::ThreadStory{};
  for (const ui::Text& line : story) report["thread"].push_back(line.c_str());
  if (findings.warp) {
    for (const Access& access : findings.warp->trace.examples) {
      report["costs"].push_back(access.cost());
    }
  }
  if (findings.block) {
    for (const Stage& stage : findings.block->run.stages) {
      report["active"].push_back(stage.active_threads());
    }
    report["stage"] = state.view.look.stage + 1;
  }
  if (findings.traffic) report["operations"] = findings.traffic->operations.value_or(0);
  if (const auto& time = findings.recorded.front()) report["recorded_ms"] = time->ms;
  if (const auto& sides = findings.contenders) {
    for (const ui::Contender& side : *sides) report["contenders"].push_back(side.flags);
  }
  if (const auto& times = findings.contest) {
    report["contest_ms"] = {(*times)[0].median, (*times)[1].median};
  }
  if (state.results.schedule) report["waves"] = state.results.schedule->waves();
}

void add_viewing(const ui::State& state, Json& report) {
  const auto task = [](const std::optional<ui::Task>& running) {
    return running ? Json{running->words, running->fraction->load()} : Json();
  };
  const auto pane = [](const std::optional<ui::Pane>& drawn) {
    return drawn ? Json{{"picture", to_json(drawn->view.picture())}, {"clip", to_json(drawn->clip)}}
                 : Json();
  };
  const auto& made = state.thumbnails.made;
  report.update(
      {{"index", state.view.folder.index},
       {"pictures", state.view.folder.paths.size()},
       {"thumbnails",
        std::ranges::count_if(made, [](const auto& entry) { return entry.second.has_value(); })},
       {"opening", task(state.results.opening)},
       {"saving", task(state.results.saving)},
       {"kept_back", state.results.kept_back},
       {"revision", state.results.revision},
       {"before", pane(state.frame.before)},
       {"after", pane(state.frame.after)},
       {"histogram", state.results.histogram ? Json(*state.results.histogram) : Json()},
       {"values", state.frame.values_drawn},
       {"scale", state.results.scale},
       {"workspace", name_of(state.view.look.workspace(), kWorkspaceNames)},
       {"grid", state.shows_grid()},
       {"facts", state.view.shows_facts ? Json(state.results.facts) : Json()},
       {"headlines", Json::array()}});
  for (const ui::Text& line : ui::headlines_of(state)) report["headlines"].push_back(line.c_str());
}

void add_numbers(const ui::State& state, Json& report) {
  const ui::Numbers& numbers = state.results.numbers;
  const std::optional<Axis> axis = ui::found_axis(state);
  report.update({{"layer", state.view.layers.shown},
                 {"layers", state.view.layers.count},
                 {"playing", state.view.layers.playing},
                 {"cloud", numbers.cloud.size()},
                 {"axis", axis ? Json(axis->direction) : Json()},
                 {"floats", nullptr},
                 {"errors", nullptr},
                 {"bc1", nullptr}});
  if (const auto floats = state.frame.readout ? state.frame.readout->floats : std::nullopt) {
    report["floats"] = std::bit_cast<std::array<float, 4>>(*floats);
  }
  if (numbers.revision != state.results.revision) return;
  if (const auto& errors = numbers.errors) {
    report["errors"] = {{"unit", name_of(errors->unit, kErrorUnitNames)},
                        {"largest", errors->largest},
                        {"mean", errors->mean},
                        {"bias", errors->bias},
                        {"odd", errors->odd}};
  }
  if (const auto block = ui::pointed_block(state)) {
    report["bc1"] = {{"psnr", numbers.compression->psnr}, {"block", {block->x, block->y}}};
  }
}

void add_lab(const ui::State& state, Json& report) {
  const ui::Lab& lab = state.lab;
  Json part{{"file", state.results.lab.file},
            {"text", lab.text},
            {"editing", lab.editing},
            {"wanted", state.document.settings.own},
            {"shown", state.results.shown.own},
            {"unagreed", state.results.lab.unagreed},
            {"building", state.results.lab.building},
            {"edition", state.results.lab.edition},
            {"error_lines", Json::array()},
            {"fault", state.results.lab.fault ? state.results.lab.fault->what() : ""},
            {"unwritten", state.results.lab.notes.unwritten.wholly},
            {"printed", state.results.lab.notes.printed},
            {"registers", state.results.lab.build ? state.results.lab.build->registers : 0},
            {"result_problem", state.results.lab.result_problem},
            {"verdict", ""},
            {"trials",
             state.results.lab.trials
                 ? std::ranges::count_if(state.results.lab.trials->results, &TrialResult::passed)
                 : 0},
            {"binding", state.results.lab.build ? state.results.lab.build->binding.text() : ""},
            {"worst_line", 0},
            {"program", nullptr},
            {"rivals", nullptr}};
  for (const Diagnostic& found : state.results.lab.diagnostics) {
    if (found.error) part["error_lines"].push_back(found.line);
  }
  if (const std::optional<Cause> cause = state.results.lab.outcome.cause;
      state.results.lab.verdict) {
    part["verdict"] = cause ? name_of(*cause, kCauseNames) : "right";
  }
  if (const auto& study = state.results.lab.study; study && study->traffic.worst() != nullptr) {
    part["worst_line"] = study->traffic.worst()->site.line;
  }
  if (const auto& program = state.results.lab.program) {
    Json buffers = Json::array();
    for (const auto& drawing : state.program.drawings) {
      buffers.push_back({drawing.shape.width, drawing.shape.channels});
    }
    part["program"] = {
        {"built", program->built},
        {"launches", program->launch_count},
        {"output", program->output},
        {"ending", program->ending},
        {"drawn", buffers},
        {"line", program->diagnostics.empty() ? 0 : program->diagnostics.front().line}};
  }
  if (const auto& rivals = state.results.lab.rivals) {
    part["rivals"] = {rivals->naive_ms.value_or(0), rivals->tuned_ms.value_or(0),
                      rivals->naive_traffic.value_or(Traffic{}).total(Space::kGlobal).cost};
  }
  report["lab"] = part;
}

}  // namespace

std::string report_state(const ui::State& state, const Activity& activity) {
  Json report{{"frame", state.results.timings.frame.added()},
              {"resting", activity.resting},
              {"settled", activity.settled},
              {"events", activity.events},
              {"runs", state.results.timings.plot.added()},
              {"up_to_date", state.results.up_to_date},
              {"flags", to_flags(state.document.settings)},
              {"name", state.results.name},
              {"opengl_vendor", activity.opengl_vendor},
              {"path", ui::path_text(state).c_str()},
              {"error", state.notices.current_error()},
              {"block_problem", state.frame.block_problem},
              {"remark", state.notices.current_remark()},
              {"dialog_name", state.dialog.name()},
              {"dialog_left_out", state.dialog.left_out()},
              {"dialog_problem", state.dialog.problem()},
              {"zoom", state.view.transform.zoom},
              {"picture", to_json(state.view.transform.picture())},
              {"canvas", to_json(state.view.transform.canvas)},
              {"total_ms", state.results.timings.total.summary().median},
              {"display_ms", state.results.timings.display.summary().median},
              {"frame_ms", state.results.timings.frame.summary().median},
              {"vertices", state.frame.vertices},
              {"pixel", nullptr},
              {"launches", Json::array()}};
  if (const auto& p = state.frame.readout) {
    report["pixel"] = {p->x, p->y, p->colour.r, p->colour.g, p->colour.b, p->colour.a};
  }
  for (const Pass& pass : state.results.launches.passes()) {
    report["launches"].push_back({{"name", pass.name()},
                                  {"grid", to_json(pass.launch.grid)},
                                  {"block", to_json(pass.launch.block)},
                                  {"slices", pass.launch.slices()}});
  }
  add_classroom(state, report);
  add_viewing(state, report);
  add_numbers(state, report);
  add_lab(state, report);
  for (const auto& [name, rect] : state.frame.landmarks) {
    report["controls"][name.data()] = to_json(rect);
  }
  return to_text(report);
}

}  // namespace gridlens

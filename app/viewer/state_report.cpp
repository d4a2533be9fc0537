#include "app/viewer/state_report.hpp"

#include "app/documents/json.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/panels/panels.hpp"

namespace gridlens {
namespace {

Json to_json(const ui::Rect& rect) { return {rect.left, rect.top, rect.right, rect.bottom}; }

void add_classroom(const ui::State& state, Json& report) {
  const ui::Findings& findings = state.findings;
  const ui::Lesson& lesson = state.lesson;
  report.update({{"size", to_json(state.source)},
                 {"tab", state.look.inspector ? name_of(state.look.tab, kTabNames) : ""},
                 {"kernel_problem", state.kernel_problem},
                 {"lesson", lesson.deck.empty() ? "" : lesson.deck[lesson.index].words.title},
                 {"revealed", lesson.revealed},
                 {"measuring", state.measuring != ui::Measuring::kNothing},
                 {"sweep", state.sweep.caption},
                 {"cells", state.sweep.data ? state.sweep.data->cells.size() : 0},
                 {"replay", state.replay.caption},
                 {"position", state.playback.position},
                 {"thread", Json::array()},
                 {"costs", Json::array()}});
  if (const auto& residency = findings.residency) {
    report["blocks_per_sm"] = residency->blocks();
    if (const auto blocks = residency->runtime_blocks) report["runtime_blocks_per_sm"] = *blocks;
  }
  const ui::ThreadStory story = state.revision > 0 ? ui::thread_story(state) : ui::ThreadStory{};
  for (const ui::Text& line : story) report["thread"].push_back(line.c_str());
  if (findings.warp) {
    for (const Access& access : findings.warp->trace.examples) {
      report["costs"].push_back(access.cost());
    }
  }
  if (const auto& time = findings.recorded.front()) report["recorded_ms"] = time->ms;
  if (const auto& sides = findings.contenders) {
    for (const ui::Contender& side : *sides) report["contenders"].push_back(side.flags);
  }
  if (const auto& times = findings.contest) {
    report["contest_ms"] = {(*times)[0].median, (*times)[1].median};
  }
  if (state.schedule) report["waves"] = state.schedule->waves();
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
      {{"index", state.folder.index},
       {"pictures", state.folder.paths.size()},
       {"thumbnails",
        std::ranges::count_if(made, [](const auto& entry) { return entry.second.has_value(); })},
       {"opening", task(state.opening)},
       {"saving", task(state.saving)},
       {"kept_back", state.kept_back},
       {"revision", state.revision},
       {"before", pane(state.before)},
       {"after", pane(state.after)},
       {"histogram", state.histogram ? Json(*state.histogram) : Json()},
       {"values", state.values_drawn},
       {"scale", state.scale}});
}

void add_numbers(const ui::State& state, Json& report) {
  const ui::Numbers& numbers = state.numbers;
  report.update({{"layer", state.layers.shown},
                 {"layers", state.layers.count},
                 {"playing", state.layers.playing},
                 {"exposure", state.settings.exposure},
                 {"cloud", numbers.cloud.size()},
                 {"axis", state.axis ? Json(state.axis->direction) : Json()},
                 {"floats", nullptr},
                 {"errors", nullptr},
                 {"bc1", nullptr}});
  if (const auto floats = state.readout ? state.readout->floats : std::nullopt) {
    report["floats"] = std::bit_cast<std::array<float, 4>>(*floats);
  }
  if (numbers.revision != state.revision) return;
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
  Json part{{"file", lab.file},
            {"text", lab.text},
            {"editing", lab.editing},
            {"wanted", state.settings.own},
            {"shown", state.shown.own},
            {"unagreed", lab.unagreed},
            {"building", lab.building},
            {"edition", lab.edition},
            {"error_lines", Json::array()},
            {"fault", lab.fault ? lab.fault->what() : ""},
            {"unwritten", lab.notes.unwritten.wholly},
            {"printed", lab.notes.printed},
            {"registers", lab.build ? lab.build->registers : 0},
            {"result_problem", lab.result_problem},
            {"verdict", ""},
            {"trials", std::ranges::count_if(lab.trials, &TrialResult::passed)},
            {"rivals", nullptr}};
  for (const Diagnostic& found : lab.diagnostics) {
    if (found.error) part["error_lines"].push_back(found.line);
  }
  if (const auto& verdict = lab.verdict) {
    part["verdict"] = verdict->cause ? name_of(*verdict->cause, kCauseNames) : "right";
  }
  if (const auto& rivals = lab.rivals) {
    part["rivals"] = {rivals->naive_ms.value_or(0), rivals->tuned_ms.value_or(0)};
  }
  report["lab"] = part;
}

}  // namespace

std::string report_state(const ui::State& state, const Activity& activity) {
  Json report{{"frame", state.timings.frame.added()},
              {"resting", activity.resting},
              {"settled", activity.settled},
              {"events", activity.events},
              {"runs", state.timings.plot.added()},
              {"up_to_date", state.up_to_date},
              {"flags", to_flags(state.settings)},
              {"name", state.name},
              {"opengl_vendor", activity.opengl_vendor},
              {"path", ui::path_text(state).c_str()},
              {"error", state.notices.current_error()},
              {"block_problem", state.block_problem},
              {"remark", state.notices.current_remark()},
              {"dialog_name", state.dialog.name()},
              {"dialog_left_out", state.dialog.left_out()},
              {"dialog_problem", state.dialog.problem()},
              {"zoom", state.view.zoom},
              {"picture", to_json(state.view.picture())},
              {"canvas", to_json(state.view.canvas)},
              {"total_ms", state.timings.total.summary().median},
              {"display_ms", state.timings.display.summary().median},
              {"frame_ms", state.timings.frame.summary().median},
              {"vertices", state.vertices},
              {"pixel", nullptr},
              {"launches", Json::array()}};
  if (const auto& p = state.readout) {
    report["pixel"] = {p->x, p->y, p->colour.r, p->colour.g, p->colour.b, p->colour.a};
  }
  for (const Pass& pass : state.launches.passes()) {
    report["launches"].push_back({{"name", pass.name()},
                                  {"grid", to_json(pass.launch.grid)},
                                  {"block", to_json(pass.launch.block)},
                                  {"slices", pass.launch.slices()}});
  }
  add_classroom(state, report);
  add_viewing(state, report);
  add_numbers(state, report);
  add_lab(state, report);
  for (const auto& [name, rect] : state.landmarks) report["controls"][name] = to_json(rect);
  return to_text(report);
}

}  // namespace gridlens

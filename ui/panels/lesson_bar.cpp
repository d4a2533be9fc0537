// A scene's words: the question in large type, and under it the caption or the answer.
#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

float height_of(const std::string& text, float width) {
  if (text.empty()) return 0;
  return ImGui::CalcTextSize(text.c_str(), nullptr, false, width).y +
         ImGui::GetStyle().ItemSpacing.y;
}

float question_height(const SceneWords& words, float width) {
  if (words.question.empty()) return 0;
  const FontScope font(Font::kLarge);
  return height_of(words.question, width);
}

void draw_title(State& state, const SceneWords& words) {
  const Lesson& lesson = state.view.lesson;
  const bool several = lesson.deck.size() > 1;
  const float width = em(4.5F);
  const float buttons = (1 + (several ? 2.F : 0) + (words.answer.empty() ? 0 : 1.F)) *
                        (width + ImGui::GetStyle().ItemSpacing.x);
  const float room = ImGui::GetContentRegionAvail().x - buttons;
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  const Text title("{}{}{}", words.title, words.reading.empty() ? "" : "  ·  ", words.reading);
  elided(several ? Text("{} of {}   {}", lesson.index + 1, lesson.deck.size(), title) : title, room,
         kAccent);
  ImGui::SameLine(left + room + ImGui::GetStyle().ItemSpacing.x);
  if (!words.answer.empty()) {
    if (choice_button("Answer", lesson.revealed, width)) {
      state.view.lesson.revealed = !lesson.revealed;
    }
    explain("The down arrow key shows it, and the up arrow key hides it.");
    ImGui::SameLine();
  }
  if (several) {
    if (button(state, "← Back", width, "The left arrow key does the same.", lesson.aimed > 0)) {
      step_lesson(state, -1);
    }
    ImGui::SameLine();
    if (button(state, "Next →", width, "The right arrow key does the same.",
               lesson.aimed + 1 < lesson.deck.size())) {
      step_lesson(state, 1);
    }
    ImGui::SameLine();
  }
  if (button(state, "End", width, "Leave the lesson.")) state.commands.push(command::EndLesson{});
}

}  // namespace

void step_lesson(State& state, int by) {
  Lesson& lesson = state.view.lesson;
  const i64 wanted = static_cast<i64>(lesson.aimed) + by;
  if (wanted < 0 || wanted >= std::ssize(lesson.deck)) return;
  lesson.aimed = static_cast<std::size_t>(wanted);
  state.commands.push(command::ShowScene{lesson.aimed});
}

float lesson_height(const State& state, float width) {
  if (state.view.lesson.deck.empty()) return 0;
  const SceneWords& words = state.view.lesson.deck[state.view.lesson.index].words;
  const ImGuiStyle& style = ImGui::GetStyle();
  const float line = width - (2 * style.WindowPadding.x);
  // The answer's room is kept, so that the picture stays put when it is shown.
  return (2 * style.WindowPadding.y) + ImGui::GetFrameHeight() + question_height(words, line) +
         std::max(height_of(words.caption, line), height_of(words.answer, line));
}

void draw_lesson(State& state) {
  if (state.view.lesson.deck.empty()) return;
  const SceneWords& words = state.view.lesson.deck[state.view.lesson.index].words;
  draw_title(state, words);
  if (!words.question.empty()) {
    const FontScope font(Font::kLarge);
    paragraph(kHighlight, words.question.c_str());
  }
  const bool answered = state.view.lesson.revealed && !words.answer.empty();
  const std::string& text = answered ? words.answer : words.caption;
  if (!text.empty()) paragraph(answered ? kAccent : kPlain, text.c_str());
}

}  // namespace gridlens::ui

// What the Lab's editor does to a text beyond typing it: indents, and undo.
#pragma once

#include <deque>
#include <string>

namespace gridlens::ui {

struct Draft {
  std::string text;
  /// In bytes. What is selected lies between the two.
  std::size_t cursor = 0, anchor = 0;
  bool operator==(const Draft&) const = default;
};

/// After `before` has been typed into: a new line has its indent, a closing brace has its opener's,
/// and pasted spaces are plain ones.
Draft tidied(const std::string& before, Draft draft);

/// Tab: spaces at the cursor, or before each selected line. Shift+Tab takes them from the lines.
Draft indented(Draft draft, bool back);

/// Dear ImGui's own undo holds only 999 characters, and ends when the field is left.
class DraftHistory {
 public:
  /// The letters of a word are one step.
  void note(const Draft& before, const Draft& after);
  [[nodiscard]] Draft undo(const Draft& now) { return step(now, past_, future_); }
  [[nodiscard]] Draft redo(const Draft& now) { return step(now, future_, past_); }

 private:
  Draft step(const Draft& now, std::deque<Draft>& from, std::deque<Draft>& to);

  std::deque<Draft> past_, future_;
  std::size_t word_end_ = std::string::npos;  ///< Of the word that is being typed.
};

}  // namespace gridlens::ui

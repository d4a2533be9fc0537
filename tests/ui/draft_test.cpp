#include "ui/lab/draft.hpp"

#include <gtest/gtest.h>

namespace gridlens::ui {
namespace {

/// The cursor is at |, and the anchor at ^ if there is one.
Draft draft(std::string text) {
  const std::size_t anchor = text.find('^');
  if (anchor != std::string::npos) text.erase(anchor, 1);
  const std::size_t cursor = text.find('|');
  return {text.erase(cursor, 1), cursor, std::min(anchor, cursor)};
}

TEST(Draft, TypingKeepsTheIndent) {
  EXPECT_EQ(tidied("  a;", draft("  a;\n|")), draft("  a;\n  |"));
  EXPECT_EQ(tidied("\tif {x", draft("\tif {\n|x")), draft("\tif {\n\t\t|x"));
  EXPECT_EQ(tidied("", draft("\n|")), draft("\n|"));
  EXPECT_EQ(tidied("  f {\n    {}\n    ", draft("  f {\n    {}\n    }|")),
            draft("  f {\n    {}\n  }|"));
  EXPECT_EQ(tidied("  ", draft("  }|")), draft("  }|"));
  EXPECT_EQ(tidied("  a\nb", draft("  a\n|")), draft("  a\n|"));
  EXPECT_EQ(tidied(";", draft("int\u00A0q\u200B|;")), draft("int q|;"));
}

TEST(Draft, TabMovesLinesAndDeletesNothing) {
  EXPECT_EQ(indented(draft("a|b"), false), draft("a  |b"));
  EXPECT_EQ(indented(draft("a\nb^b\nc\n|d"), false), draft("a\n  b^b\n  c\n|d"));
  EXPECT_EQ(indented(draft("^   a\n\tb\nc|"), true), draft("^ a\nb\nc|"));
  EXPECT_EQ(indented(draft(" |"), true), draft("|"));
}

TEST(Draft, UndoGoesByWordsAndHoldsALongText) {
  const std::string whole(50'000, 'k');
  DraftHistory history;
  Draft now = draft("^" + whole + "|");
  for (const char* const next : {"|", "a|", "ab|", "ab |", "ab c|"}) {
    history.note(now, draft(next));
    now = draft(next);
  }
  for (const std::string& text : {std::string("ab "), {"ab"}, {""}, whole, whole}) {
    now = history.undo(now);
    EXPECT_EQ(now.text, text);
  }
  EXPECT_EQ(history.redo(history.redo(now)), draft("ab|"));
}

}  // namespace
}  // namespace gridlens::ui

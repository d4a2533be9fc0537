#include "ui/lab/draft.hpp"

#include <algorithm>

#include "gpu/core/user_kernel/source.hpp"

namespace gridlens::ui {
namespace {

constexpr std::size_t kIndent = 2;
constexpr std::size_t kNowhere = std::string::npos;

std::size_t line_start(const std::string& text, std::size_t place) {
  return place == 0 ? 0 : text.rfind('\n', place - 1) + 1;
}

std::string indent_at(const std::string& text, std::size_t place) {
  const std::size_t start = line_start(text, place);
  return text.substr(start, text.find_first_not_of(" \t", start) - start);
}

std::size_t opener_of(const std::string& text, std::size_t closer) {
  int depth = 1;
  for (std::size_t i = closer; i-- > 0;) {
    if (text[i] == '}') ++depth;
    if (text[i] == '{' && --depth == 0) return i;
  }
  return kNowhere;
}

void replace(Draft& draft, std::size_t first, std::size_t count, const std::string& text) {
  draft.text.replace(first, count, text);
  for (std::size_t* const place : {&draft.cursor, &draft.anchor}) {
    if (*place >= first) *place = std::max(*place, first + count) - count + text.size();
  }
}

}  // namespace

Draft tidied(const std::string& before, Draft draft) {
  if (draft.cursor == 0) return draft;
  const std::string typed = draft.text.substr(0, draft.cursor);
  if (const std::string plain = with_plain_spaces(typed); plain != typed) {
    replace(draft, 0, typed.size(), plain);
    return draft;
  }
  if (draft.text.size() <= before.size()) return draft;
  const std::size_t last = draft.cursor - 1;
  const std::string indent = indent_at(typed, last);
  if (typed.ends_with('\n') && draft.text.size() == before.size() + 1) {
    const std::string more = indent.ends_with('\t') ? "\t" : std::string(kIndent, ' ');
    replace(draft, draft.cursor, 0, typed.ends_with("{\n") ? indent + more : indent);
  } else if (typed.ends_with('}') && line_start(typed, last) + indent.size() == last) {
    if (const std::size_t opener = opener_of(typed, last); opener != kNowhere) {
      replace(draft, last - indent.size(), indent.size(), indent_at(typed, opener));
    }
  }
  return draft;
}

Draft indented(Draft draft, bool back) {
  const std::size_t first = std::min(draft.cursor, draft.anchor);
  const std::size_t end = std::max(draft.cursor, draft.anchor);
  const std::string spaces(kIndent, ' ');
  if (first == end && !back) {
    replace(draft, first, 0, spaces);
    return draft;
  }
  const std::size_t top = line_start(draft.text, first);
  for (std::size_t line = line_start(draft.text, first == end ? end : end - 1);;) {
    const std::string indent = indent_at(draft.text, line);
    const std::size_t taken = indent.starts_with('\t') ? 1 : std::min(indent.size(), kIndent);
    back ? replace(draft, line, taken, "") : replace(draft, line, 0, spaces);
    if (line == top) return draft;
    line = line_start(draft.text, line - 1);
  }
}

void DraftHistory::note(const Draft& before, const Draft& after) {
  constexpr std::size_t kMostBytes = 32 << 20;
  const std::size_t grown = after.text.size() - before.text.size();
  const bool typed = before.cursor == before.anchor && after.cursor > before.cursor &&
                     after.cursor - before.cursor == grown;
  const bool in_word = typed && after.text.find_first_of(" \n", before.cursor) >= after.cursor;
  if (!in_word || before.cursor != word_end_) past_.push_back(before);
  word_end_ = in_word ? after.cursor : kNowhere;
  future_.clear();
  std::size_t bytes = 0;
  for (const Draft& draft : past_) bytes += sizeof draft + draft.text.size();
  for (; bytes > kMostBytes && past_.size() > 1; past_.pop_front()) {
    bytes -= sizeof(Draft) + past_.front().text.size();
  }
}

Draft DraftHistory::step(const Draft& now, std::deque<Draft>& from, std::deque<Draft>& to) {
  word_end_ = kNowhere;
  if (from.empty()) return now;
  to.push_back(now);
  Draft taken = std::move(from.back());
  from.pop_back();
  return taken;
}

}  // namespace gridlens::ui

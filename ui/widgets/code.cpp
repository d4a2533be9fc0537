#include "ui/widgets/code.hpp"

#include <algorithm>
#include <cctype>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr ImU32 kComment = IM_COL32(132, 170, 140, 255);
constexpr ImU32 kType = IM_COL32(96, 208, 184, 255);

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"auto",     "break",  "case",      "class",  "const",       "constexpr",
     "continue", "else",   "enum",      "extern", "false",       "for",
     "if",       "inline", "namespace", "return", "static",      "struct",
     "template", "true",   "using",     "while",  "static_cast", "reinterpret_cast"});
constexpr auto kTypes = std::to_array<std::string_view>(
    {"bool", "float", "int", "void", "u8", "u16", "u32", "u64", "i64", "uint2", "uint4", "uchar4",
     "unsigned", "char", "double"});
constexpr auto kIndices =
    std::to_array<std::string_view>({"blockIdx", "blockDim", "threadIdx", "gridDim"});

bool in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '#';
}

/// A comment, a word, or what lies between those.
std::string_view first_token(std::string_view text) {
  if (text.starts_with("//")) return text;
  const bool word = in_word(static_cast<unsigned char>(text.front()));
  const auto* const end = std::find_if(text.begin() + 1, text.end(), [&](unsigned char letter) {
    return in_word(letter) != word || letter == '/';
  });
  return {text.begin(), end};
}

ImU32 colour_of(std::string_view token) {
  const auto among = [&](const auto& words) { return std::ranges::count(words, token) > 0; };
  const auto first = static_cast<unsigned char>(token.front());
  if (token.starts_with("//")) return kComment;
  if (among(kIndices)) return kHighlight;
  if (token.starts_with("__") || first == '#') return kOther;
  if (among(kKeywords)) return kAccent;
  if (among(kTypes) || std::isupper(first) != 0) return kType;
  return std::isdigit(first) != 0 ? kWarning : kPlain;
}

}  // namespace

float width_of(std::string_view text) {
  return ImGui::GetFont()->CalcTextSizeA(em(1), FLT_MAX, 0, text.begin(), text.end()).x;
}

void code_text(ImVec2 at, std::string_view line) {
  while (!line.empty()) {
    const std::string_view token = first_token(line);
    ImGui::GetWindowDrawList()->AddText(at, colour_of(token), token.begin(), token.end());
    at.x += width_of(token);
    line.remove_prefix(token.size());
  }
}

void code_line(int number, std::string_view line, float width) {
  const FontScope font(Font::kCode);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImVec2 at = corner;
  const auto put = [&](std::string_view text, ImU32 colour) {
    if (at.x + width_of(text) > corner.x + width) at = {corner.x + em(4), at.y + em(1)};
    ImGui::GetWindowDrawList()->AddText(at, colour, text.begin(), text.end());
    at.x += width_of(text);
  };
  put(Text("{:>3} ", number).c_str(), with_alpha(kQuiet, 170));
  while (!line.empty()) {
    const std::string_view token = first_token(line);
    put(token, colour_of(token));
    line.remove_prefix(token.size());
  }
  ImGui::Dummy({at.x - corner.x, at.y - corner.y + em(1)});
}

}  // namespace gridlens::ui

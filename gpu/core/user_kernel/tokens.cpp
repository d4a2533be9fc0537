#include "gpu/core/user_kernel/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace gridlens {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_any(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token.text) > 0;
}

std::size_t end_of(std::string_view text, std::string_view ending, std::size_t from) {
  return std::min(text.find(ending, from), text.size()) + ending.size();
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2U : 1U;
  }
  return end < text.size() && text[end] == '\n' ? end : end + 1;
}

std::size_t directive_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != '\n' && !text.substr(end).starts_with("//")) {
    if (text.substr(end).starts_with("/*")) {
      end = end_of(text, "*/", end + 2);
    } else if (text[end] == '"') {
      end += quoted_length(text.substr(end));
    } else {
      end += text[end] == '\\' ? 2U : 1U;
    }
  }
  return end;
}

/// Of the comment, literal, word or sign that a text begins with.
std::size_t first_length(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return end_of(text, "*/", 2);
  if (text.starts_with('\xE2')) return 3;
  if (text.starts_with('"') || text.starts_with('\'')) return quoted_length(text);
  if (text.starts_with("R\"")) {
    return end_of(text, ')' + std::string(text.substr(2, text.find('(') - 2)) + '"', 2);
  }
  if (!in_word(text[0])) return 1;
  const auto goes_on = [&](char next) {
    return in_word(next) || (next == '\'' && is_digit(text[0]));
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(text, goes_on) - text.begin());
}

/// The depth of #if blocks in one that `#if 0` has begun, after a directive.
int depth_left_out(int depth, std::string_view directive) {
  std::string packed(directive.substr(0, 40));
  std::erase_if(packed, [](char letter) { return letter == ' ' || letter == '\t'; });
  if (depth == 0) return packed == "#if0" ? 1 : 0;
  if (packed.starts_with("#if")) return depth + 1;
  const bool ends = packed.starts_with("#endif") || (depth == 1 && packed.starts_with("#el"));
  return ends ? depth - 1 : depth;
}

bool opens(const Token& token) { return is_any(token, {"(", "[", "{"}); }

/// The index of the next token that is not in brackets opened at `index`.
std::size_t after(Tokens tokens, std::size_t index) {
  return (opens(tokens[index]) ? closing(tokens, index) : index) + 1;
}

std::size_t template_head_size(Tokens tokens) {
  if (tokens.size() < 2 || tokens[0] != "template" || tokens[1] != "<") return 0;
  int depth = 0;
  for (std::size_t i = 1; i < tokens.size(); i = after(tokens, i)) {
    depth += (tokens[i] == "<" ? 1 : 0) - (tokens[i] == ">" ? 1 : 0);
    if (depth == 0) return i + 1;
  }
  return 0;
}

bool is_attribute(const Token& token) {
  return is_any(token, {"__launch_bounds__", "__attribute__", "__align__", "alignas", "decltype",
                        "__maxnreg__", "__cluster_dims__", "__declspec"});
}

/// The index of the parenthesis that opens a function's parameters.
std::size_t parameters_start(const Declaration& declaration) {
  const Tokens head = declaration.head();
  for (std::size_t i = declaration.template_head.size(); i < head.size(); i = after(head, i)) {
    if (is_any(head[i], {"=", "{", "typedef"})) break;
    if (i > 0 && head[i] == "(" && !is_attribute(head[i - 1])) return i;
  }
  return kNowhere;
}

FunctionParameter parameter_of(Tokens tokens) {
  tokens = {tokens.begin(), std::ranges::find(tokens, "=", &Token::text)};
  std::vector<std::string_view> words;
  for (const Token& token : tokens) {
    if (token == "[" || (token == ")" && words.size() > 1)) break;
    const bool qualifier = is_any(token, {"const", "volatile", "struct", "enum", "typename",
                                          "__restrict__", "__restrict", "__grid_constant__"});
    if (!qualifier && !token.is_directive()) words.push_back(token.text);
  }
  const Token last{words.size() > 1 && words[words.size() - 2] != ":" ? words.back() : "*"};
  const bool named = last.is_name() && !is_any(last, {"int", "char", "long", "short", "double"});
  return {tokens, named ? last.text : ""};
}

/// The number of tokens that open a namespace or an `extern "C"` block; else 0.
std::size_t scope_head_size(Tokens tokens) {
  if (tokens.size() > 2 && tokens[0] == "extern" && tokens[2] == "{") return 3;
  if (tokens[0] != "namespace" && (tokens.size() < 2 || tokens[1] != "namespace")) return 0;
  const auto end = std::ranges::find_if(tokens, [](auto& t) { return is_any(t, {"{", ";"}); });
  return end != tokens.end() && *end == "{" ? static_cast<std::size_t>(end - tokens.begin()) + 1
                                            : 0;
}

Declaration first_declaration(Tokens tokens) {
  const Tokens template_head = tokens.first(template_head_size(tokens));
  bool assigned = false;
  bool takes_body = false;
  bool trailing_return = false;
  for (std::size_t i = template_head.size(); i < tokens.size(); i = after(tokens, i)) {
    const Token& token = tokens[i];
    if (token == ";") return {tokens.first(i + 1), template_head, {}};
    if (token == "{" && (takes_body || trailing_return) && !assigned) {
      const Tokens all = tokens.first(after(tokens, i));
      return {all, template_head, all.subspan(i)};
    }
    if (token.is_directive()) continue;
    assigned = assigned || (token == "=" && !contains(tokens.first(i), "operator"));
    trailing_return = trailing_return || (takes_body && token == "-");
    takes_body = token == "(" || (takes_body && is_any(token, {"const", "noexcept", "try"}));
  }
  return {tokens, template_head, {}};
}

}  // namespace

bool Token::is_name() const { return in_word(text[0]) && !is_digit(text[0]); }

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  int left_out = 0;
  bool line_begins = true;
  for (int line = 1; !text.empty();) {
    const bool directive = line_begins && text[0] == '#';
    const auto piece = text.substr(0, directive ? directive_length(text) : first_length(text));
    const bool blank = piece.starts_with("//") || piece.starts_with("/*") ||
                       std::isspace(static_cast<unsigned char>(piece[0])) != 0;
    if (!blank && left_out == 0 && piece != "#") tokens.push_back({piece, line});
    if (directive) left_out = depth_left_out(left_out, piece);
    line_begins = piece == "\n" || (line_begins && blank);
    line += static_cast<int>(std::ranges::count(piece, '\n'));
    text.remove_prefix(piece.size());
  }
  return tokens;
}

std::string_view text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().text.begin(), tokens.back().text.end()};
}

bool contains(Tokens tokens, std::string_view word) {
  return std::ranges::find(tokens, word, &Token::text) != tokens.end();
}

std::size_t closing(Tokens tokens, std::size_t open) {
  // Only its own kind counts, so that a missing parenthesis stays within its braces.
  const std::string_view opener = tokens[open].text;
  const std::string_view closer =
      std::string_view(")]}").substr(std::string("([{").find(opener), 1);
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += (tokens[i] == opener ? 1 : 0) - (tokens[i] == closer ? 1 : 0);
    if (depth == 0) return i;
  }
  return tokens.size() - 1;
}

std::string_view Declaration::function_name() const {
  std::size_t end = parameters_start(*this);
  if (end == kNowhere) return {};
  if (tokens[end - 1] == ">") {  // A template's specialisation.
    while (end > 1 && tokens[end] != "<") --end;
  }
  return tokens[end - 1].text;
}

std::vector<FunctionParameter> Declaration::parameters() const {
  const std::size_t open = parameters_start(*this);
  if (open == kNowhere || open + 1 == tokens.size()) return {};
  const Tokens list = tokens.subspan(open + 1, closing(tokens, open) - open - 1);
  std::vector<FunctionParameter> all;
  std::size_t first = 0;
  int angles = 0;
  for (std::size_t i = 0; i < list.size(); i = after(list, i)) {
    angles += (list[i] == "<" ? 1 : 0) - (list[i] == ">" ? 1 : 0);
    if (list[i] != "," || angles > 0) continue;
    all.push_back(parameter_of(list.subspan(first, i - first)));
    first = i + 1;
  }
  if (!list.empty() && text_of(list) != "void") all.push_back(parameter_of(list.subspan(first)));
  return all;
}

std::vector<std::string_view> Declaration::names() const {
  if (const std::string_view name = function_name(); !name.empty()) return {name};
  const bool enumeration = contains(tokens.first(std::min<std::size_t>(tokens.size(), 2)), "enum");
  std::vector<std::string_view> all;
  bool in_value = false;
  for (std::size_t i = template_head.size(); i + 1 < tokens.size();) {
    const Token& next = tokens[i + 1];
    const bool ends = is_any(next, {"=", ";", ",", "[", "{", "}"}) ||
                      (next == ":" && i + 2 < tokens.size() && tokens[i + 2] != ":");
    if (!in_value && ends && tokens[i].is_name()) all.push_back(tokens[i].text);
    in_value = tokens[i] == "=" || (in_value && tokens[i] != ",");
    i = enumeration ? i + 1 : after(tokens, i);
  }
  return all;
}

bool Declaration::is_for_device() const {
  return std::ranges::any_of(head(), [](const Token& token) {
    return is_any(token, {"__global__", "__device__", "__constant__", "__managed__", "__shared__"});
  });
}

std::vector<Declaration> declarations_of(Tokens tokens) {
  std::vector<Declaration> all;
  for (int scopes = 0; !tokens.empty();) {
    std::size_t size = scope_head_size(tokens);
    if (tokens[0].is_directive() || tokens[0] == ";" || (tokens[0] == "}" && scopes > 0)) {
      scopes -= tokens[0] == "}" ? 1 : 0;
      size = 1;
    } else if (size > 0) {
      ++scopes;
    } else {
      size = all.emplace_back(first_declaration(tokens)).tokens.size();
    }
    tokens = tokens.subspan(size);
  }
  return all;
}

}  // namespace gridlens

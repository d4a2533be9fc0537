#include "gpu/backends/sim/compiler/translate.hpp"

#include <fmt/format.h>

#include <map>

#include "gpu/core/user_kernel/source.hpp"
#include "gpu/core/user_kernel/tokens.hpp"

namespace gridlens::sim {
namespace {

/// With more tokens than this, as when stb_image is included, the host's code is not optimised.
constexpr std::size_t kLargeProgram = 30'000;

/// nvcc fuses a multiply and an add in a kernel, and not in the host's code.
constexpr const char* kForHost =
    R"(__attribute__((optimize("{}"), no_sanitize("thread", "undefined", "float-cast-overflow"), no_sanitize_coverage)) )";

std::string on_one_line(Tokens tokens) {
  std::string text;
  const char* end = nullptr;
  for (const Token& token : tokens) {
    if (end != nullptr && end != token.text.data()) text += ' ';
    text += token.text;
    end = token.text.end();
  }
  return text;
}

class Translator {
 public:
  explicit Translator(std::string_view text) : text_(text) {
    // A line marker is `# 12 "file" flags`, and names the file of what follows.
    std::string_view file;
    bool foreign = false;
    for (const Token& token : tokens_of(text)) {
      if (token.text.starts_with("# ")) {
        file = token.text.substr(token.text.find('"'));
        file = file.substr(0, file.rfind('"') + 1);
        foreign = is_foreign_file(file.substr(1));
      } else if (!token.is_directive() && !foreign) {
        tokens_.push_back(token);
        files_.push_back(file);
      }
    }
  }

  std::string run(DeviceVariables& variables) {
    for (const Declaration& declaration : declarations_of(tokens_)) take(declaration, variables);
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const Token& token = tokens_[i];
      if (token == "__shared__") replace(token, "thread_local __attribute__((aligned(16)))");
      if (token == "__global__" || token == "__device__" || token == "__constant__" ||
          token == "__managed__") {
        replace(token, "");
      }
      if (token == "__noinline__" && i > 0 && tokens_[i - 1] != "(") replace(token, "");
      if (repeats("<", i) && i > 0 && tokens_[i - 1] != "operator") move_launch(i);
    }

    std::string result;
    const char* copied = text_.data();
    for (const auto& [start, edit] : edits_) {
      result.append(copied, start).append(edit.before);
      copied = start;
      result += edit.replacement.value_or("");
      copied += edit.length;
    }
    return result.append(copied, text_.end());
  }

 private:
  struct Edit {
    std::string before;
    std::optional<std::string> replacement;
    std::size_t length = 0;
  };

  /// The first replacement holds.
  void replace(const Token& token, std::string text) {
    Edit& edit = edits_[token.text.data()];
    if (!edit.replacement) edit.replacement = std::move(text);
    edit.length = token.text.size();
  }
  void put_before(const Token& token, const std::string& text) {
    edits_[token.text.data()].before += text;
  }
  void put_after(const Token& token, const std::string& text) {
    edits_[token.text.end()].before.insert(0, text);
  }

  /// As <<< and >>> do, which an editor may have spaced out.
  [[nodiscard]] bool repeats(std::string_view sign, std::size_t index) const {
    return index + 3 < tokens_.size() && tokens_[index] == sign && tokens_[index + 1] == sign &&
           tokens_[index + 2] == sign;
  }

  void take(const Declaration& declaration, DeviceVariables& variables) {
    const Tokens head = declaration.head();
    if (declaration.is_kernel()) wrap_kernel(declaration);
    if (!declaration.body.empty() && !Declaration{declaration.tokens, {}, {}}.is_for_device()) {
      mark_as_hosts(declaration);
    }
    if (declaration.function_name().empty() && declaration.is_for_device() &&
        !contains(head, "__shared__")) {
      auto& names = contains(head, "__constant__") ? variables.constant : variables.global;
      for (const std::string_view name : declaration.names()) names.emplace(name);
    }
    const Tokens tokens = declaration.tokens;
    if (contains(declaration.body, "static") && Declaration{tokens, {}, {}}.is_for_device()) {
      variables.has_statics = true;
    }
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (tokens[i] == "extern") {
        bind_dynamic_shared(tokens.subspan(i), i == 0 && declaration.body.empty());
      }
    }
  }

  void mark_as_hosts(const Declaration& function) {
    Tokens head = function.head().subspan(function.template_head.size());
    if (head.size() > 2 && head[0] == "extern" && head[1].text.starts_with('"')) {
      head = head.subspan(2);
    }
    const bool may_be_inlined = contains(head, "inline") || contains(head, "constexpr");
    if (head[0] == "[" || head[0] == "template" ||
        (may_be_inlined && tokens_.size() <= kLargeProgram)) {
      return;
    }
    put_before(head[0],
               fmt::format(kForHost, tokens_.size() > kLargeProgram ? "O0" : "fp-contract=off"));
  }

  void wrap_kernel(const Declaration& kernel) {
    // The compiler says best what is wrong with one that is not closed.
    const auto count = [&](const char* brace) {
      return std::ranges::count(kernel.body, brace, &Token::text);
    };
    if (count("{") != count("}")) return;
    std::vector<std::string> declared;
    std::vector<std::string_view> names;
    std::string arguments;
    for (const auto& [tokens, name] : kernel.parameters()) {
      if (name.empty()) continue;
      const char* const pack = contains(tokens, ".") ? "..." : "";
      declared.push_back(fmt::format("GridlensParameter<decltype({0})>{1} {0}", name, pack));
      names.push_back(name);
      arguments += fmt::format(", {}{}", name, pack);
    }
    // As nvcc does, all calls are inlined: GCC would not watch a struct that a call takes or gives.
    const Token& first = kernel.body.front();
    put_before(
        first,
        fmt::format(
            R"({{ gridlens_prepare("{}", {}, "{}", []({}) __attribute__((flatten)) -> void )",
            kernel.function_name(), files_[static_cast<std::size_t>(&first - tokens_.data())],
            fmt::join(names, ","), fmt::join(declared, ", ")));
    put_after(kernel.body.back(), arguments + "); }");
  }

  /// Makes `extern __shared__ T name[];` another name for the launch's dynamic shared memory.
  void bind_dynamic_shared(Tokens from_extern, bool outside_functions) {
    const Tokens tokens(from_extern.begin(), std::ranges::find(from_extern, ";", &Token::text));
    const auto shared = std::ranges::find(tokens, "__shared__", &Token::text);
    const auto bracket = std::ranges::find(tokens, "[", &Token::text);
    if (shared == tokens.end() || bracket == tokens.end()) return;
    if (outside_functions) {
      replace(*shared, "__thread");
      put_after(tokens.back(), R"( asm("gridlens_sim_dynamic_shared"))");
      return;
    }
    const Token& name = bracket[-1];
    replace(tokens.front(), "");
    replace(*shared, "");
    replace(name, fmt::format("(&{})", name.text));
    put_after(tokens.back(),
              fmt::format(" = reinterpret_cast<decltype({})>(gridlens_dynamic_shared)", name.text));
  }

  void move_launch(std::size_t open) {
    std::size_t close = open + 3;
    while (close < tokens_.size() && tokens_[close] != ";" &&
           !(repeats(">", close) && tokens_[close + 3] == "(")) {
      ++close;
    }
    if (!repeats(">", close)) return;
    const Tokens configuration = Tokens(tokens_).subspan(open + 3, close - open - 3);
    put_after(tokens_[closing(tokens_, close + 3)],
              fmt::format(", ::gridlens_sim::hook::launch({})", on_one_line(configuration)));
    for (std::size_t i = open; i < close + 3; ++i) replace(tokens_[i], "");
  }

  std::string_view text_;
  std::vector<Token> tokens_;            ///< The user's own.
  std::vector<std::string_view> files_;  ///< Of each, in quotes.
  std::map<const char*, Edit> edits_;
};

}  // namespace

std::string translate(std::string_view preprocessed, DeviceVariables& variables) {
  return Translator(preprocessed).run(variables);
}

}  // namespace gridlens::sim

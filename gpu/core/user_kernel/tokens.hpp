// Enough of C++'s syntax to find a file's declarations, without a compiler.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gridlens {

/// A word, a literal, one sign, or a whole directive of the preprocessor.
struct Token {
  [[nodiscard]] bool is_directive() const { return text.size() > 1 && text.front() == '#'; }
  [[nodiscard]] bool is_name() const;
  bool operator==(std::string_view other) const { return text == other; }

  std::string_view text;
  int line = 0;
};

using Tokens = std::span<const Token>;

/// Without comments, space, or what `#if 0` leaves out.
std::vector<Token> tokens_of(std::string_view text);

/// The source from the first token to the last.
std::string_view text_of(Tokens tokens);

bool contains(Tokens tokens, std::string_view word);

/// The index of the bracket that closes the one at `open`, or of the last token.
std::size_t closing(Tokens tokens, std::size_t open);

struct FunctionParameter {
  Tokens tokens;          ///< Without any default value.
  std::string_view name;  ///< Empty if it has none.
};

/// One that is in no function or class.
struct Declaration {
  /// Of a function; empty for any other declaration.
  [[nodiscard]] std::string_view function_name() const;
  [[nodiscard]] std::vector<FunctionParameter> parameters() const;
  /// What it declares: a function, a type, variables or enumerators.
  [[nodiscard]] std::vector<std::string_view> names() const;
  /// Without a function's body.
  [[nodiscard]] Tokens head() const { return tokens.first(tokens.size() - body.size()); }
  [[nodiscard]] bool is_kernel() const { return !body.empty() && contains(head(), "__global__"); }
  /// Whether it has any of __global__, __device__, __constant__ and their like.
  [[nodiscard]] bool is_for_device() const;

  Tokens tokens;
  Tokens template_head;  ///< From `template` to its `>`.
  Tokens body;           ///< A function's, with its braces.
};

/// Those in namespaces and in `extern "C"` blocks too.
std::vector<Declaration> declarations_of(Tokens tokens);

}  // namespace gridlens

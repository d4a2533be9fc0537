#include "gpu/core/user_kernel/device_code.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/source.hpp"
#include "gpu/core/user_kernel/tokens.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// The headers that are not there in advance, and that a kernel may need.
bool is_device_header(std::string_view name) {
  constexpr std::array kBeginnings{"cooperative_groups", "cuda_fp", "cuda_bf", "cuda/", "mma.h"};
  return std::ranges::any_of(kBeginnings, [&](const char* part) { return name.starts_with(part); });
}

/// Puts a file's own headers in the place of their #include, and leaves out the host's.
class Flattener {
 public:
  // NOLINTNEXTLINE(misc-no-recursion): each header is taken once.
  void add(std::string_view text, const fs::path& folder, std::string_view name) {
    const char* copied = text.data();
    for (const Token& token : tokens_of(text)) {
      const std::string_view included = included_by(token.text);
      if (included.empty() && trimmed(token.text) != "#pragma once") continue;
      const std::string header(included.empty() ? "" : included.substr(1, included.size() - 2));
      if (is_device_header(header)) continue;
      flat.append(copied, token.text.begin());
      copied = token.text.end();
      std::error_code missing;
      const fs::path path = fs::canonical(folder / header, missing);
      if (!fs::is_regular_file(path, missing) || !taken_.insert(path).second) continue;
      std::ostringstream contents;
      contents << std::ifstream(path).rdbuf();
      flat += fmt::format("#line 1 \"{}\"\n", header);
      std::string plain = with_plain_spaces(contents.str());
      boost::replace_all(plain, "\r\n", "\n");
      add(plain, path.parent_path(), header);
      flat += fmt::format("\n#line {} \"{}\"", token.line + 1, name);
    }
    flat.append(copied, text.end());
  }

  std::string flat;

 private:
  std::set<fs::path> taken_;
};

/// Finds the declarations that a kernel needs, by the names that it and they use.
class Needs {
 public:
  explicit Needs(Tokens tokens) {
    for (const Token& token : tokens) {
      if (!token.is_directive()) continue;
      const std::vector<Token> parts = tokens_of(token.text.substr(1));
      if (parts.size() > 2 && parts[0] == "define") macros_.emplace(parts[1].text, parts);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): each macro is taken once.
  void take(Tokens tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_directive()) continue;
      const std::string word(tokens[i].text);
      const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1].text : "";
      if (next == "(" || next == "<") words.insert(word + '(');
      if (next == "." && i + 2 < tokens.size()) {
        words.insert(fmt::format("{}.{}", word, tokens[i + 2].text));
      }
      if (next == ">" && word == ">") words.insert(">>");
      if (!words.insert(word).second) continue;
      const auto [first, end] = macros_.equal_range(tokens[i].text);
      for (auto macro = first; macro != end; ++macro) take(macro->second);
    }
  }

  [[nodiscard]] bool wants(const Declaration& declaration) const {
    const Tokens tokens = declaration.tokens;
    if (contains(declaration.head(), "__global__")) return false;
    if (tokens[0] == "using" && tokens.size() > 2 && tokens[1] == "namespace") {
      return !contains(tokens, "cv") && !contains(tokens, "torch") && !contains(tokens, "at") &&
             !contains(tokens, "thrust") && !contains(tokens, "chrono");
    }
    const bool for_device = declaration.is_for_device() || begins_with_device_macro(declaration);
    const std::string_view function = declaration.function_name();
    const bool is_operator = !declaration.body.empty() && contains(declaration.head(), "operator");
    if (for_device && (is_operator || macros_.contains(function))) {
      return true;
    }
    // A name of the host's may be the same as one of the kernel's own variables.
    if (!for_device && !function.empty()) return words.contains(std::string(function) + '(');
    if (!for_device && function.empty() && has_library_type(declaration)) return false;
    return std::ranges::any_of(declaration.names(),
                               [&](auto name) { return words.contains(name); });
  }

  std::set<std::string, std::less<>> words;  ///< One that is called also has a "(" form.

 private:
  [[nodiscard]] bool begins_with_device_macro(const Declaration& declaration) const {
    const auto found = macros_.find(declaration.tokens[0].text);
    return found != macros_.end() && Declaration{found->second, {}, {}}.is_for_device();
  }

  /// As a global cv::Mat has.
  static bool has_library_type(const Declaration& declaration) {
    const Tokens tokens = declaration.tokens;
    return (tokens.size() > 1 && tokens[1] == ":") || tokens[0] == "Mat" || tokens[0] == "FILE" ||
           tokens[0] == "string" || tokens[0] == "vector";
  }

  std::multimap<std::string_view, std::vector<Token>> macros_;
};

std::vector<std::string> kernel_names(std::span<const Declaration> declarations) {
  std::vector<std::string> names;
  for (const Declaration& declaration : declarations) {
    const std::string name(declaration.function_name());
    if (declaration.is_kernel() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::string chosen_kernel(const std::vector<std::string>& kernels, const std::string& entry) {
  const auto has = [&](const std::string& name) { return std::ranges::count(kernels, name) > 0; };
  std::string wanted(trimmed(entry.substr(0, entry.find('<'))));
  wanted.erase(0, wanted.rfind(':') + 1);
  if (has(wanted)) return wanted;
  if (kernels.empty()) {
    throw KernelFault(Fault::kCompile, "the file has no kernel: a function that is __global__");
  }
  if (wanted.empty() && (kernels.size() == 1 || has(kUserKernel))) {
    return kernels.size() == 1 ? kernels[0] : kUserKernel;
  }
  const std::string lacking = wanted.empty() ? "several kernels" : "no kernel " + wanted;
  throw KernelFault(Fault::kCompile, fmt::format("the file has {}: choose {} with --entry", lacking,
                                                 fmt::join(kernels, " or ")));
}

/// The namespaces around a token, as "outer::inner::".
std::string namespaces_around(Tokens tokens, const Token& inner) {
  std::string prefix;
  for (std::size_t i = 0; i + 2 < tokens.size() && &tokens[i] < &inner; ++i) {
    if (tokens[i] != "namespace" || tokens[i + 2] != "{") continue;
    if (&tokens[closing(tokens, i + 2)] > &inner) prefix += fmt::format("{}::", tokens[i + 1].text);
  }
  return prefix;
}

/// As the file's own launch has them, or else bytes for a pixel's type.
std::string template_arguments(Tokens tokens, const Declaration& kernel) {
  if (kernel.template_head.empty()) return {};
  const std::string_view name = kernel.function_name();
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i] != name || tokens[i + 1] != "<" || tokens[i + 2] == "<") continue;
    std::size_t end = i + 2;
    while (end + 1 < tokens.size() && tokens[end] != ">") ++end;
    return std::string(text_of(tokens.subspan(i + 1, end - i)));
  }
  const Tokens head = kernel.template_head;
  if (head.size() == 5 && (head[2] == "class" || head[2] == "typename")) return "<unsigned char>";
  if (head.size() > 4 && head[4] == "=") return "<>";
  throw KernelFault(
      Fault::kCompile,
      fmt::format("{0} is a template: give its arguments, as in --entry '{0}<16>'", name));
}

/// In the user's own file, by the last #line before it.
int own_line_of(Tokens tokens, const Token& wanted) {
  int line = wanted.line;
  for (const Token& token : Tokens(tokens.data(), &wanted)) {
    if (!token.text.starts_with("#line ")) continue;
    const bool own = token.text.find(kOwnFile) != std::string_view::npos;
    int number = 0;
    std::from_chars(token.text.begin() + 6, token.text.end(), number);
    line = own ? number + wanted.line - token.line - 1 : 0;
  }
  return line;
}

Diagnostic unfilled(int line) {
  return {line, false,
          fmt::format("this holds zeros, as no host code runs to fill it: give it its values here, "
                      "or use gridlens run")};
}

/// With the comments before it. Directives stay, as an #if may begin or end there.
void blank_out(std::string& copy, std::string_view source, Tokens all, Tokens tokens) {
  const Token* const before = tokens.data() == all.data() ? nullptr : std::prev(tokens.data());
  const char* from = before == nullptr ? source.data() : before->text.end();
  const auto blank_up_to = [&](const char* end) {
    std::replace_if(
        copy.begin() + (from - source.data()), copy.begin() + (end - source.data()),
        [](char letter) { return letter != '\n'; }, ' ');
  };
  if (before != nullptr && before->is_directive()) from = tokens.front().text.data();
  for (const Token& token : tokens) {
    // What follows #if 0 is not among the tokens, and holds the #endif.
    const bool in_directives = &token != tokens.data() && (&token)[-1].is_directive();
    if (in_directives) from = token.text.data();
    if (!token.is_directive()) blank_up_to(token.text.end());
    from = token.text.end();
  }
}

}  // namespace

std::string_view included_by(std::string_view directive) {
  if (!directive.starts_with('#') || !trimmed(directive.substr(1)).starts_with("include")) {
    return {};
  }
  const std::size_t first = directive.find_first_of("\"<");
  const std::size_t last = directive.find_first_of("\">", first + 1);
  if (first == std::string_view::npos || last == std::string_view::npos) return {};
  return directive.substr(first, last + 1 - first);
}

std::vector<std::string> kernels_in(std::string_view text) {
  return kernel_names(declarations_of(tokens_of(text)));
}

bool has_main(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  return std::ranges::any_of(declarations_of(tokens), [](const Declaration& declaration) {
    return !declaration.body.empty() && declaration.function_name() == "main";
  });
}

DeviceCode device_code(const std::string& text, const std::string& folder,
                       const std::string& entry) {
  Flattener flattener;
  flattener.add(text, folder, kOwnFile);
  const std::string& source = flattener.flat;
  const std::vector<Token> tokens = tokens_of(source);
  const std::vector<Declaration> declarations = declarations_of(tokens);

  DeviceCode code;
  code.kernels = kernel_names(declarations);
  const std::string name = chosen_kernel(code.kernels, entry);
  const auto is_chosen = [&](const Declaration& declaration) {
    return declaration.is_kernel() && declaration.function_name() == name;
  };
  const Declaration& kernel = *std::ranges::find_if(declarations, is_chosen);
  const std::size_t given = entry.find('<');
  code.entry =
      namespaces_around(tokens, kernel.tokens[0]) + name +
      (given != std::string::npos ? entry.substr(given) : template_arguments(tokens, kernel));
  code.line = own_line_of(tokens, kernel.tokens[0]);
  for (const FunctionParameter& parameter : kernel.parameters()) {
    code.parameters.push_back(parameter.name.empty()
                                  ? fmt::format("_{}", code.parameters.size() + 1)
                                  : std::string(parameter.name));
  }

  Needs needs(tokens);
  needs.take(tokens_of(code.entry.substr(std::min(code.entry.find('<'), code.entry.size()))));
  std::vector<Declaration> unused = declarations;
  for (std::size_t before = 0; before != unused.size();) {
    before = unused.size();
    std::erase_if(unused, [&](const Declaration& declaration) {
      const bool wanted = is_chosen(declaration) || needs.wants(declaration);
      if (wanted) needs.take(declaration.tokens);
      if (wanted && contains(declaration.head(), "__constant__") &&
          !contains(declaration.tokens, "=")) {
        code.warnings.push_back(unfilled(own_line_of(tokens, declaration.tokens[0])));
      }
      return wanted;
    });
  }
  code.text = source;
  for (const Declaration& declaration : unused) {
    blank_out(code.text, source, tokens, declaration.tokens);
  }
  code.words = std::move(needs.words);
  return code;
}

}  // namespace gridlens

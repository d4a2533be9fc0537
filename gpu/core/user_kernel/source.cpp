#include "gpu/core/user_kernel/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <charconv>
#include <regex>
#include <utility>

#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

constexpr std::string_view kTailFile = "after-your-kernel";

constexpr const char* kHead = R"(
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;
typedef unsigned uint;
typedef unsigned short ushort;
#define UCHAR_MAX 255
#define UINT8_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-7F
#ifndef INFINITY
#define INFINITY __int_as_float(0x7F800000)
#endif
#define M_PI 3.14159265358979323846
namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t, ::size_t;
using ::abs, ::fabs, ::floor, ::ceil, ::trunc, ::round, ::lround, ::rint, ::lrint, ::nearbyint;
using ::sqrt, ::pow, ::exp, ::log, ::sin, ::cos, ::fmin, ::fmax, ::fmod, ::fma;
}
template <class> struct GridlensSignature { static const bool fits = false; };
template <class In> struct GridlensSignature<void(In*, uchar4*, int, int, int)> {
  static const bool fits = sizeof(In) == 4 && alignof(In) == 4;
};
)";

struct Token {
  std::string_view text;
  int line;
};

bool in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// Of the comment, literal, word or sign that a text begins with.
std::size_t first_length(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.starts_with("<<<") || text.starts_with('\xE2')) return 3;
  std::size_t end = 1;
  if (text.starts_with('"') || text.starts_with('\'')) {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2U : 1U;
    }
    return end + 1;
  }
  if (!in_word(static_cast<u8>(text[0]))) return 1;
  while (end < text.size() && in_word(static_cast<u8>(text[end]))) ++end;
  return end;
}

/// Without comments and space.
std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (int line = 1; !text.empty();) {
    const std::string_view piece = text.substr(0, first_length(text));
    const bool comment = piece.starts_with("//") || piece.starts_with("/*");
    if (!comment && std::isspace(static_cast<u8>(piece[0])) == 0) tokens.push_back({piece, line});
    line += static_cast<int>(std::ranges::count(piece, '\n'));
    text.remove_prefix(piece.size());
  }
  return tokens;
}

std::string mistake_at(std::string_view token, std::string_view next) {
  if (token == "<<<" || (token == "main" && next == "(")) {
    return "this is host code: gridlens launches the kernel, so the file holds only the kernel and "
           "its __device__ functions";
  }
  if (token.starts_with('\xE2')) {
    return fmt::format("{} is a typesetter's sign, as slides and PDFs have them: type it again",
                       token);
  }
  return {};
}

void add_once(std::vector<Diagnostic>& list, const Diagnostic& diagnostic) {
  constexpr std::size_t kMost = 30;
  const auto alike = std::ranges::count(list, diagnostic.error, &Diagnostic::error);
  if (std::cmp_less(alike, kMost) && std::ranges::count(list, diagnostic) == 0) {
    list.push_back(diagnostic);
  }
}

struct LogLine {
  std::string file;
  int line;
  std::string kind;
  std::string text;
};

std::vector<LogLine> placed_lines(std::string_view log) {
  constexpr std::size_t kLongest = 600;
  // FILE:LINE:COLUMN: error: TEXT, or NVRTC's FILE(LINE): warning #177-D: TEXT
  static const std::regex kShape(
      R"((.+?)[:(](\d{1,9})(?::\d+|\))?: (?:fatal |catastrophic )?(error|warning|note)[^:]*: (.*))");
  std::vector<LogLine> lines;
  for (std::string& line : split(log, "\n")) {
    line.resize(std::min(line.size(), kLongest));
    if (std::smatch parts; std::regex_match(line, parts, kShape)) {
      lines.push_back({parts[1], std::stoi(parts[2]), parts[3], parts[4]});
    }
  }
  return lines;
}

std::string explained(std::string text) {
  if (const std::size_t flag = text.rfind(" [-"); text.ends_with(']')) text = text.substr(0, flag);
  const auto says = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (says("-default-device")) return "this needs __device__ before it, or it belongs to the host";
  if (says("more than one instance") && text.ends_with(':')) {
    text += " give its arguments one type, as in min(255.0f, value)";
  }
  if (says("No such file") || says("open source file") || says("file not found") ||
      says("no include path")) {
    text += "; a kernel has CUDA's built-in functions, and no library's headers";
  }
  return text;
}

/// One that is in a header counts against the user's line that the next notes lead to.
Diagnostic placed(std::span<const LogLine> from) {
  const LogLine& first = from.front();
  Diagnostic diagnostic{first.line, first.kind == "error", explained(first.text)};
  if (first.file == kOwnFile) return diagnostic;
  for (const LogLine& note : from.subspan(1)) {
    if (note.kind != "note") break;
    if (note.file == kOwnFile) return {note.line, diagnostic.error, diagnostic.text};
  }
  const std::string name = first.file.substr(first.file.rfind('/') + 1);
  return {0, diagnostic.error, fmt::format("{}, line {}: {}", name, first.line, diagnostic.text)};
}

}  // namespace

std::string out_of_bounds(const char* verb, const char* array, i64 index, Size size) {
  return fmt::format("{0} {1}[{2}], {3}: {1} has {4} pixels ({5} × {6})", verb, array, index,
                     index < 0 ? "before its start" : "past its end", size.area(), size.width,
                     size.height);
}

std::string writes_input(i64 index) {
  return fmt::format("writes in[{}], and in is only to be read", index);
}

std::string strays(const char* verb) {
  return fmt::format("{} outside in, out and the kernel's own arrays", verb);
}

std::string with_plain_spaces(std::string text) {
  for (const auto& [odd, plain] : {std::pair("\uFEFF", ""), {"\u200B", ""}, {"\u00A0", " "}}) {
    boost::replace_all(text, odd, plain);
  }
  return text;
}

std::vector<Diagnostic> refusals(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  const auto found = std::ranges::adjacent_find(tokens, [](const Token& a, const Token& b) {
    return a.text == "extern" && b.text == "__shared__";
  });
  if (found == tokens.end()) return {};
  return {{found->line, true,
           "the launch has no dynamic shared memory: give the array a size, as in "
           "__shared__ uchar4 tile[32][33]"}};
}

std::vector<Diagnostic> screen_source(std::string_view text) {
  const std::vector<Token> tokens = tokens_of(text);
  std::vector<Diagnostic> found;
  bool named = false;
  bool global = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const auto& [token, line] = tokens[i];
    const std::string mistake = mistake_at(token, i + 1 < tokens.size() ? tokens[i + 1].text : "");
    if (!mistake.empty()) add_once(found, {line, true, mistake});
    global = token == "__global__" || (global && token != "{");
    named = named || (global && token == kUserKernel);
  }
  if (!named) found.push_back({0, true, fmt::format("the file has no kernel {}", kSignature)});
  return found;
}

std::vector<Diagnostic> simulator_lacks(std::string_view text) {
  static const std::array<std::pair<std::regex, const char*>, 6> kLacking{{
      {std::regex("__(shfl|ballot|any|all|match|reduce)(_\\w+)?|__syncwarp|__activemask"),
       "warp functions"},
      {std::regex("(tex|surf)[123]D\\w*|cuda(Texture|Surface)Object_t"), "textures and surfaces"},
      {std::regex("__half2?|half2|__nv_bfloat162?|__float2half\\w*"), "16-bit floats"},
      {std::regex("asm|__asm|__asm__"), "inline PTX"},
      {std::regex("cooperative_groups"), "cooperative groups"},
      {std::regex("__v[a-z]+[24]|__dp[24]a\\w*"), "SIMD intrinsics"},
  }};
  constexpr std::size_t kLongestName = 40;
  std::vector<Diagnostic> found;
  for (const auto& [token, line] : tokens_of(text)) {
    for (const auto& [names, what] : kLacking) {
      if (token.size() > kLongestName || !std::regex_match(token.begin(), token.end(), names)) {
        continue;
      }
      add_once(found, {line, true,
                       fmt::format("the simulator lacks {} ({}), so this kernel needs a GPU", what,
                                   token)});
    }
  }
  return found;
}

Diagnostic too_much_shared_memory(std::size_t bytes) {
  return {0, true,
          fmt::format("the kernel uses too much shared memory: {} bytes, where CUDA allows {}",
                      bytes, kMostSharedBytes)};
}

std::string framed(std::string_view text) {
  return fmt::format(
      "{}#line 1 \"{}\"\n{}\n\n#line 1 \"{}\"\n"
      "static_assert(GridlensSignature<decltype(filter)>::fits, \"the signature\");\n",
      kHead, kOwnFile, text, kTailFile);
}

std::vector<Diagnostic> read_diagnostics(std::string_view log, bool failed) {
  const std::vector<LogLine> lines = placed_lines(log);
  KernelBuild build;
  std::string after;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].kind == "note") continue;
    if (lines[i].file != kTailFile) {
      add_once(build.diagnostics, placed(std::span(lines).subspan(i)));
    } else if (lines[i].kind == "error") {
      after += lines[i].text;
    }
  }
  if (!failed || !build.ok()) return build.diagnostics;

  std::string text = fmt::format("the kernel must be {}", kSignature);
  if (after.find('}') != std::string::npos) text = "the file ends before a } that is needed";
  if (after.empty()) {  // From the assembler or the linker.
    text = "the compiler failed:";
    for (const std::string& line : split(log, "\n")) {
      const bool report = line.starts_with("ptxas info") || line.ends_with("spill loads");
      if (!report && !line.empty() && text.size() < 400) text += ' ' + line.substr(0, 400);
    }
  }
  build.diagnostics.push_back({0, true, text});
  return build.diagnostics;
}

int line_in(std::string_view places) {
  const std::size_t found = places.find(fmt::format("{}:", kOwnFile));
  if (found == std::string_view::npos) return 0;
  int line = 0;
  std::from_chars(places.data() + found + kOwnFile.size() + 1, places.data() + places.size(), line);
  return line;
}

}  // namespace gridlens

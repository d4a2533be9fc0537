#include "gpu/core/user_kernel/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <regex>
#include <utility>

#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/tokens.hpp"

namespace gridlens {
namespace {

constexpr std::string_view kTailFile = "after-your-kernel";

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
  if ((says("more than one instance") && text.ends_with(':')) ||
      (says("is ambiguous") && (says("'min") || says("'max")))) {
    text += fmt::format("{} give its arguments one type, as in min(255.0f, value)",
                        text.ends_with(':') ? "" : ":");
  }
  return text;
}

/// One that is in a foreign header counts against the user's line that the next notes lead to.
Diagnostic placed(std::span<const LogLine> from) {
  const LogLine* place = from.data();
  for (const LogLine& note : from.subspan(1)) {
    if (note.kind != "note" || !is_foreign_file(place->file)) break;
    if (!is_foreign_file(note.file)) place = &note;
  }
  return {place->line,
          from[0].kind == "error",
          explained(from[0].text),
          {},
          place->file == kOwnFile ? "" : place->file};
}

const char* lacking_feature(std::string_view name) {
  static const std::array<std::pair<std::regex, const char*>, 9> kLacking{{
      {std::regex("(tex|surf)[123]D\\w*|cuda(Texture|Surface)Object_t|cudaMallocArray|texture"),
       "textures and surfaces"},
      {std::regex("__half2?|half2|__nv_bfloat162?|__float2half\\w*"), "16-bit floats"},
      {std::regex("asm|__asm|__asm__"), "inline PTX"},
      {std::regex("__v[a-z]+[24]|__dp[24]a\\w*"), "SIMD intrinsics"},
      {std::regex("wmma|<mma.h>"), "the tensor cores"},
      {std::regex("this_cluster|cudaLaunchCooperativeKernel"), "barriers between blocks"},
      {std::regex("cudaGraph(_t|Exec_t)"), "CUDA graphs"},
      {std::regex("cuInit|CUdeviceptr"), "the driver API"},
      {std::regex(R"([<"](thrust/|cub/|cuda/|cu(blas|rand|fft|dnn|sparse|solver)|npp|nvml).*)"),
       "NVIDIA's libraries"},
  }};
  constexpr std::size_t kLongestName = 60;
  for (const auto& [names, what] : kLacking) {
    if (name.size() < kLongestName && std::regex_match(name.begin(), name.end(), names)) {
      return what;
    }
  }
  return nullptr;
}

}  // namespace

bool is_foreign_file(std::string_view path) {
  return path.starts_with("/usr/") || path.find(kHeadersFolder) != std::string_view::npos ||
         path.find("/include/c++/") != std::string_view::npos || path.ends_with("-your-kernel");
}

std::string with_plain_spaces(std::string text) {
  for (const auto& [odd, plain] : {std::pair("\uFEFF", ""), {"\u200B", ""}, {"\u00A0", " "}}) {
    boost::replace_all(text, odd, plain);
  }
  return text;
}

std::vector<Diagnostic> slips_in(std::string_view text) {
  std::vector<Diagnostic> found;
  std::vector<int> open_braces;
  for (const auto& [token, line] : tokens_of(text)) {
    if (token == "{") open_braces.push_back(line);
    if (token == "}" && !open_braces.empty()) open_braces.pop_back();
    if (!token.starts_with('\xE2')) continue;
    add_once(found,
             {line, true,
              fmt::format("{} is a typesetter's sign, as slides and PDFs have them: type it again",
                          token)});
  }
  if (found.empty() && !open_braces.empty()) {
    found.push_back({open_braces.back(), true, "the file ends before a } that is needed"});
  }
  return found;
}

std::vector<Diagnostic> simulator_lacks(std::string_view text) {
  std::vector<Diagnostic> found;
  std::set<std::string_view> named;
  for (const Token& token : tokens_of(text)) {
    if (!token.is_name() && !token.is_directive()) continue;
    const std::string_view name = token.is_name() ? token.text : included_by(token.text);
    if (!named.insert(name).second) continue;
    if (const char* const what = lacking_feature(name)) {
      add_once(found,
               {token.line, true,
                fmt::format("the simulator lacks {} ({}), so this needs a GPU", what, name)});
    }
  }
  return found;
}

Diagnostic too_much_shared_memory(std::size_t bytes) {
  return {0, true,
          fmt::format("the kernel uses too much shared memory: {} bytes, where CUDA allows {}",
                      bytes, kMostSharedBytes)};
}

std::string framed(const DeviceCode& code) {
  return fmt::format(
      "#line 1 \"{}\"\n{}\n\n#line 1 \"{}\"\n"
      "extern \"C\" {{ __device__ GridlensSignature {} =\n"
      "    GridlensSignatureOf<decltype(&{})>::kSignature; }}\n",
      kOwnFile, code.text, kTailFile, kSignatureSymbol, code.entry);
}

std::vector<Diagnostic> read_diagnostics(std::string_view log, bool failed) {
  const std::vector<LogLine> lines = placed_lines(log);
  std::vector<Diagnostic> found;
  std::string after;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].kind == "note") continue;
    const Diagnostic diagnostic = placed(std::span(lines).subspan(i));
    if (diagnostic.file != kTailFile) {
      add_once(found, diagnostic);
    } else if (diagnostic.error && after.empty()) {
      after = diagnostic.text;
    }
  }
  if (!failed || has_errors(found)) return found;

  std::string text = "the kernel cannot be launched as it is declared: " + after;
  if (after.empty()) {  // From the assembler or the linker.
    text = "the compiler failed:";
    for (const std::string& line : split(log, "\n")) {
      const bool report = line.starts_with("ptxas info") || line.ends_with("spill loads") ||
                          line.starts_with("collect2");
      if (!report && !line.empty() && text.size() < 400) text += ' ' + line.substr(0, 400);
    }
  }
  found.push_back({0, true, text});
  return found;
}

}  // namespace gridlens

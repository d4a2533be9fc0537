#include "gpu/core/user_kernel/kernel_flags.hpp"

#include <fmt/format.h>

#include <regex>

#include "gpu/core/gpus.hpp"
#include "gpu/core/launch.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/faults.hpp"

namespace gridlens {
namespace {

/// "XxY", or "X" for one row.
Size parse_shape(const std::string& text, Size most) {
  const bool one_number = trimmed(text).find_first_not_of("0123456789") == std::string_view::npos;
  const Size size = one_number ? Size{parse_integer(text, 1, most.width), 1} : parse_size(text);
  if (size.width < 1 || size.height < 1 || size.width > most.width || size.height > most.height) {
    throw UsageError(fmt::format("'{}' is not from 1x1 to {}x{}", text, most.width, most.height));
  }
  return size;
}

template <auto Member>
void clear(KernelFlags& flags) {
  flags.*Member = {};
}

constexpr std::array kFlags{
    KernelFlag{"entry", "NAME", "The kernel to run, if the file has several",
               [](KernelFlags& flags, const std::string& text) { flags.entry = trimmed(text); },
               clear<&KernelFlags::entry>},
    KernelFlag{"bind", "LIST",
               "What its parameters are, as in \"Pin=in:rgb8,Pout=out:grey8,w=width,h=height\" "
               "(default: worked out)",
               [](KernelFlags& flags, const std::string& text) { flags.bind = trimmed(text); },
               clear<&KernelFlags::bind>},
    KernelFlag{"grid", "XxY", "Its grid (default: one that covers the picture)",
               [](KernelFlags& flags, const std::string& text) {
                 flags.grid = parse_shape(text, {1 << 20, 65535});
               },
               clear<&KernelFlags::grid>},
    KernelFlag{"covers", "WxH", "The pixels that one block covers, if they are not its threads",
               [](KernelFlags& flags, const std::string& text) {
                 flags.covers = parse_shape(text, {1 << 15, 1 << 15});
               },
               clear<&KernelFlags::covers>},
    KernelFlag{"shared", "BYTES", "Dynamic shared memory for each block",
               [](KernelFlags& flags, const std::string& text) {
                 flags.shared_bytes = parse_integer(text, 0, 1 << 24);
               },
               clear<&KernelFlags::shared_bytes>},
    KernelFlag{"array", "TASK",
               "What it computes, if that is no picture: histogram, reduce or scan",
               [](KernelFlags& flags, const std::string& text) {
                 flags.array = static_cast<ArrayTask>(parse_choice(text, kArrayTaskNames));
               },
               clear<&KernelFlags::array>},
    KernelFlag{"block", "XxY", "",
               [](KernelFlags& flags, const std::string& text) {
                 flags.block = parse_shape(text, {kMaxBlockThreads, kMaxBlockThreads});
                 if (const auto problem = block_problem(*flags.block)) throw UsageError(*problem);
               },
               clear<&KernelFlags::block>}};

void take_line(KernelFlags& flags, std::string rest) {
  // A value runs up to the next flag, so it needs no quotes.
  static const std::regex kFlag(R"(^\s*--([\w-]+)[\s=]*["']?(.*?)["']?\s*(?=\s--|$))");
  for (std::smatch parts; std::regex_search(rest, parts, kFlag); rest = parts.suffix()) {
    const auto* const flag = std::ranges::find(kFlags, parts.str(1), &KernelFlag::name);
    if (flag == kFlags.end()) break;
    try {
      flag->set(flags, parts[2]);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--{}: {}", flag->name, error.what()));
    }
  }
  if (trimmed(rest).empty()) return;
  throw UsageError(fmt::format(
      "a gridlens: line takes --block, --covers, --grid, --shared, --array, --entry and --bind, "
      "and not '{}'",
      trimmed(rest)));
}

}  // namespace

std::span<const KernelFlag> kernel_flags() { return std::span(kFlags).first(kFlags.size() - 1); }

KernelFlags KernelFlags::in(std::string_view source) {
  static const std::regex kLine(R"(//+\s*gridlens\s*:(.*))", std::regex::icase);
  constexpr std::size_t kLongest = 1000;
  KernelFlags flags;
  int number = 0;
  for (const std::string& line : split(source, "\n")) {
    ++number;
    std::smatch parts;
    if (line.size() > kLongest || !std::regex_match(line, parts, kLine)) continue;
    try {
      // A comment that only begins with the program's name is no line of flags.
      if (trimmed(parts.str(1)).starts_with('-')) take_line(flags, parts[1]);
    } catch (const UsageError& error) {
      throw KernelFault(Fault::kCompile, error.what(), number);
    }
  }
  return flags;
}

KernelFlags KernelFlags::over(const KernelFlags& others) const {
  return {entry.empty() ? others.entry : entry,
          bind.empty() ? others.bind : bind,
          grid ? grid : others.grid,
          covers ? covers : others.covers,
          shared_bytes ? shared_bytes : others.shared_bytes,
          block ? block : others.block,
          unguarded,
          array ? array : others.array};
}

std::vector<std::string> KernelFlags::words() const {
  std::vector<std::string> all;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) all.insert(all.end(), {name, value});
  };
  const auto add_size = [&](const char* name, const std::optional<Size>& size) {
    if (size) add(name, fmt::format("{}x{}", size->width, size->height));
  };
  add("--entry", entry);
  add("--bind", bind);
  add_size("--block", block);
  add_size("--grid", grid);
  add_size("--covers", covers);
  if (shared_bytes) add("--shared", std::to_string(*shared_bytes));
  if (array && array != ArrayTask::kNone) {
    add("--array", kArrayTaskNames.at(static_cast<std::size_t>(*array)));
  }
  return all;
}

std::string KernelFlags::line() const {
  return fmt::format("// gridlens: {}", fmt::join(words(), " "));
}

}  // namespace gridlens

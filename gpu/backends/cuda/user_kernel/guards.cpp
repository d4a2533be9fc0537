#include "gpu/backends/cuda/user_kernel/guards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <regex>

#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

using enum PtxSpace;

constexpr const char* kSupport = R"(
.visible .const .align 8 .u64 gridlens_bounds[6];
.visible .global .align 8 .u64 gridlens_stray[3];
.func gridlens_stop(.reg .b64 site, .reg .b64 address)
{
.reg .b32 a, b, c; .reg .b64 self, first; .reg .pred known;
mov.u32 a, %ctaid.z; mov.u32 b, %nctaid.y; mov.u32 c, %ctaid.y; mad.lo.u32 a, a, b, c;
mov.u32 b, %nctaid.x; mov.u32 c, %ctaid.x; mad.lo.u32 a, a, b, c;
mul.wide.u32 first, a, 1024;
mov.u32 a, %tid.z; mov.u32 b, %ntid.y; mov.u32 c, %tid.y; mad.lo.u32 a, a, b, c;
mov.u32 b, %ntid.x; mov.u32 c, %tid.x; mad.lo.u32 a, a, b, c;
cvt.u64.u32 self, a; add.u64 self, self, first;
atom.global.min.u64 first, [gridlens_stray], self;
setp.eq.u64 known, first, self;
@known st.global.u64 [gridlens_stray+8], site;
@known st.global.u64 [gridlens_stray+16], address;
exit;
}
)";

struct Array {
  PtxSpace space;
  std::string name;
  u64 bytes;  ///< 0 for dynamic shared memory.
};

struct Access {
  AccessSite site;
  std::string predicate;  ///< As in "!%p1"; empty if it has none.
  std::string base;
  std::string offset;
};

std::optional<PtxSpace> space_named(std::string_view word) {
  if (word == "global") return kGlobal;
  if (word == "shared" || word == "shared::cta") return kShared;
  if (word == "local") return kLocal;
  if (word == "const") return kConstant;
  return std::nullopt;
}

/// Of a type such as u8, f32 or bf16x2; 0 for any other word.
u64 bytes_of(const std::string& word) {
  static const std::regex kType(R"((?:[busf]|bf)(\d{1,3})(x2)?)");
  std::smatch parts;
  if (!std::regex_match(word, parts, kType)) return 0;
  return std::stoull(parts[1]) / (parts[2].matched ? 4 : 8);
}

std::optional<Array> array_in(const std::string& line) {
  static const std::regex kShape(
      R"(^(?:\.visible |\.weak |\.extern )?\.(\w+) (?:\S+ )*?\.(\w+)\s+([\w$]+)(?:\[(\d{0,12})\])?\s*[=;])");
  std::smatch parts;
  if (!std::regex_search(line, parts, kShape)) return std::nullopt;
  const std::optional<PtxSpace> space = space_named(parts.str(1));
  if (!space) return std::nullopt;
  return Array{*space, parts[3],
               bytes_of(parts[2]) * (parts[4].matched ? std::stoull('0' + parts.str(4)) : 1)};
}

std::optional<Access> access_in(const std::string& line) {
  static const std::regex kShape(
      R"(^(?:@(\S+)\s+)?(ldu?|st|atom|red)\.(\S+)\s[^\[;]*\[([\w$%]+)(?:\+(-?\d+))?\])");
  std::smatch parts;
  if (!std::regex_search(line, parts, kShape)) return std::nullopt;
  Access access{{}, parts[1], parts[4], parts[5].matched ? parts.str(5) : "0"};
  AccessSite& site = access.site;
  site.writes = !parts.str(2).starts_with("ld");
  u64 lanes = 1;
  for (const std::string& word : split(parts.str(3), ".")) {
    if (word.starts_with("param") || word == "shared::cluster") return std::nullopt;
    if (word == "v2" || word == "v4" || word == "v8") lanes = std::stoull(word.substr(1));
    site.space = space_named(word).value_or(site.space);
    site.bytes = std::max(site.bytes, bytes_of(word));
  }
  site.bytes *= lanes;
  return site.bytes > 0 ? std::optional(access) : std::nullopt;
}

bool is_trap(const std::string& line) {
  static const std::regex kShape(R"((@\S+\s+)?trap;\s*(//.*)?)");
  return std::regex_match(line, kShape);
}

/// Every instruction that touches memory has its address in brackets.
bool has_unknown_access(const std::string& line, bool first_is_guarded) {
  // A parameter has a name, which the assembler checks.
  static const std::regex kHarmless(
      R"(^(\.|//)[^;]*;?[^\[]*$|^(ld|st)\.param\S*\s[^\[;]*\[[^%][^\[]*$)");
  const auto addresses = std::ranges::count(line, '[');
  return addresses > (first_is_guarded ? 1 : 0) && !std::regex_search(line, kHarmless);
}

class Guarding {
 public:
  explicit Guarding(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
      if (line.starts_with(".file") && line.find(kOwnFile) != std::string::npos) {
        own_file_ = std::stoi(line.substr(line.find_first_of("0123456789")));
      }
    }
  }

  void take(const std::string& line) {
    constexpr std::size_t kLongest = 600;  // An array's values follow its name.
    const std::string start = line.substr(0, kLongest);
    if (is_trap(start)) {
      stop_at_trap(start);
      return;
    }
    const auto access = access_in(start);
    const bool guarded = access && guard(*access);
    if (has_unknown_access(start, guarded)) done_.complete = false;
    if (const auto array = array_in(start)) {
      (depth_ == 0 ? everywhere_ : here_).push_back(*array);
    } else if (line.starts_with(".loc")) {
      note_place(start);
    } else if (const bool entry = start.find(".entry ") != std::string::npos;
               entry || start.find(".func ") != std::string::npos) {
      in_kernel_ = entry;
      here_.clear();
      line_ = 0;
    }
    // A call that is not a kernel's own may be part of a recursion, or go through a pointer.
    if ((start.starts_with("call") && !in_kernel_) ||
        start.find(".callprototype") != std::string::npos) {
      done_.complete = false;
    }
    depth_ += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    done_.text += line + '\n';
    if (line.starts_with(".address_size")) done_.text += kSupport;
  }

  GuardedPtx finish() { return std::move(done_); }

 private:
  /// Code from a header has the line of the user's that it was inlined at, or else the last one.
  void note_place(const std::string& line) {
    static const std::regex kPlace(R"((?:\.loc|inlined_at)\s+(\d{1,9}) (\d{1,9}))");
    for (std::sregex_iterator it(line.begin(), line.end(), kPlace), end; it != end; ++it) {
      if (std::stoi(it->str(1)) != own_file_) continue;
      line_ = std::stoi(it->str(2));
      return;
    }
  }

  template <class... Values>
  void put(fmt::format_string<Values...> format, Values&&... values) {
    done_.text += fmt::format(format, std::forward<Values>(values)...) + '\n';
  }

  void stop_at_trap(const std::string& line) {
    const bool assertion = line.ends_with("// assert");
    put("{{ .reg .b64 g_site; mov.u64 g_site, {};", done_.sites.size());
    put("{}call gridlens_stop, (g_site, g_site); }}", line.substr(0, line.find("trap;")));
    done_.sites.push_back(
        {.line = line_, .crash = assertion ? "fails an assert" : "calls __trap()"});
  }

  /// Returns whether the check is complete.
  bool guard(const Access& access) {
    AccessSite site = access.site;
    site.line = line_;
    const bool global = site.space == kGlobal || site.space == kGeneric;
    const bool narrow = access.base.starts_with("%r") && !access.base.starts_with("%rd");
    // Another function may be handed an array that it cannot name; and inline PTX may have
    // registers of any width.
    static const std::regex kUsual(R"(%rd?\d+|%SPL?|\d+)");
    if (!global && !in_kernel_) return false;
    if (!std::regex_match(access.base, kUsual) && !names_array(access.base)) return false;
    put("{{ .reg .b64 g_at, g_from, g_room; .reg .b32 g_low; .reg .pred g_ok;");
    if (const std::string& p = access.predicate; !p.empty()) {
      put("@{} bra G_PASS;", p.starts_with('!') ? p.substr(1) : '!' + p);
    }
    put("{} g_at, {};", narrow ? "cvt.u64.u32" : "mov.u64", access.base);
    put("add.s64 g_at, g_at, {};", access.offset);
    if (site.space == kShared) put("and.b64 g_at, g_at, 0xFFFFFFFF;");
    put("and.b64 g_from, g_at, {}; setp.ne.u64 g_ok, g_from, 0; @g_ok bra G_STOP;", site.bytes - 1);
    if (site.space == kGeneric) put("isspacep.global g_ok, g_at; @!g_ok bra G_PASS;");
    if (global) {
      pass_if_in_picture(site.writes ? offsetof(Bounds, scratch) : offsetof(Bounds, in), site);
    }
    if (global) pass_if_in_picture(offsetof(Bounds, out), site);
    for (const auto* const arrays : {&here_, &everywhere_}) {
      for (const Array& array : *arrays) pass_if_in(array, site, global);
    }
    put("G_STOP: mov.u64 g_from, {}; call gridlens_stop, (g_from, g_at);", done_.sites.size());
    put("G_PASS: }}");
    done_.sites.push_back(site);
    return site.space != kGeneric;
  }

  [[nodiscard]] bool names_array(const std::string& word) const {
    return std::ranges::count(everywhere_, word, &Array::name) > 0 ||
           std::ranges::count(here_, word, &Array::name) > 0;
  }

  void pass_if_in_picture(std::size_t field, const AccessSite& site) {
    put("ld.const.u64 g_from, [gridlens_bounds+{}]; sub.s64 g_from, g_at, g_from;", field);
    put("ld.const.u64 g_room, [gridlens_bounds+{}];", field + sizeof(u64));
    put("sub.s64 g_room, g_room, {}; max.s64 g_room, g_room, 0;", site.bytes - 1);
    put("setp.lt.u64 g_ok, g_from, g_room; @g_ok bra G_PASS;");
  }

  void pass_if_in(const Array& array, const AccessSite& site, bool global) {
    if (array.bytes == 0 && array.space == kShared && site.space == kShared) {
      put("mov.u32 g_low, {}; cvt.u64.u32 g_from, g_low; sub.s64 g_from, g_at, g_from;",
          array.name);
      put("mov.u32 g_low, %dynamic_smem_size; cvt.u64.u32 g_room, g_low;");
      put("sub.s64 g_room, g_room, {}; max.s64 g_room, g_room, 0;", site.bytes - 1);
      put("setp.lt.u64 g_ok, g_from, g_room; @g_ok bra G_PASS;");
    }
    if (array.bytes < site.bytes) return;
    if (global && array.space == kConstant && !site.writes) {
      put("cvta.const.u64 g_from, {};", array.name);
    } else if (array.space != (global ? kGlobal : site.space)) {
      return;
    } else if (array.space == kShared) {
      put("mov.u32 g_low, {}; cvt.u64.u32 g_from, g_low;", array.name);
    } else {
      put("mov.u64 g_from, {};", array.name);
    }
    put("sub.s64 g_from, g_at, g_from; setp.le.u64 g_ok, g_from, {}; @g_ok bra G_PASS;",
        array.bytes - site.bytes);
  }

  GuardedPtx done_;
  std::vector<Array> everywhere_, here_;
  int own_file_ = 0;
  int line_ = 0;
  i64 depth_ = 0;
  bool in_kernel_ = false;
};

std::string deed_at(u64 address, const AccessSite& site, const Bounds& bounds,
                    const KernelLaunch& launch) {
  const char* const verb = site.writes ? "writes" : "reads";
  if (address % site.bytes != 0) return misaligned(verb, site.bytes);
  if (site.space == kShared) {
    return fmt::format("{} outside its __shared__ arrays{}; --shared sizes one that is extern",
                       verb, tile_hint(launch.block));
  }
  if (site.space == kLocal) return fmt::format("{} outside its local arrays", verb);
  if (site.space == kConstant) return "reads outside its __constant__ arrays";
  if (site.writes && !launch.in_place() && !launch.writes_input &&
      address - bounds.in < bounds.in_bytes) {
    return launch.in.written_though_input(static_cast<i64>(address - bounds.in));
  }
  for (const auto& [label, first] : {std::pair(&launch.in, bounds.in), {&launch.out, bounds.out}}) {
    constexpr i64 kReach = kStrayReach;
    auto offset = static_cast<i64>(address - first);
    // An index that was negative, in an unsigned, lands this far on.
    if (const i64 wrap = i64{label->element_bytes} << 32; offset > wrap / 2) offset -= wrap;
    if (offset >= -kReach && offset < label->bytes + kReach) {
      return label->out_of_bounds(verb, offset);
    }
  }
  return strays(verb);
}

}  // namespace

KernelFault fault_of(const Stray& stray, std::span<const AccessSite> sites, const Bounds& bounds,
                     const KernelLaunch& launch) {
  const std::string who =
      thread_name(launch.grid, launch.block, static_cast<i64>(stray.thread / kMaxBlockThreads),
                  static_cast<i64>(stray.thread % kMaxBlockThreads)) +
      ' ';
  if (stray.site >= sites.size()) {
    return {Fault::kOutOfBounds, who + "goes out of bounds in some runs"};
  }
  const AccessSite& site = sites[stray.site];
  if (site.crash != nullptr) return {Fault::kCrash, who + site.crash, site.line};
  return {Fault::kOutOfBounds, who + deed_at(stray.address, site, bounds, launch), site.line};
}

GuardedPtx with_guards(std::string_view ptx) {
  const std::vector<std::string> lines = split(ptx, "\n");
  Guarding guarding(lines);
  for (const std::string& line : lines) guarding.take(line);
  return guarding.finish();
}

}  // namespace gridlens

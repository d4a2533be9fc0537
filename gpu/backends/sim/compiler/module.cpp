#include "gpu/backends/sim/compiler/module.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/core.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <span>

#include "gpu/backends/sim/compiler/operations.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens::sim {
namespace {

std::string why_not_loaded() {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  const std::string why = dlerror();
  const std::size_t found = why.find(kUndefined);
  if (found == std::string::npos) return "it cannot be loaded: " + why.substr(why.find(": ") + 2);
  return fmt::format("nothing defines {}: is one of its files, or a library, missing?",
                     boost::core::demangle(why.c_str() + found + kUndefined.size()));
}

Dwarf_Word number_in(Dwarf_Die& scope, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&scope, name, &attribute), &number);
  return number;
}

/// The inlined calls around an address, the outermost first.
// NOLINTNEXTLINE(misc-no-recursion): it follows the nesting of scopes.
void find_inlined_calls(Dwarf_Die& scope, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const bool inlined = dwarf_tag(&child) == DW_TAG_inlined_subroutine;
    // A lambda is described inside its function, though its code lies elsewhere.
    if (inlined && dwarf_haspc(&child, address) <= 0) continue;
    if (inlined) calls.push_back(child);
    find_inlined_calls(child, address, calls);
  }
}

}  // namespace

Module::Module(std::string_view library, std::string_view listing)
    : file_(memfd_create("gridlens-module", MFD_CLOEXEC)),
      counts_operations_(!listing.empty()),
      operations_(operations_by_block(listing)) {
  if (std::cmp_not_equal(write(file_, library.data(), library.size()), library.size())) {
    throw std::bad_alloc();
  }
  // The loader knows a library by its path, so the descriptor stays open while it is loaded.
  library_ = dlopen(fmt::format("/proc/self/fd/{}", file_).c_str(), RTLD_NOW);
  if (library_ == nullptr) {
    close(file_);
    throw Error(why_not_loaded());
  }
  const link_map* map = nullptr;
  dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  base_ = map->l_addr;
  dwarf_ = dwarf_begin(file_, DWARF_C_READ);
  read_symbols();
}

Module::~Module() {
  dwarf_end(dwarf_);
  dlclose(library_);
  close(file_);
}

void Module::read_symbols() {
  Elf* const elf = dwarf_getelf(dwarf_);
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if ((segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0) ||
        segment.p_type == PT_GNU_RELRO) {
      constant_.push_back({base_ + segment.p_vaddr, segment.p_memsz});
    }
  }
  Elf_Scn* section = nullptr;
  GElf_Shdr header{};
  while (header.sh_type != SHT_SYMTAB && (section = elf_nextscn(elf, section)) != nullptr) {
    gelf_getshdr(section, &header);
  }
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0) continue;
    const std::string mangled = elf_strptr(elf, header.sh_link, symbol.st_name);
    const std::string whole =
        mangled.starts_with("_Z") ? boost::core::demangle(mangled.c_str()) : mangled;
    const std::string name = whole.substr(whole.rfind(':') + 1);
    const Extent extent{base_ + symbol.st_value, symbol.st_size};
    all_.push_back({mangled, extent});
    if (GELF_ST_TYPE(symbol.st_info) == STT_TLS) {
      shared_.push_back({name, {symbol.st_value, symbol.st_size}});
    } else if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT) {
      (mangled.starts_with("_ZZ") ? statics_ : globals_).push_back({name, extent});
    }
  }
}

void* Module::address_of(std::string_view name) const {
  const auto found = std::ranges::find(all_, name, &Symbol::name);
  return found == all_.end() ? nullptr : std::bit_cast<void*>(found->extent.first);
}

std::vector<Symbol> Module::shared_variables() const {
  void* block = nullptr;
  dlinfo(library_, RTLD_DI_TLS_DATA, static_cast<void*>(&block));
  std::vector<Symbol> variables = block != nullptr ? shared_ : std::vector<Symbol>{};
  for (Symbol& variable : variables) variable.extent.first += Extent::of(block, 0).first;
  return variables;
}

std::size_t Module::shared_bytes() const {
  std::size_t sum = 0;
  for (const Symbol& variable : shared_) sum += variable.extent.bytes;
  return sum;
}

int Module::operations_at(const void* code) const {
  const auto found = operations_.find(Extent::of(code, 0).first - base_);
  return found != operations_.end() ? found->second : 0;
}

bool Module::is_constant(std::uintptr_t address) const {
  return std::ranges::any_of(constant_, [&](Extent extent) { return extent.holds(address, 1); });
}

std::vector<std::pair<std::string, int>> Module::places_of(const void* code) const {
  const std::scoped_lock lock(dwarf_mutex_);
  const Dwarf_Addr address = Extent::of(code, 0).first - 1 - base_;
  Dwarf_Die unit;
  if (dwarf_addrdie(dwarf_, address, &unit) == nullptr) return {};
  Dwarf_Line* const line = dwarf_getsrc_die(&unit, address);
  Dwarf_Files* files = nullptr;
  int number = 0;
  if (dwarf_lineno(line, &number) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};

  std::vector<std::pair<std::string, int>> places{{dwarf_linesrc(line, nullptr, nullptr), number}};
  std::vector<Dwarf_Die> calls;
  find_inlined_calls(unit, address, calls);
  std::ranges::reverse(calls);
  for (Dwarf_Die& call : calls) {
    if (const char* const file =
            dwarf_filesrc(files, number_in(call, DW_AT_call_file), nullptr, nullptr)) {
      places.emplace_back(file, number_in(call, DW_AT_call_line));
    }
  }
  // The compiler was told that it works in ".".
  for (auto& [file, ignored] : places) {
    while (file.starts_with("./")) file.erase(0, 2);
  }
  return places;
}

std::pair<std::string, int> Module::place_of(const void* code) const {
  for (const auto& place : places_of(code)) {
    if (!is_foreign_file(place.first)) return place;
  }
  return {};
}

int Module::line_in(std::string_view file, const void* code) const {
  while (file.starts_with("./")) file.remove_prefix(2);
  for (const auto& [name, line] : places_of(code)) {
    if (name.ends_with(file)) return line;
  }
  return 0;
}

}  // namespace gridlens::sim

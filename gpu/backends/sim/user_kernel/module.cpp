#include "gpu/backends/sim/user_kernel/module.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <glib.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "assets/embedded.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/support/temporary.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens::sim {
namespace {

namespace fs = std::filesystem;

struct Printed {
  bool failed = false;
  std::string out, err;
};

/// Nothing if it cannot be started.
std::optional<Printed> call(std::vector<std::string> words, char** variables = nullptr) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  char* out = nullptr;
  char* err = nullptr;
  int status = 0;
  if (g_spawn_sync(nullptr, arguments.data(), variables, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                   &out, &err, &status, nullptr) == 0) {
    return std::nullopt;
  }
  Printed printed{status != 0, out, err};
  g_free(out);
  g_free(err);
  return printed;
}

/// The folder in which a kernel is compiled.
struct Workshop {
  void put(const char* name, std::string_view text) const {
    if (!(std::ofstream(folder / name) << text << std::flush)) {
      throw Error(fmt::format("cannot write in '{}'", folder.string()));
    }
  }

  const Temporary made{[] {
    std::string name = fs::temp_directory_path() / "gridlens-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw Error("cannot make a temporary folder");
    return fs::path(name);
  }};
  const fs::path folder = made.path();
};

std::vector<std::string> compiler() {
  const char* const chosen = std::getenv("CXX");
  std::vector<std::string> words = split(chosen != nullptr ? chosen : "", " ");
  std::erase(words, "");
  if (words.empty()) words = {"c++"};
  return words;
}

/// What is undefined in C++ and harmless on a GPU stays harmless.
constexpr const char* kFlags =
    "-std=c++20 -O2 -g1 -pipe -shared -fPIC -fvisibility=hidden -nostdinc -nostdlib -fwrapv "
    "-fno-strict-aliasing -fno-finite-loops -fno-exceptions -fno-rtti -fno-threadsafe-statics "
    "-fno-stack-protector -fstack-clash-protection -fno-optimize-sibling-calls -fno-math-errno "
    "-ffp-contract=off -fsigned-char -fsanitize=thread,bounds,integer-divide-by-zero,return "
    "-D__CUDACC__ -D__CUDA_ARCH__=750 "
    "-Wall -Werror=vla -Wno-unused -Wno-sign-compare -Wno-unknown-pragmas -Wno-narrowing";

constexpr const char* kExport = R"(
extern "C" __attribute__((visibility("default")))
const GridlensModule gridlens_module{&gridlens_hooks, gridlens_run<filter>};
)";

void name_what_is_lacking(Diagnostic& diagnostic) {
  const auto says = [&](const char* part) {
    return diagnostic.text.find(part) != std::string::npos;
  };
  const bool unknown = says("was not declared") || says("undeclared identifier");
  if (unknown && !says("did you mean") && (says("'__") || says("'atomic") || says("'cuda"))) {
    diagnostic.text += "; if CUDA has it, the simulator lacks it";
  }
}

}  // namespace

std::unique_ptr<Module> Module::compile(const KernelText& source, KernelBuild& build) {
  const Workshop shop;
  for (const char* const name : kEmptyHeaders) shop.put(name, "");
  for (const char* const name : {"cuda_words.hpp", "hooks.hpp", "prelude.hpp"}) {
    shop.put(name, embedded(fmt::format("gpu/backends/sim/user_kernel/{}", name)));
  }
  fs::create_directory(shop.folder / "alone");
  shop.put("alone/all.cpp", "#include <prelude.hpp>\n" + framed(source.text) + kExport);
  const std::string library = shop.folder / "kernel.so";

  std::vector<std::string> words = compiler();
  const std::string program = words.front();
  std::ranges::copy(split(kFlags, " "), std::back_inserter(words));
  words.insert(words.end(), {"-isystem", shop.folder, "-iquote", source.folder,
                             shop.folder / "alone/all.cpp", "-o", library, "-lgcc"});
  // The compiler's own temporary files then go with the folder.
  const std::unique_ptr<char*, decltype(&g_strfreev)> variables(
      g_environ_setenv(g_get_environ(), "TMPDIR", shop.folder.c_str(), TRUE), g_strfreev);
  const std::optional<Printed> printed = call(words, variables.get());
  if (!printed) {
    throw Error(
        fmt::format("the simulator needs a C++ compiler, and '{}' cannot be run: install g++, or "
                    "name one in CXX",
                    program));
  }
  build.diagnostics = read_diagnostics(printed->err, printed->failed);
  std::ranges::for_each(build.diagnostics, name_what_is_lacking);
  if (!build.ok()) return nullptr;
  try {
    return std::make_unique<Module>(library);
  } catch (const Error& error) {
    build.diagnostics.push_back({0, true, error.what()});
    return nullptr;
  }
}

Module::Module(const std::string& path) : library_(dlopen(path.c_str(), RTLD_NOW)) {
  if (library_ == nullptr) {
    const std::string why = dlerror();
    throw Error("the kernel cannot be loaded: " + why.substr(why.find(": ") + 2));
  }
  file_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  entry_ = static_cast<const GridlensModule*>(dlsym(library_, "gridlens_module"));
  Dl_info place{};
  dladdr(entry_, &place);
  base_ = static_cast<const u8*>(place.dli_fbase);
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, std::size_t /*size*/, void* context) {
        Module& self = *static_cast<Module*>(context);
        if (loaded->dlpi_addr != self.statics().first) return 0;
        for (const auto& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
          if (segment.p_type == PT_TLS) self.shared_bytes_ = segment.p_memsz;
          if (segment.p_type == PT_LOAD) self.static_bytes_ = segment.p_vaddr + segment.p_memsz;
        }
        return 1;
      },
      this);
}

Module::~Module() {
  dlclose(library_);
  close(file_);
}

void* Module::shared() const {
  void* block = nullptr;
  dlinfo(library_, RTLD_DI_TLS_DATA, static_cast<void*>(&block));
  return block;
}

int Module::line_of(const void* code) const {
  const auto address = reinterpret_cast<std::uintptr_t>(code) - 1;
  if (!statics().holds(address, 1)) return 0;
  const auto printed =
      call({"addr2line", "-i", "-e", fmt::format("/proc/{}/fd/{}", getpid(), file_),
            fmt::format("{:#x}", address - statics().first)});
  return printed ? line_in(printed->out) : 0;
}

}  // namespace gridlens::sim

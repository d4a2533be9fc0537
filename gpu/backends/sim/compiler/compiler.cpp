#include "gpu/backends/sim/compiler/compiler.hpp"

#include <fmt/core.h>
#include <glib.h>
#include <tbb/parallel_for.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "assets/embedded.hpp"
#include "gpu/core/support/owned.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/support/temporary.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens::sim {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// What a program may include of CUDA's. All that they declare is there in advance.
constexpr std::array kEmptyHeaders{"cuda.h",
                                   "cuda_runtime.h",
                                   "cuda_runtime_api.h",
                                   "cuda_device_runtime_api.h",
                                   "cuda_profiler_api.h",
                                   "cuda_fp16.h",
                                   "cuda_bf16.h",
                                   "builtin_types.h",
                                   "driver_types.h",
                                   "driver_functions.h",
                                   "device_launch_parameters.h",
                                   "device_functions.h",
                                   "device_atomic_functions.h",
                                   "math_functions.h",
                                   "vector_types.h",
                                   "vector_functions.h",
                                   "nvToolsExt.h",
                                   "nvtx3/nvToolsExt.h"};

/// What is undefined in C++ and harmless on a GPU stays harmless.
constexpr const char* kForAll =
    "-O1 -g1 -pipe -fPIC -fvisibility=hidden -fwrapv -fno-strict-aliasing "
    "-fno-finite-loops "
    "-fno-stack-protector -fstack-clash-protection -fno-math-errno -fsigned-char "
    "-fno-builtin-printf "
    "-fdiagnostics-color=never";
constexpr const char* kForCuda =
    "-x c++-cpp-output -fsanitize=bounds,integer-divide-by-zero,float-cast-overflow "
    "-ffp-contract=fast -Wno-narrowing "
    "-Wno-attributes";
constexpr const char* kForKernel =
    "-Wall -Werror=vla -Werror=return-type -Wno-unused -Wno-sign-compare -Wno-unknown-pragmas "
    "-Wno-misleading-indentation -Wno-parentheses -Wno-comment";
constexpr const char* kForLinker =
    "-shared "
    "-Wl,-Bsymbolic,--wrap=memcpy,--wrap=memset,--wrap=malloc,--wrap=printf,--wrap=__assert_fail";

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words words_in(std::string_view text) {
  Words words = split(text, " ");
  std::erase(words, "");
  return words;
}

Words prefixed(const char* flag, Words values) {
  for (std::string& value : values) value.insert(0, flag);
  return values;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Multiply-adds are fused as by nvcc, where the processor can. Calls of the simulator go past the
/// linkage table only where a disassembly then still names them.
Words for_this_processor() {
#ifdef __x86_64__
  return __builtin_cpu_supports("fma") ? Words{"-fno-plt", "-mfma"} : Words{"-fno-plt"};
#else
  return {};
#endif
}

/// The folder in which a build is made, and the compiler that works there.
class Workshop {
 public:
  Workshop() {
    for (const char* const name : kEmptyHeaders) put(headers() / name, "");
    for (const Embedded& file : embedded_files()) {
      if (file.name.ends_with(".hpp")) put(headers() / file.name, file.bytes);
    }
    for (const char* const part : {".h", "/reduce.h", "/scan.h"}) {
      put(headers() / fmt::format("cooperative_groups{}", part),
          "#include \"gpu/backends/sim/cuda/cooperative_groups.hpp\"\n");
    }
  }

  [[nodiscard]] const fs::path& folder() const { return made_.path(); }
  [[nodiscard]] fs::path headers() const { return folder() / kHeadersFolder; }
  [[nodiscard]] fs::path library() const { return folder() / "module.so"; }

  void put(const fs::path& path, std::string_view text) const {
    fs::create_directories(path.parent_path());
    if (!(std::ofstream(path) << text << std::flush)) {
      throw Error(fmt::format("cannot write in '{}'", folder().string()));
    }
  }

  /// Adds to the diagnostics, and returns whether the compiler has succeeded.
  bool compile(const Words& arguments, std::vector<Diagnostic>& diagnostics) const {
    const char* const chosen = std::getenv("CXX");
    Words words = words_in(chosen != nullptr ? chosen : "");
    if (words.empty()) words = {"c++"};
    words = words + arguments;
    // The compiler's own temporary files go with the folder, and its messages are read.
    const std::unique_ptr<char*, decltype(&g_strfreev)> variables(
        g_environ_setenv(g_environ_setenv(g_get_environ(), "TMPDIR", folder().c_str(), TRUE),
                         "LC_ALL", "C", TRUE),
        g_strfreev);
    char* log = nullptr;
    int status = 0;
    if (g_spawn_sync(nullptr, pointers_to(words).data(), variables.get(),
                     static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL),
                     nullptr, nullptr, nullptr, &log, &status, nullptr) == 0) {
      throw Error(
          fmt::format("the simulator needs a C++ compiler, and '{}' cannot be run: install g++, or "
                      "name one in CXX",
                      words.front()));
    }
    const std::vector<Diagnostic> found = read_diagnostics(log, status != 0);
    g_free(log);
    diagnostics.insert(diagnostics.end(), found.begin(), found.end());
    return status == 0;
  }

  [[nodiscard]] std::string disassembly() const {
    Words words{"objdump", "-d", "--no-show-raw-insn", library()};
    char* listing = nullptr;
    g_spawn_sync(nullptr, pointers_to(words).data(), nullptr,
                 static_cast<GSpawnFlags>(G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL),
                 nullptr, nullptr, &listing, nullptr, nullptr, nullptr);
    const Owned<char, g_free> owner(listing);
    return listing != nullptr ? listing : "";
  }

 private:
  Temporary made_{[] {
    std::string name = fs::temp_directory_path() / "gridlens-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw Error("cannot make a temporary folder");
    return fs::path(name);
  }};
};

/// One source file on its way to an object file.
struct Unit {
  void compile(const Workshop& shop, const Words& for_preprocessor, const Words& for_compiler) {
    const Words common =
        words_in(kForAll) +
        Words{"-fdebug-prefix-map=" + fs::current_path().string() + "=.", "-c", "-o", object};
    const Words headers{"-isystem", shop.headers()};
    const Words runtime{"-include", shop.headers() / "gpu/backends/sim/cuda/runtime.hpp"};
    const std::string ending = fs::path(source).extension();
    const std::string path = source.starts_with('-') ? "./" + source : source;
    if (ending == ".c") {
      shop.compile(common + Words{"-x", "c", "-w", path} + for_preprocessor, diagnostics);
      return;
    }
    // A plain C++ file is taken for CUDA too, as it may call the runtime or share a header.
    const std::string preprocessed = object + ".ii";
    const Words marks =
        ending == ".cu" ? Words{"-D__CUDACC__", "-D__NVCC__", "-D__CUDA_ARCH__=900"} : Words{};
    if (!shop.compile(Words{"-E", "-x", "c++", path, "-o", preprocessed, for_compiler.front()} +
                          headers + runtime + marks + for_preprocessor,
                      diagnostics)) {
      return;
    }
    const std::string text = with_plain_spaces(contents_of(preprocessed));
    shop.put(preprocessed, translate(text, variables));
    const bool clang = text.find("gridlens_compiled_by_clang") != std::string::npos;
    shop.compile(common + for_compiler + words_in(kForCuda) + for_this_processor() +
                     words_in(clang ? GRIDLENS_WATCHING_Clang : GRIDLENS_WATCHING_GNU) +
                     Words{preprocessed},
                 diagnostics);
  }

  std::string source, object;
  std::vector<Diagnostic> diagnostics{};
  DeviceVariables variables{};
};

/// `for_compiler` begins with the language's standard.
Compiled build(const Workshop& shop, const Words& files, const Words& for_preprocessor,
               const Words& for_compiler, const Words& for_linker) {
  std::vector<Unit> units;
  for (const std::string& file : files) {
    units.push_back({file, shop.folder() / fmt::format("{}.o", units.size())});
  }
  tbb::parallel_for(std::size_t{0}, units.size(),
                    [&](std::size_t i) { units[i].compile(shop, for_preprocessor, for_compiler); });

  Compiled compiled;
  const std::string library = shop.library();
  Words words = words_in(kForLinker) + Words{"-o", library};
  for (Unit& unit : units) {
    compiled.diagnostics.insert(compiled.diagnostics.end(), unit.diagnostics.begin(),
                                unit.diagnostics.end());
    compiled.variables.global.merge(unit.variables.global);
    compiled.variables.constant.merge(unit.variables.constant);
    compiled.variables.has_statics |= unit.variables.has_statics;
    words.push_back(unit.object);
  }
  if (!has_errors(compiled.diagnostics) && shop.compile(words + for_linker, compiled.diagnostics)) {
    compiled.library = contents_of(library);
  }
  for (Diagnostic& diagnostic : compiled.diagnostics) {
    const auto says = [&](const char* part) {
      return diagnostic.text.find(part) != std::string::npos;
    };
    const bool unknown =
        says("was not declared") || says("undeclared identifier") || says("does not name a type");
    if (unknown && (says("'__") || says("'atomic") || says("'cuda"))) {
      diagnostic.text += "; if CUDA has it, the simulator lacks it";
    }
    boost::erase_all(diagnostic.text, "gridlens_sim::");
    boost::erase_all(diagnostic.text, shop.folder().string() + '/');
  }
  return compiled;
}

/// Where a source does not compile for want of a feature, that is said in place of the errors.
void name_what_is_lacking(Compiled& compiled, std::string_view text, const std::string& file) {
  std::vector<Diagnostic> plainer = slips_in(text);
  if (plainer.empty()) plainer = simulator_lacks(text);
  for (Diagnostic& diagnostic : plainer) diagnostic.file = file;
  if (!plainer.empty()) compiled.diagnostics = plainer;
}

}  // namespace

void Compiled::add_variables(const Module& module, Memory& memory) const {
  const auto add = [&](const Symbol& symbol, Array::Kind kind) {
    Array& array =
        memory.adopt(symbol.extent, {symbol.name, static_cast<i64>(symbol.extent.bytes), 0}, kind);
    if (kind == Array::Kind::kConstant) return;
    array.shadow = std::make_unique<Shadow>(symbol.extent.bytes);
    std::ranges::fill(array.shadow->written(), 1);
  };
  for (const Symbol& symbol : module.globals()) {
    if (variables.constant.contains(symbol.name)) add(symbol, Array::Kind::kConstant);
    if (variables.global.contains(symbol.name)) add(symbol, Array::Kind::kGlobal);
  }
  for (const Symbol& symbol : module.statics()) {
    if (variables.has_statics && !module.is_constant(symbol.extent.first)) {
      add(symbol, Array::Kind::kGlobal);
    }
  }
}

Compiled compile_kernel(const DeviceCode& code) {
  const Workshop shop;
  const fs::path source = shop.folder() / "kernel.cu";
  shop.put(
      source,
      "typedef unsigned char uchar;\n" + framed(code) +
          fmt::format("extern \"C\" void {}(void** values) {{ gridlens_call(&{}, values); }}\n",
                      kPrepareSymbol, code.entry));
  Compiled compiled = build(shop, {source}, {}, Words{"-std=gnu++20"} + words_in(kForKernel), {});
  if (compiled.library.empty()) {
    name_what_is_lacking(compiled, code.text, {});
  } else {
    compiled.listing = shop.disassembly();
  }
  return compiled;
}

Compiled compile_program(const ProgramSources& sources) {
  const Workshop shop;
  Words libraries = sources.libraries;
  std::erase_if(libraries, [](const std::string& name) {
    return name == "cuda" || name.starts_with("cudart");
  });
  Compiled compiled = build(
      shop, sources.files,
      prefixed("-I", sources.include_folders) + prefixed("-D", sources.definitions) + Words{"-w"},
      {"-std=" + boost::replace_first_copy(sources.standard, "c++", "gnu++"), "-w"},
      prefixed("-L", sources.library_folders) + prefixed("-Wl,-rpath,", sources.library_folders) +
          prefixed("-l", libraries));
  if (!compiled.library.empty()) return compiled;
  const Diagnostic first = *std::ranges::find_if(compiled.diagnostics, &Diagnostic::error);
  const std::string file =
      first.file.empty() || is_foreign_file(first.file) ? sources.files.front() : first.file;
  name_what_is_lacking(compiled, contents_of(file), file);
  return compiled;
}

}  // namespace gridlens::sim

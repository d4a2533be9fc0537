#include "gpu/backends/cuda/user_kernel/nvrtc.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <charconv>

#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/cuda/user_kernel/library.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

constexpr int kCudaMajor = CUDART_VERSION / 1000;

void* compiler() {
  static void* const opened = [] {
    void* const library = open_nvidia_library(fmt::format("libnvrtc.so.{}", kCudaMajor));
    // NVRTC would look for its other half only where the system does.
    int major = 0;
    int minor = 0;
    GRIDLENS_FUNCTION(library, nvrtcVersion)(&major, &minor);
    open_nvidia_library(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
    return library;
  }();
  return opened;
}

/// The driver could assemble PTX too, but not that of a newer toolkit.
void* linker() {
  static void* const opened = open_nvidia_library(fmt::format("libnvJitLink.so.{}", kCudaMajor));
  return opened;
}

/// Every release has its functions under the names of its major version's first.
void* linker_function(const char* name) {
  return dlsym(linker(), fmt::format("__nvJitLink{}_{}_0", name, kCudaMajor).c_str());
}

#define NVRTC(name) GRIDLENS_FUNCTION(compiler(), nvrtc##name)
#define LINKER(name) reinterpret_cast<decltype(&nvJitLink##name)>(linker_function(#name))

struct ProgramDestroyer {
  void operator()(nvrtcProgram program) const { NVRTC(DestroyProgram)(&program); }
};

/// From the assembler's report: "Used 18 registers".
int registers_in(std::string_view log, const std::string& symbol) {
  constexpr std::string_view kBefore = "Used ";
  const std::size_t found = log.find(kBefore, log.find("entry function '" + symbol));
  int count = 0;
  if (found != std::string_view::npos) {
    std::from_chars(log.data() + found + kBefore.size(), log.data() + log.size(), count);
  }
  return count;
}

/// The shared memory that the assembler's log gives, as in "80000 bytes smem".
int shared_bytes_in(std::string_view log) {
  const std::size_t end = log.find(" bytes smem");
  int bytes = 0;
  if (end != std::string_view::npos) {
    std::from_chars(log.data() + log.rfind(' ', end - 1) + 1, log.data() + end, bytes);
  }
  return bytes;
}

/// Empty if it fails.
std::vector<char> assemble(const std::string& ptx, const GpuModel& gpu) {
  const std::string architecture = fmt::format("-arch=sm_{}{}", gpu.major, gpu.minor);
  // With so few registers, any block can be launched.
  std::vector options{architecture.c_str(), "-maxrregcount=64"};
  if (CUDART_VERSION >= 12080) options.push_back("-no-cache");
  nvJitLinkHandle link = nullptr;
  std::size_t size = 0;
  const bool made = LINKER(Create)(&link, static_cast<u32>(options.size()), options.data()) ==
                        NVJITLINK_SUCCESS &&
                    LINKER(AddData)(link, NVJITLINK_INPUT_PTX, ptx.c_str(), ptx.size() + 1,
                                    "guarded") == NVJITLINK_SUCCESS &&
                    LINKER(Complete)(link) == NVJITLINK_SUCCESS &&
                    LINKER(GetLinkedCubinSize)(link, &size) == NVJITLINK_SUCCESS;
  std::vector<char> cubin(size);
  if (made) LINKER(GetLinkedCubin)(link, cubin.data());
  LINKER(Destroy)(&link);
  return cubin;
}

void add_guarded(nvrtcProgram program, const GpuModel& gpu, CompiledKernel& compiled) {
  std::size_t size = 0;
  NVRTC(GetPTXSize)(program, &size);
  std::vector<char> ptx(size + 1);
  NVRTC(GetPTX)(program, ptx.data());
  GuardedPtx guarded = with_guards(ptx.data());
  if (guarded.sites.empty()) return;
  compiled.guarded_cubin = assemble(guarded.text, gpu);
  compiled.sites = std::move(guarded.sites);
  if (compiled.guarded_cubin.empty()) {
    const Diagnostic warning{
        0, false, "bounds checks cannot be added to this kernel, so it runs without them"};
    compiled.build.diagnostics.push_back(warning);
  }
}

}  // namespace

void require_nvrtc(const GpuModel& gpu) {
  linker();
  int count = 0;
  NVRTC(GetNumSupportedArchs)(&count);
  std::vector<int> known(static_cast<std::size_t>(count));
  NVRTC(GetSupportedArchs)(known.data());
  if (std::ranges::count(known, (10 * gpu.major) + gpu.minor) == 0) {
    throw GpuError(fmt::format("the NVRTC of CUDA {} is too old for compute capability {}.{}",
                               cuda_version_text(CUDART_VERSION), gpu.major, gpu.minor));
  }
}

CompiledKernel compile_with_nvrtc(const KernelText& source, const GpuModel& gpu, bool guarded) {
  std::array<const char*, kEmptyHeaders.size()> contents{};
  contents.fill("");
  nvrtcProgram program = nullptr;
  if (NVRTC(CreateProgram)(&program, framed(source.text).c_str(), "before-your-kernel",
                           contents.size(), contents.data(),
                           kEmptyHeaders.data()) != NVRTC_SUCCESS) {
    throw GpuError("NVRTC cannot start");
  }
  const std::unique_ptr<_nvrtcProgram, ProgramDestroyer> owner(program);
  NVRTC(AddNameExpression)(program, kUserKernel);
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}{}", gpu.major, gpu.minor);
  const std::string headers = "--include-path=" + source.folder;
  // The two warnings are of unused variables, which a starter has.
  const std::array options{
      architecture.c_str(),        headers.c_str(),          "--std=c++20", "--generate-line-info",
      "--ptxas-options=--verbose", "--diag-suppress=177,550"};
  const bool failed =
      NVRTC(CompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS;

  std::size_t size = 0;
  NVRTC(GetProgramLogSize)(program, &size);
  std::vector<char> log(size + 1);
  NVRTC(GetProgramLog)(program, log.data());
  CompiledKernel compiled;
  compiled.build.diagnostics = read_diagnostics(log.data(), failed);
  if (failed) {
    // The assembler gives its report of this, and no error.
    if (const int bytes = shared_bytes_in(log.data()); bytes > kMostSharedBytes) {
      compiled.build.diagnostics = {too_much_shared_memory(static_cast<std::size_t>(bytes))};
    }
    return compiled;
  }

  const char* symbol = nullptr;
  NVRTC(GetLoweredName)(program, kUserKernel, &symbol);
  compiled.symbol = symbol;
  compiled.build.registers = registers_in(log.data(), compiled.symbol);
  NVRTC(GetCUBINSize)(program, &size);
  compiled.cubin.resize(size);
  NVRTC(GetCUBIN)(program, compiled.cubin.data());
  if (guarded) add_guarded(program, gpu, compiled);
  return compiled;
}

std::optional<KernelBuild> try_nvrtc(const KernelText& source, const GpuModel& gpu, bool guarded) {
  try {
    return compile_with_nvrtc(source, gpu, guarded).build;
  } catch (const GpuError&) {
    return std::nullopt;
  }
}

}  // namespace gridlens

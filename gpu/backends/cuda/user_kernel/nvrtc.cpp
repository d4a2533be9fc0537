#include "gpu/backends/cuda/user_kernel/nvrtc.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <nvJitLink.h>
#include <nvrtc.h>

#include <charconv>
#include <filesystem>

#include "assets/embedded.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/cuda/user_kernel/library.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

constexpr int kCudaMajor = CUDART_VERSION / 1000;

/// The commonest names of the C library, whose headers NVRTC does not have.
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
typedef unsigned char uchar;
typedef unsigned uint;
typedef unsigned long ulong;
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
#undef assert
#define assert(truth) do { if (!(truth)) asm volatile("trap; // assert"); } while (0)
#define M_PI 3.14159265358979323846
namespace std {
using ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t, ::int64_t, ::uint64_t, ::size_t;
using ::abs, ::fabs, ::floor, ::ceil, ::trunc, ::round, ::lround, ::rint, ::lrint, ::nearbyint;
using ::sqrt, ::pow, ::exp, ::log, ::sin, ::cos, ::fmin, ::fmax, ::fmod, ::fma, ::min, ::max;
}
)";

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

/// Beside NVRTC's library, for cuda_fp16.h and its like.
std::string toolkit_headers() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(NVRTC(Version)), &library);
  return std::filesystem::path(library.dli_fname).parent_path() / "../include";
}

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
  compiled.build.unguarded = !guarded.complete;
  if (guarded.sites.empty()) return;
  compiled.guarded_cubin = assemble(guarded.text, gpu);
  compiled.sites = std::move(guarded.sites);
  if (compiled.guarded_cubin.empty()) compiled.build.unguarded = true;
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

CompiledKernel compile_with_nvrtc(const DeviceCode& code, const GpuModel& gpu, bool guarded) {
  constexpr std::array kGroupHeaders{"cooperative_groups.h", "cooperative_groups/reduce.h",
                                     "cooperative_groups/scan.h"};
  const std::string groups(embedded("gpu/backends/sim/cuda/cooperative_groups.hpp"));
  const std::array contents{groups.c_str(), "#include <cooperative_groups.h>",
                            "#include <cooperative_groups.h>"};
  const std::string text =
      fmt::format("{}{}\n{}", kHead, embedded("gpu/core/user_kernel/signature.hpp"), framed(code));
  nvrtcProgram program = nullptr;
  if (NVRTC(CreateProgram)(&program, text.c_str(), "before-your-kernel", contents.size(),
                           contents.data(), kGroupHeaders.data()) != NVRTC_SUCCESS) {
    throw GpuError("NVRTC cannot start");
  }
  const std::unique_ptr<_nvrtcProgram, ProgramDestroyer> owner(program);
  NVRTC(AddNameExpression)(program, code.entry.c_str());
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}{}", gpu.major, gpu.minor);
  const std::string headers = "--include-path=" + toolkit_headers();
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
  NVRTC(GetLoweredName)(program, code.entry.c_str(), &symbol);
  compiled.symbol = symbol;
  compiled.build.registers = registers_in(log.data(), compiled.symbol);
  NVRTC(GetCUBINSize)(program, &size);
  compiled.cubin.resize(size);
  NVRTC(GetCUBIN)(program, compiled.cubin.data());
  if (guarded) add_guarded(program, gpu, compiled);
  // printf follows a string's pointer by itself.
  if (code.text.find("%s") != std::string::npos) compiled.build.unguarded = true;
  return compiled;
}

std::optional<KernelBuild> try_nvrtc(const DeviceCode& code, const GpuModel& gpu, bool guarded) {
  try {
    return compile_with_nvrtc(code, gpu, guarded).build;
  } catch (const GpuError&) {
    return std::nullopt;
  }
}

}  // namespace gridlens

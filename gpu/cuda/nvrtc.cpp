#include "gpu/cuda/nvrtc.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <charconv>

#include "gpu/cuda/cuda.hpp"
#include "gpu/lab/source.hpp"

namespace gridlens {
namespace {

void* library() {
  static void* const opened = [] {
    const std::string name = fmt::format("libnvrtc.so.{}", CUDART_VERSION / 1000);
    for (const char* const folder : {"", GRIDLENS_CUDA_LIBRARIES "/"}) {
      if (void* const handle = dlopen((folder + name).c_str(), RTLD_NOW)) return handle;
    }
    throw GpuError(fmt::format("NVRTC ({}, from the CUDA toolkit) is not installed", name));
  }();
  return opened;
}

#define NVRTC(name) reinterpret_cast<decltype(&nvrtc##name)>(dlsym(library(), "nvrtc" #name))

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

}  // namespace

void require_nvrtc() { library(); }

CompiledKernel compile_with_nvrtc(const KernelText& source, const GpuModel& gpu) {
  std::array<const char*, kEmptyHeaders.size()> contents{};
  contents.fill("");
  nvrtcProgram program = nullptr;
  if (NVRTC(CreateProgram)(&program, framed(source.text).c_str(), "before-your-kernel",
                           contents.size(), contents.data(),
                           kEmptyHeaders.data()) != NVRTC_SUCCESS) {
    throw GpuError("NVRTC cannot start");
  }
  const std::unique_ptr<_nvrtcProgram, ProgramDestroyer> owner(program);
  NVRTC(AddNameExpression)(program, kOwnKernel);
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}{}", gpu.major, gpu.minor);
  const std::string headers = "--include-path=" + source.folder;
  // The two warnings are of unused variables, which a starter has.
  const std::array options{architecture.c_str(), headers.c_str(), "--std=c++20",
                           "--ptxas-options=--verbose", "--diag-suppress=177,550"};
  const bool failed =
      NVRTC(CompileProgram)(program, options.size(), options.data()) != NVRTC_SUCCESS;

  std::size_t size = 0;
  NVRTC(GetProgramLogSize)(program, &size);
  std::vector<char> log(size + 1);
  NVRTC(GetProgramLog)(program, log.data());
  CompiledKernel compiled;
  compiled.build.diagnostics = read_diagnostics(log.data(), failed);
  if (failed) return compiled;

  const char* symbol = nullptr;
  NVRTC(GetLoweredName)(program, kOwnKernel, &symbol);
  compiled.symbol = symbol;
  compiled.build.registers = registers_in(log.data(), compiled.symbol);
  NVRTC(GetCUBINSize)(program, &size);
  compiled.cubin.resize(size);
  NVRTC(GetCUBIN)(program, compiled.cubin.data());
  return compiled;
}

std::optional<KernelBuild> try_nvrtc(const KernelText& source, const GpuModel& gpu) {
  try {
    return compile_with_nvrtc(source, gpu).build;
  } catch (const GpuError&) {
    return std::nullopt;
  }
}

}  // namespace gridlens

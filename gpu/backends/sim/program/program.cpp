#include "gpu/backends/sim/program/program.hpp"

#include <execinfo.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iostream>

#include "gpu/backends/sim/cuda/runtime_types.hpp"
#include "gpu/backends/sim/engine/prepared_call.hpp"
#include "gpu/backends/sim/program/device_memory.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens::sim {
namespace {

/// Why CUDA would refuse a launch's shape, if it would.
std::optional<std::string> shape_problem(Dim3 grid, Dim3 block) {
  if (grid.count() == 0 || block.count() == 0) {
    return fmt::format("a grid of {} blocks of {} threads is empty", grid.text(), block.text());
  }
  if (std::max({block.x, block.y}) > kMaxBlockThreads || block.z > 64 ||
      block.count() > kMaxBlockThreads) {
    return fmt::format("a block of {} threads is too large: CUDA allows {} in all, and 64 along z",
                       block.text(), kMaxBlockThreads);
  }
  if (grid.x > std::numeric_limits<i32>::max() || std::max(grid.y, grid.z) > 65535) {
    return fmt::format("a grid of {} blocks is too large: CUDA allows 65535 along y and z",
                       grid.text());
  }
  return std::nullopt;
}

class Program {
 public:
  explicit Program(ProgramOptions options) : options_(std::move(options)) {}

  [[noreturn]] void run(const Compiled& compiled) {
    on_exit([](int status, void* self) { static_cast<Program*>(self)->end(status); }, this);
    try {
      module_ = std::make_unique<Module>(compiled.library);
    } catch (const Error& error) {
      fail({0, true, error.what(), Fault::kCompile});
    }
    const auto main = module_->function<int(int, char**, char**)>("main");
    if (main == nullptr) {
      fail({0, true, "the program has no main; --source runs a kernel alone, on a picture",
            Fault::kCompile});
    }
    compiled.add_variables(*module_, memory.arrays());
    std::vector<char*> words(options_.arguments.size() + 1);  // The last stays null.
    std::ranges::transform(options_.arguments, words.begin(),
                           [](std::string& word) { return word.data(); });
    std::exit(main(static_cast<int>(options_.arguments.size()), words.data(), environ));
  }

  void launch(Dim3 grid, Dim3 block, std::size_t shared_bytes) {
    const PreparedCall call = PreparedCall::take();
    if (call.run_thread == nullptr || !module_) {
      fail(here(Fault::kLaunch,
                "only a __global__ function can be launched, and only once main has begun"));
    }
    std::optional<std::string> problem = shape_problem(grid, block);
    const int status = problem ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;
    if (!problem && std::cmp_greater(shared_bytes, most_shared_bytes)) {
      problem = fmt::format("{} bytes of shared memory are more than a block's {}", shared_bytes,
                            most_shared_bytes);
    }
    if (problem) {
      hook::last_error() = status;
      report(here(Fault::kLaunch, fmt::format("{} is not launched: {}", call.name, *problem)));
      return;
    }
    explain_slowness(grid.count() * block.count());
    simulate_call(call, grid, block, static_cast<int>(shared_bytes));
  }

  /// Does a call's work on the memory, and returns its cudaError_t.
  template <class Work>
  int with_memory(Work work) {
    synchronise();
    int status = cudaSuccess;
    try {
      work(memory);
    } catch (const KernelFault& fault) {
      report(here(fault.kind, fault.what()));
      status = cudaErrorInvalidValue;
    }
    memory.close_all();
    return status;
  }

  /// What happens whenever the host waits for the device.
  void synchronise() {
    flush_printed();
    if (const PreparedCall call = PreparedCall::take(); call.run_thread != nullptr) {
      fail({0, true,
            fmt::format("{} is a kernel, and is called without <<<grid, block>>>", call.name),
            Fault::kCompile, call.file});
    }
  }

  [[noreturn]] void crash(int signal, std::uintptr_t address) {
    // The signal may have come while the C library held a lock, or there may be another.
    if (std::exchange(crashed_, true)) _exit(1);
    alarm(5);
    const Array* const array = signal == SIGSEGV ? memory.arrays().near(address) : nullptr;
    if (array == nullptr) {
      fail(here(Fault::kCrash, fmt::format("the host's code crashes ({})", strsignal(signal))));
    }
    fail(here(Fault::kDevicePointer,
              array->freed || !array->extent.holds(address, 1)
                  ? "the host's code uses a pointer from CUDA that is freed or out of bounds"
                  : "the host's code uses a pointer from cudaMalloc, which only a kernel and "
                    "cudaMemcpy can"));
  }

  /// At the line of the user's that has led here.
  [[nodiscard]] Diagnostic here(std::optional<Fault> fault, std::string text) const {
    Diagnostic diagnostic{0, fault.has_value(), std::move(text), fault};
    std::array<void*, 64> frames{};
    backtrace(frames.data(), frames.size());
    for (const void* const frame : frames) {
      if (module_ && diagnostic.line == 0 && frame != nullptr) {
        std::tie(diagnostic.file, diagnostic.line) = module_->place_of(frame);
      }
    }
    return diagnostic;
  }

  void report(const Diagnostic& diagnostic) {
    failed_ = failed_ || diagnostic.error;
    if (!reported_.emplace(diagnostic.file, diagnostic.line, diagnostic.fault).second) return;
    std::fflush(stdout);
    options_.on_finding(diagnostic);
  }

  std::recursive_mutex mutex;  ///< The program may have threads of its own.
  DeviceMemory memory;
  int most_shared_bytes = kMostSharedBytes;

 private:
  /// A benchmark that takes a GPU a moment can take minutes here.
  void explain_slowness(i64 threads) {
    constexpr i64 kMany = 30'000'000;
    threads_ += threads;
    if (threads_ < kMany || threads_ - threads >= kMany) return;
    std::fputs(
        "gridlens: note: the program has launched over 30 million threads, which takes the "
        "simulator a while: smaller sizes or fewer repeats end sooner\n",
        stderr);
  }

  void simulate_call(const PreparedCall& call, Dim3 grid, Dim3 block, int shared_bytes) {
    std::map<const Array*, GridlensType> types;
    std::vector<i64> sizes;
    for (const auto& [name, type, bits] : call.arguments) {
      if (Array* const array = type.pointer ? memory.arrays().near(bits) : nullptr) {
        array->describe(name, type);
        types.emplace(array, type);
      } else if (!type.pointer && type.kind <= GridlensType::kUnsigned) {
        sizes.push_back(static_cast<i64>(bits));
      }
    }
    ProgramLaunch record{call.name, call.file, grid, block};
    std::vector<const Array*> kept;
    Simulation simulation = call.simulation(grid, block, shared_bytes);
    simulation.module = module_.get();
    simulation.memory = &memory.arrays();
    simulation.in_program = true;
    simulation.seconds_per_block = options_.seconds_per_block;
    simulation.traces = options_.traces;
    simulation.on_first_use = [&](const Array& array) {
      memory.open(array);
      if (options_.bytes_to_keep == 0 || array.shadow == nullptr || !types.contains(&array)) return;
      kept.push_back(&array);
      record.buffers.push_back(
          {array.label.name, types.at(&array), array.label.bytes, copy_of(array)});
    };
    const Outcome outcome = simulate(simulation);

    for (std::size_t i = 0; i < kept.size(); ++i) {
      constexpr i64 kMostElements = 1 << 21;
      ProgramBuffer& buffer = record.buffers[i];
      if (buffer.before.empty()) continue;
      buffer.take_shape_from(outcome.footprint(simulation, *kept[i], kMostElements), block, sizes);
      if (!std::ranges::equal(kept[i]->bytes(), buffer.before, {}, {},
                              [](char byte) { return static_cast<u8>(byte); })) {
        buffer.after.assign(kept[i]->bytes().begin(), kept[i]->bytes().end());
      }
    }
    std::ranges::sort(record.buffers, {}, [&](const ProgramBuffer& buffer) {
      return std::pair(!buffer.after.empty(), std::ranges::find(call.arguments, buffer.name,
                                                                &PreparedCall::Argument::name));
    });
    memory.close_all();
    record.shared_bytes = shared_bytes + outcome.static_shared_bytes;
    record.traffic = outcome.traffic;
    options_.on_launch(std::move(record));
    printed_ += outcome.printed;
    const auto in_kernel = [&](Diagnostic finding) {
      finding.text = fmt::format("in {}, {}", call.name, finding.text);
      return finding;
    };
    const bool raced = find_fault(outcome.findings, Fault::kRace) != nullptr;
    for (const Diagnostic& finding : outcome.findings) {
      // A read that comes too early is a part of the race.
      if (!raced || finding.fault != Fault::kUninitialised) report(in_kernel(finding));
    }
    if (outcome.static_shared_bytes > kMostSharedBytes) {
      report(in_kernel(here(
          Fault::kCompile,
          too_much_shared_memory(static_cast<std::size_t>(outcome.static_shared_bytes)).text)));
    }
    if (outcome.fault) fail(in_kernel(*outcome.fault));
  }

  /// Empty once too much has been kept. Room is left for what the array holds afterwards.
  std::string copy_of(const Array& array) {
    if (kept_bytes_ + (2 * array.label.bytes) > options_.bytes_to_keep) return {};
    kept_bytes_ += 2 * array.label.bytes;
    return {array.bytes().begin(), array.bytes().end()};
  }

  void flush_printed() { std::fputs(std::exchange(printed_, {}).c_str(), stdout); }

  [[noreturn]] void fail(const Diagnostic& diagnostic) {
    flush_printed();
    report(diagnostic);
    end(1);
  }

  [[noreturn]] void end(int status) {
    std::cout.flush();
    std::fflush(nullptr);
    options_.on_end(failed_ ? 1 : status);
    _exit(failed_ ? 1 : status);
  }

  ProgramOptions options_;
  std::unique_ptr<Module> module_;
  std::string printed_;  ///< By kernels. A GPU prints it when the host next waits.
  std::set<std::tuple<std::string, int, std::optional<Fault>>> reported_;
  i64 kept_bytes_ = 0;
  i64 threads_ = 0;  ///< Of all launches.
  bool failed_ = false;
  bool crashed_ = false;
};

Program* running = nullptr;

/// The program, for one call of its runtime.
struct Locked {
  Program* operator->() const { return running; }
  std::scoped_lock<std::recursive_mutex> lock{running->mutex};
};

}  // namespace

void run_program(const Compiled& compiled, ProgramOptions options) {
  running = new Program(std::move(options));
  // The first call loads a library, which could not be done after a signal.
  void* frame = nullptr;
  backtrace(&frame, 1);
  catch_crashes([](int signal, std::uintptr_t address) { running->crash(signal, address); });
  running->run(compiled);
}

}  // namespace gridlens::sim

using gridlens::sim::DeviceMemory;
using gridlens::sim::Locked;

void hook::launch(dim3 grid, dim3 block, Size shared_bytes, void* /*stream*/) {
  Locked()->launch({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes);
}

int hook::allocate(void** address, Size bytes, bool for_host_too) {
  *address = bytes > 0 ? Locked()->memory.allocate(bytes, for_host_too) : nullptr;
  return *address != nullptr || bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}

int hook::release(void* address) {
  const Locked program;
  program->synchronise();
  if (address == nullptr || program->memory.release(address)) return cudaSuccess;
  program->report(
      program->here({}, "this frees a pointer that CUDA has not given, or has freed already"));
  return cudaErrorInvalidValue;
}

int hook::copy(void* to, const void* from, Size bytes, int kind, Size room) {
  if (bytes == 0) return cudaSuccess;
  return Locked()->with_memory(
      [&](DeviceMemory& memory) { memory.copy(to, from, bytes, kind, room); });
}

int hook::fill(void* address, int value, Size bytes) {
  if (bytes == 0) return cudaSuccess;
  return Locked()->with_memory([&](DeviceMemory& memory) { memory.fill(address, value, bytes); });
}

void* hook::symbol(const void* address) {
  const Locked program;
  const auto* const array =
      program->memory.arrays().near(reinterpret_cast<std::uintptr_t>(address));
  if (array != nullptr && array->pages.extent().bytes == 0) return const_cast<void*>(address);
  program->report(program->here(
      gridlens::Fault::kBadCopy,
      "a symbol is a __constant__ or __device__ variable itself, with no & and no quotes"));
  return nullptr;
}

int hook::synchronise() {
  Locked()->synchronise();
  return cudaSuccess;
}

void hook::allow_more_shared_memory() {
  Locked()->most_shared_bytes = gridlens::kH100.shared_per_block;
}

int& hook::last_error() {
  thread_local int status = cudaSuccess;
  return status;
}

void hook::label_times() {
  static std::once_flag once;
  std::call_once(once, [] {
    std::fputs("gridlens: note: the program's times are simulated, and say nothing of a GPU's\n",
               stderr);
  });
}

// What passes between gridlens and the process that runs a user's kernel or program.
#pragma once

#include "app/io/files.hpp"
#include "gpu/analysis/program.hpp"
#include "gpu/analysis/study.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

inline constexpr const char* kWorkerCommand = "lab-worker";
/// Its argument, in place of a back end's name, for a whole program.
inline constexpr const char* kProgramWorker = "program";
/// The worker's descriptors.
inline constexpr int kWorkerSocket = 3;
inline constexpr int kWorkerMemory = 4;

/// The worker compiles the source unless it has it already, and then makes the launch, if any.
struct Order {
  enum class Wish : u8 { kTime, kResult, kStudy };

  KernelText source;
  std::optional<UserLaunch> launch;
  u64 picture = 0;
  Wish wish = Wish::kTime;
  std::optional<WarpId> warp;  ///< Of a study.
};

struct Reply {
  Device device;
  std::string why;  ///< Why that is the simulator, if it is.
  KernelBuild build;
  UserRun run;
  KernelStudy study;
  std::string printed;
  std::string failure;         ///< If there is one, the worker has ended.
  std::optional<Fault> fault;  ///< Set if that was the kernel's doing.
  int line = 0;
};

/// The worker builds the program and becomes it. What it prints goes into the worker's memory.
struct ProgramOrder {
  std::string folder;
  std::vector<std::string> files, arguments;
};

struct ProgramNews {
  std::vector<Diagnostic> diagnostics{};
  std::vector<ProgramLaunch> launches{};
  bool built = false;
  std::optional<int> status{};
};

// Those that send return false, and those that receive nothing, if the other end has gone.
template <class Message>
bool send(int socket, Message message);
template <class Message>
std::optional<Message> receive(int socket);

/// The memory that both processes map: a Pulse, and then a launch's pictures.
class Exchange {
 public:
  /// The file is made longer if it must be.
  Exchange(int file, const UserLaunch& launch);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  [[nodiscard]] Pulse& pulse() const { return *static_cast<Pulse*>(start_); }
  [[nodiscard]] std::span<Rgba> in() const { return pixels().first(in_); }
  [[nodiscard]] std::span<Rgba> out() const { return pixels().subspan(in_, out_); }
  [[nodiscard]] std::span<Rgba> written() const { return pixels().last(out_); }

 private:
  [[nodiscard]] std::span<Rgba> pixels() const;
  [[nodiscard]] std::size_t bytes() const;

  std::size_t in_, out_;
  void* start_ = nullptr;
};

}  // namespace gridlens

// What passes between gridlens and the process that runs a user's kernel.
#pragma once

#include "app/io/files.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

inline constexpr const char* kWorkerCommand = "lab-worker";
/// The worker's descriptors.
inline constexpr int kWorkerSocket = 3;
inline constexpr int kWorkerMemory = 4;

/// The worker compiles the source unless it has it already, and then makes the launch, if any.
struct Order {
  KernelText source;
  std::optional<UserLaunch> launch;
  u64 picture = 0;
  bool examine = false;
};

struct Reply {
  Device device;
  std::string why;  ///< Why that is the simulator, if it is.
  KernelBuild build;
  UserRun run;
  std::string printed;
  std::string failure;         ///< If there is one, the worker has ended.
  std::optional<Fault> fault;  ///< Set if that was the kernel's doing.
  int line = 0;
};

// Those that send return false, and those that receive nothing, if the other end has gone.
bool send(int socket, const Order& order);
bool send(int socket, const Reply& reply);
std::optional<Order> receive_order(int socket);
std::optional<Reply> receive_reply(int socket);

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

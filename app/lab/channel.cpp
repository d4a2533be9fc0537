#include "app/lab/channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <cstring>
#include <type_traits>

namespace gridlens {
namespace {

// Both ends are the same program, so plain values go as their bytes.
auto members(Diagnostic& d) { return std::tie(d.line, d.error, d.text, d.fault, d.file); }
auto members(KernelFlags& f) {
  return std::tie(f.entry, f.bind, f.grid, f.covers, f.shared_bytes, f.block, f.unguarded, f.array);
}
auto members(KernelText& t) { return std::tie(t.text, t.folder, t.edition, t.flags); }
auto members(Order& o) { return std::tie(o.source, o.launch, o.picture, o.wish, o.warp); }
auto members(BoundParameter& p) { return std::tie(p.name, p.type, p.role, p.layout, p.number); }
auto members(Binding& b) { return std::tie(b.parameters, b.grid, b.lab_signature); }
auto members(KernelBuild& b) {
  return std::tie(b.diagnostics, b.registers, b.shared_bytes, b.unguarded, b.entry, b.line,
                  b.binding, b.flags);
}
auto members(Traffic& t) {
  return std::tie(t.sites, t.sampled, t.operations, t.array_bytes, t.repeats);
}
auto members(StageArray& a) {
  return std::tie(a.name, a.space, a.type, a.first_element, a.length, a.row_length, a.first_cell);
}
auto members(Stage& s) { return std::tie(s.barrier_line, s.active, s.cells, s.flows); }
auto members(BlockStages& b) {
  return std::tie(b.threads, b.arrays, b.stages, b.all_stages, b.critical_path);
}
auto members(ArrayResult& a) { return std::tie(a.task, a.name, a.values, a.type, a.block_threads); }
auto members(KernelStudy& s) {
  return std::tie(s.traffic, s.accesses, s.warnings, s.problem, s.block);
}
auto members(Reply& r) {
  return std::tie(r.device.backend, r.device.name, r.device.gpu, r.device.cache_bytes, r.why,
                  r.build, r.run.ms, r.run.warnings, r.run.array, r.study, r.printed, r.failure,
                  r.fault, r.line);
}
auto members(ProgramOrder& o) { return std::tie(o.folder, o.files, o.arguments); }
auto members(ProgramBuffer& b) {
  return std::tie(b.name, b.type, b.bytes, b.before, b.after, b.shape, b.tile, b.block_samples);
}
auto members(ProgramLaunch& l) {
  return std::tie(l.kernel, l.file, l.grid, l.block, l.shared_bytes, l.traffic, l.buffers);
}
auto members(ProgramNews& n) { return std::tie(n.diagnostics, n.launches, n.built, n.status); }

/// Walks a value, and has `move` send or receive each run of its bytes.
template <class Value, class Move>
bool transfer(Value& value, const Move& move) {
  if constexpr (std::is_trivially_copyable_v<Value>) {
    return move(&value, sizeof value);
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t count = value.size();
    if (!transfer(count, move)) return false;
    value.resize(count);
    if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
      return move(value.data(), std::span(value).size_bytes());
    } else {
      return std::ranges::all_of(value, [&](auto& item) { return transfer(item, move); });
    }
  } else {
    return std::apply([&](auto&... parts) { return (transfer(parts, move) && ...); },
                      members(value));
  }
}

template <class Call>
bool whole(void* bytes, std::size_t count, Call call) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t more = call(static_cast<char*>(bytes) + done, count - done);
    if (more < 0 && errno == EINTR) continue;
    if (more <= 0) return false;
    done += static_cast<std::size_t>(more);
  }
  return true;
}

constexpr std::size_t kPulseBytes = 4096;

}  // namespace

template <class Message>
bool send(int socket, Message message) {
  std::string all;
  transfer(message, [&](const void* bytes, std::size_t count) {
    all.append(static_cast<const char*>(bytes), count);
    return true;
  });
  return whole(all.data(), all.size(), [&](char* from, std::size_t count) {
    return ::send(socket, from, count, MSG_NOSIGNAL);
  });
}

template <class Message>
std::optional<Message> receive(int socket) {
  Message message;
  const bool received = transfer(message, [&](void* bytes, std::size_t count) {
    return whole(bytes, count,
                 [&](char* to, std::size_t rest) { return recv(socket, to, rest, 0); });
  });
  return received ? std::optional(std::move(message)) : std::nullopt;
}

template bool send(int, Order);
template std::optional<Order> receive(int);
template bool send(int, Reply);
template std::optional<Reply> receive(int);
template bool send(int, ProgramOrder);
template std::optional<ProgramOrder> receive(int);
template bool send(int, ProgramNews);
template std::optional<ProgramNews> receive(int);

Exchange::Exchange(int file, const UserLaunch& launch)
    : in_(static_cast<std::size_t>(launch.in.area())),
      out_(static_cast<std::size_t>(launch.out.area())) {
  if (posix_fallocate(file, 0, static_cast<off_t>(bytes())) != 0) throw std::bad_alloc();
  start_ = mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

Exchange::~Exchange() { munmap(start_, bytes()); }

std::size_t Exchange::bytes() const { return kPulseBytes + ((in_ + (2 * out_)) * sizeof(Rgba)); }

std::span<Rgba> Exchange::pixels() const {
  return {static_cast<Rgba*>(start_) + (kPulseBytes / sizeof(Rgba)), in_ + (2 * out_)};
}

}  // namespace gridlens

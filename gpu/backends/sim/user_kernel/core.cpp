#include "gpu/backends/sim/user_kernel/core.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace gridlens::sim {
namespace {

namespace context = boost::context;

constexpr std::size_t kStackBytes = 512 << 10;
/// To shared memory, for a stray address.
constexpr std::size_t kNear = 64 << 10;
/// Of a kernel's code and variables; watching takes 20 times as much memory.
constexpr std::size_t kMostWatched = 1 << 20;

thread_local Core* running = nullptr;

const char* verb_of(GridlensUse use) { return use == GridlensUse::kRead ? "reads" : "writes"; }

GridlensTriple triple(i64 x, i64 y, unsigned z) {
  return {static_cast<unsigned>(x), static_cast<unsigned>(y), z};
}

}  // namespace

Grid::Grid(const Module& kernel, const UserLaunch& shape, const UserMemory& given)
    : module(&kernel), launch(shape), memory(given), in(shape.in), out(shape.out) {
  std::ranges::copy(memory.in, in.data());
  std::ranges::fill(memory.written, Rgba{});
}

Core::Core(Grid& grid)
    : grid_(&grid), races_(grid.module->shared_bytes()), thread_([this] { work(); }) {}

GridlensHooks Core::hooks(const Grid& grid) {
  return {
      .in = reinterpret_cast<const char*>(grid.in.data()),
      .in_bytes = grid.in.extent().bytes,
      .place = []() -> const GridlensPlace* { return &running->place_; },
      .touch =
          [](const void* address, std::size_t bytes, GridlensUse use, const void* code) {
            if (bytes > 0) running->touch(Extent::of(address, bytes).first, bytes, use, code);
          },
      .barrier = [](bool vote, int line) { return running->wait(vote, line); },
      .bad_index =
          [](long index, const char* type, const void* code) {
            running->stop(Fault::kOutOfBounds,
                          fmt::format("uses index {} of an array {}", index, type), code);
          },
      .fail = [](const char* deed, const void* code) { running->stop(Fault::kCrash, deed, code); },
      .print =
          [](const char* format, va_list arguments) {
            std::atomic<std::size_t>& printed = running->grid_->printed;
            if (printed > kMostPrinted) return;
            // A bad argument must not stop the thread while it holds the stream's lock.
            std::array<char, kMostPrinted> text{};
            std::vsnprintf(text.data(), text.size(), format, arguments);
            printed += std::strlen(text.data());
            std::fputs(text.data(), stdout);
          },
      .clock = []() -> long long { return Pulse::now(); }};
}

void Core::work() {
  running = this;
  // A thread that has used up its stack cannot handle the signal on it.
  std::vector<char> spare(kStackBytes);
  stack_t signal_stack{spare.data(), 0, spare.size()};
  sigaltstack(&signal_stack, nullptr);
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int number) {
    if (running == nullptr || running->lane_ == nullptr) _exit(1);
    running->stop(Fault::kCrash,
                  number == SIGSEGV ? "crashes: by endless recursion, a huge local array, a write "
                                      "to a constant or a wrong argument to printf"
                                    : fmt::format("crashes ({})", strsignal(number)),
                  nullptr);
  };
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) {
    sigaction(number, &action, nullptr);
  }

  const auto& [in, out, grid, block, radius] = grid_->launch;
  place_.block_size = triple(block.width, block.height, 1);
  place_.grid_size = triple(grid.width, grid.height, 1);
  lanes_.reserve(static_cast<std::size_t>(block.area()));
  for (i64 i = 0; i < block.area(); ++i) add_lane(triple(i % block.width, i / block.width, 0));

  Pulse& pulse = *grid_->memory.pulse;
  while (!grid_->failed && !pulse.cancel && (block_ = grid_->next_block++) < grid.area()) {
    place_.block = triple(block_ % grid.width, block_ / grid.width, 0);
    run_block();
    ++pulse.blocks_done;
  }
  ending_ = true;
  for (Lane& lane : lanes_) lane.fiber = std::move(lane.fiber).resume();
  signal_stack.ss_flags = SS_DISABLE;
  sigaltstack(&signal_stack, nullptr);
  block_ = kNoBlock;
}

void Core::add_lane(GridlensTriple index) {
  const auto body = [this](context::fiber&& scheduler) {
    const UserLaunch& launch = grid_->launch;
    scheduler_ = std::move(scheduler);
    while (!ending_) {
      const char* const top = static_cast<char*>(__builtin_frame_address(0));
      lane_->stack = {Extent::of(top, 0).first - kStackBytes, kStackBytes};
      grid_->module->entry().run(grid_->in.data(), grid_->out.data(), launch.in.width,
                                 launch.in.height, launch.radius);
      wait(false, 0);
    }
    return std::move(scheduler_);
  };
  lanes_.push_back(
      {{std::allocator_arg, context::protected_fixedsize_stack(kStackBytes), body}, {}, index});
}

int Core::wait(bool vote, int line) {
  lane_->vote = vote;
  lane_->barrier = line;
  scheduler_ = std::move(scheduler_).resume();
  return votes_;
}

void Core::run_block() {
  // On a GPU, shared memory begins with whatever was there.
  if (shared_ != nullptr) std::memset(shared_, kUnsetShared, grid_->module->shared_bytes());
  do {
    races_.synchronise();
    if (static_races_) static_races_->synchronise();
    for (Lane& lane : lanes_) {
      lane_ = &lane;
      place_.thread = lane.index;
      lane.fiber = std::move(lane.fiber).resume();
    }
    require_one_barrier();
    votes_ = static_cast<int>(std::ranges::count(lanes_, true, &Lane::vote));
  } while (lanes_.front().barrier != 0);
}

void Core::require_one_barrier() {
  const int line = std::ranges::max_element(lanes_, {}, &Lane::barrier)->barrier;
  const auto absent =
      std::ranges::find_if(lanes_, [&](const Lane& lane) { return lane.barrier != line; });
  if (absent == lanes_.end()) return;
  lane_ = &*absent;
  stop(Fault::kBarrier,
       fmt::format("{}: only {} of the block's {} threads reach this __syncthreads(), and all must",
                   absent->barrier == 0
                       ? "has returned"
                       : fmt::format("waits at another barrier, on line {}", absent->barrier),
                   std::ranges::count(lanes_, line, &Lane::barrier), lanes_.size()),
       nullptr, line);
}

void Core::touch(std::uintptr_t address, std::size_t bytes, GridlensUse use, const void* code) {
  const Module& module = *grid_->module;
  const Extent shared = Extent::of(shared_, shared_ != nullptr ? module.shared_bytes() : 0);
  const Extent out = grid_->out.extent();
  if (shared.holds(address, bytes)) {
    touch_shared(address - shared.first, bytes, use, code);
    return;
  }
  if (out.holds(address, bytes)) {
    touch_out(address - out.first, bytes, use, code);
    return;
  }
  if (lane_->stack.holds(address, bytes)) return;
  if (module.statics().holds(address, bytes)) {
    touch_static(address - module.statics().first, bytes, use, code);
    return;
  }
  if (shared_ == nullptr) {
    shared_ = module.shared();
    const Extent found = Extent::of(shared_, module.shared_bytes());
    if (shared_ != nullptr && found.holds(address, bytes)) {
      std::memset(shared_, kUnsetShared, found.bytes);
      touch_shared(address - found.first, bytes, use, code);
      return;
    }
  }

  const char* const verb = verb_of(use);
  if (const Extent in = grid_->in.extent(); in.holds(address, bytes)) {
    stop(Fault::kOutOfBounds, writes_input(static_cast<i64>((address - in.first) / sizeof(Rgba))),
         code);
  }
  if (shared_ != nullptr && address - Extent::of(shared_, 0).first + kNear < 2 * kNear) {
    stop(Fault::kOutOfBounds, fmt::format("{} outside its __shared__ arrays", verb), code);
  }
  stop(Fault::kOutOfBounds,
       grid_->in.blame(verb, "in", address)
           .value_or(grid_->out.blame(verb, "out", address).value_or(strays(verb))),
       code);
}

void Core::touch_shared(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code) {
  const auto rival =
      rival_in(races_, offset, {static_cast<const u8*>(shared_) + offset, bytes}, use);
  if (!rival) return;
  warn(fmt::format("{} shared memory that {}, with no __syncthreads() between them: a race",
                   verb_of(use), *rival),
       code);
}

/// Most kernels only read theirs, so they are watched from the first write on.
void Core::touch_static(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code) {
  const Module& module = *grid_->module;
  if (!static_races_ && use == GridlensUse::kWrite && module.statics().bytes <= kMostWatched) {
    static_races_.emplace(module.statics().bytes);
  }
  if (!static_races_) return;
  const auto rival = rival_in(*static_races_, offset, {module.base() + offset, bytes}, use);
  if (!rival) return;
  warn(fmt::format("{} a __device__ or static variable that {}: a race, as all threads share it",
                   verb_of(use), *rival),
       code);
}

std::optional<std::string> Core::rival_in(RaceWatch& races, std::size_t offset,
                                          std::span<const u8> bytes, GridlensUse use) {
  if (use == GridlensUse::kAtomic || warning_) return std::nullopt;
  const auto self = static_cast<int>(lane_ - lanes_.data());
  const auto rival = use == GridlensUse::kRead ? races.read(offset, bytes.size(), self)
                                               : races.write(offset, bytes, self);
  if (!rival) return std::nullopt;
  grid_->raced = true;
  const GridlensTriple index = lanes_[static_cast<std::size_t>(rival->thread)].index;
  return fmt::format("thread ({}, {}) {}", index.x, index.y, rival->wrote ? "writes" : "reads");
}

void Core::touch_out(std::size_t offset, std::size_t bytes, GridlensUse use, const void* code) {
  u8* const written = reinterpret_cast<u8*>(grid_->memory.written.data()) + offset;
  if (use != GridlensUse::kWrite && !warning_ && std::count(written, written + bytes, 1) == 0) {
    warn(fmt::format("reads out[{}], which nothing has written yet", offset / sizeof(Rgba)), code);
  }
  if (use != GridlensUse::kRead) std::fill_n(written, bytes, 1);
}

std::string Core::name_of(const Lane& lane) const {
  return fmt::format("thread ({}, {}) of block ({}, {})", lane.index.x, lane.index.y,
                     place_.block.x, place_.block.y);
}

void Core::warn(const std::string& deed, const void* code) {
  warning_ = Finding{Fault::kCrash, block_, name_of(*lane_) + ' ' + deed, code};
}

void Core::stop(Fault kind, const std::string& deed, const void* code, int line) {
  fault_ = {kind, block_, name_of(*lane_) + ' ' + deed, code, line};
  grid_->failed = true;
  stopped_ = true;
  while (true) pause();
}

}  // namespace gridlens::sim

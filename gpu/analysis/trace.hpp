// What a warp's loads, stores and atomics cost. The simulator finds the addresses.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <vector>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pixels/view.hpp"

namespace gridlens {

constexpr int kSectorBytes = 32;
constexpr int kBanks = 32;
constexpr int kBankBytes = 4;

enum class Direction : u8 { kRead, kWrite, kAtomic };
inline constexpr std::array kDirections{Direction::kRead, Direction::kWrite, Direction::kAtomic};
inline constexpr std::array kSpaceNames{"global", "shared"};
inline constexpr std::array kDirectionNames{"read", "write", "atomic"};

/// A load, store or atomic in a kernel's source.
struct Site {
  int line = 0;
  Direction direction = Direction::kRead;
  Space space = Space::kGlobal;
  int bytes = 0;  ///< For each thread.
  auto operator<=>(const Site&) const = default;
};

/// One execution of a site by one warp.
struct Access {
  static constexpr i64 kAbsent = -1;

  using Units = boost::container::static_vector<i64, kWarpSize>;

  Site site;
  /// By lane: bytes from the start of the array, which lies on a sector's edge, or kAbsent.
  std::array<i64, kWarpSize> addresses{};

  [[nodiscard]] int lanes() const;
  /// The sectors of global memory, or the words of shared memory, that it touches, in order.
  [[nodiscard]] Units units() const;
  /// In shared memory, how many different words it asks of each bank.
  [[nodiscard]] std::array<int, kBanks> words_by_bank() const;
  /// In global memory, the sectors, which an atomic sends again for each lane that meets another.
  /// In shared memory, the most different words in one bank.
  [[nodiscard]] int cost() const;
  /// The most lanes that have the same address.
  [[nodiscard]] int meeting() const;
};

/// All the executions of a site, by a warp or by a launch.
struct SiteTraffic {
  Site site;
  i64 requests = 0;
  i64 cost = 0;     ///< The sum of their costs.
  i64 lanes = 0;    ///< The sum of their lanes.
  i64 meeting = 0;  ///< Of an atomic: the sum of the most lanes that each has at one address.

  /// What its requests would cost if their lanes' bytes lay side by side.
  [[nodiscard]] i64 least_cost() const;
  [[nodiscard]] double mean_cost() const {
    return static_cast<double>(cost) / static_cast<double>(requests);
  }
  [[nodiscard]] double mean_meeting() const {
    return static_cast<double>(meeting) / static_cast<double>(requests);
  }
};

struct Traffic {
  std::vector<SiteTraffic> sites;  ///< In the source's order.
  bool sampled = false;            ///< Whether it is scaled up from some of the warps.
  /// Additions, multiplications, divisions and roots of floats and doubles, if they were counted.
  std::optional<i64> operations;
  i64 array_bytes = 0;  ///< Of the launch's input and its output.
  int repeats = 1;      ///< A kernel with one channel is launched for each colour.

  /// Returns the site's sums so far.
  const SiteTraffic& add(const Access& access);
  void add(const Traffic& other);
  /// From a sample to the whole.
  void scale(double factor);
  /// The site that wastes the most sectors or turns at the banks; null if none wastes many.
  [[nodiscard]] const SiteTraffic* worst() const;
  [[nodiscard]] SiteTraffic total(Space space, Direction direction) const;
  [[nodiscard]] SiteTraffic total(Space space) const;
  /// What all the threads ask for, in one direction or in all.
  [[nodiscard]] i64 bytes(Space space, std::optional<Direction> direction = {}) const;
};

struct WarpTrace {
  /// The example of each site is the execution of that number, from 0, or else its last.
  void add(const Access& access, i64 execution);

  Traffic traffic;
  std::vector<Access> examples;  ///< One execution of each of the traffic's sites.
};

}  // namespace gridlens

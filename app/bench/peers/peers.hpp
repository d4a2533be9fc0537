#pragma once

#include "app/bench/benchmark.hpp"

namespace gridlens {

/// The peers that this executable was linked with. Each adds itself as the program starts.
inline std::vector<Peer>& peers() {
  static std::vector<Peer> linked;
  return linked;
}

struct PeerRegistration {
  explicit PeerRegistration(const Peer& peer) noexcept { peers().push_back(peer); }
};

/// The chains that the peers have a route for: grey, blur and transpose, or a pool of 2 alone.
inline bool peers_can_run(const Settings& s, const Image& source) {
  if (is_float(s.format(source.samples())) || s.samples() || s.principal() || s.bc1) return false;
  const bool others = s.grey || s.blur || s.transpose;
  return !s.drops_channels() && (s.pool ? s.cell == 2 && !others : others);
}

}  // namespace gridlens

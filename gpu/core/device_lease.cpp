#include "gpu/core/device_lease.hpp"

#include <atomic>

namespace gridlens {
namespace {

std::atomic<unsigned> next_ticket = 0;
std::atomic<unsigned> ticket_served = 0;

}  // namespace

DeviceLease::DeviceLease() {
  const unsigned ticket = next_ticket++;
  for (unsigned served = ticket_served; served != ticket; served = ticket_served) {
    ticket_served.wait(served);
  }
}

DeviceLease::~DeviceLease() {
  ++ticket_served;
  ticket_served.notify_all();
}

int DeviceLease::outstanding() {
  const unsigned served = ticket_served;
  return static_cast<int>(next_ticket - served);
}

}  // namespace gridlens

#include "gpu/analysis/trace.hpp"

#include <algorithm>

namespace gridlens {
namespace {

void accumulate(SiteTraffic& sum, const SiteTraffic& part) {
  sum.requests += part.requests;
  sum.cost += part.cost;
  sum.lanes += part.lanes;
}

}  // namespace

int Access::lanes() const {
  return kWarpSize - static_cast<int>(std::ranges::count(addresses, kAbsent));
}

Access::Units Access::units() const {
  Units units;
  for (const i64 address : addresses) {
    if (address == kAbsent) continue;
    units.push_back(address / (site.space == Space::kGlobal ? kSectorBytes : kBankBytes));
  }
  std::ranges::sort(units);
  units.erase(std::ranges::unique(units).begin(), units.end());
  return units;
}

std::array<int, kBanks> Access::words_by_bank() const {
  std::array<int, kBanks> words{};
  for (const i64 word : units()) ++words.at(static_cast<std::size_t>(word % kBanks));
  return words;
}

int Access::cost() const {
  if (site.space == Space::kGlobal) return static_cast<int>(units().size());
  return std::ranges::max(words_by_bank());
}

const SiteTraffic& Traffic::add(const Access& access) {
  auto place = std::ranges::lower_bound(sites, access.site, {}, &SiteTraffic::site);
  if (place == sites.end() || place->site != access.site) {
    place = sites.insert(place, {access.site});
  }
  accumulate(*place, {access.site, 1, access.cost(), access.lanes()});
  return *place;
}

SiteTraffic Traffic::total(Space space, Direction direction) const {
  SiteTraffic sum;
  for (const SiteTraffic& part : sites) {
    if (part.site.space == space && part.site.direction == direction) accumulate(sum, part);
  }
  return sum;
}

SiteTraffic Traffic::total(Space space) const {
  SiteTraffic sum = total(space, Direction::kRead);
  accumulate(sum, total(space, Direction::kWrite));
  return sum;
}

}  // namespace gridlens

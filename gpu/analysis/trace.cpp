#include "gpu/analysis/trace.hpp"

#include <algorithm>
#include <cmath>

namespace gridlens {
namespace {

void accumulate(SiteTraffic& sum, const SiteTraffic& part) {
  sum.requests += part.requests;
  sum.cost += part.cost;
  sum.lanes += part.lanes;
  sum.meeting += part.meeting;
}

const SiteTraffic& add_to(std::vector<SiteTraffic>& sites, const SiteTraffic& part) {
  auto place = std::ranges::lower_bound(sites, part.site, {}, &SiteTraffic::site);
  if (place == sites.end() || place->site != part.site) place = sites.insert(place, {part.site});
  accumulate(*place, part);
  return *place;
}

/// The most lanes at one address: of a sector, or of any.
int meeting_in(const Access& access, std::optional<i64> sector) {
  i64 most = 0;
  for (const i64 address : access.addresses) {
    if (address == Access::kAbsent || (sector && address / kSectorBytes != *sector)) continue;
    most = std::max<i64>(most, std::ranges::count(access.addresses, address));
  }
  return static_cast<int>(most);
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
  if (site.space == Space::kShared) return std::ranges::max(words_by_bank());
  if (site.direction != Direction::kAtomic) return static_cast<int>(units().size());
  int sectors = 0;
  for (const i64 sector : units()) sectors += meeting_in(*this, sector);
  return sectors;
}

int Access::meeting() const { return meeting_in(*this, std::nullopt); }

i64 SiteTraffic::least_cost() const {
  const int unit = site.space == Space::kGlobal ? kSectorBytes : kBanks * kBankBytes;
  return std::max(requests, lanes * site.bytes / unit);
}

const SiteTraffic& Traffic::add(const Access& access) {
  return add_to(sites, {access.site, 1, access.cost(), access.lanes(),
                        access.site.direction == Direction::kAtomic ? access.meeting() : 0});
}

void Traffic::add(const Traffic& other) {
  for (const SiteTraffic& part : other.sites) add_to(sites, part);
  sampled = sampled || other.sampled;
  if (other.operations) operations = operations.value_or(0) + *other.operations;
}

void Traffic::scale(double factor) {
  const auto scaled = [&](i64 count) { return std::llround(static_cast<double>(count) * factor); };
  for (SiteTraffic& site : sites) {
    for (i64* const count : {&site.requests, &site.cost, &site.lanes, &site.meeting}) {
      *count = scaled(*count);
    }
  }
  if (operations) operations = scaled(*operations);
  sampled = true;
}

const SiteTraffic* Traffic::worst() const {
  const auto waste = [](const SiteTraffic& site) {
    if (site.site.direction == Direction::kAtomic) return i64{0};  // The data scatter those.
    return site.cost >= 2 * site.least_cost() ? site.cost - site.least_cost() : 0;
  };
  const auto found = std::ranges::max_element(sites, {}, waste);
  return found != sites.end() && waste(*found) > 0 ? &*found : nullptr;
}

void WarpTrace::add(const Access& access, i64 execution) {
  const SiteTraffic& sums = traffic.add(access);
  const auto example = examples.begin() + (&sums - traffic.sites.data());
  if (sums.requests == 1) {
    examples.insert(example, access);
  } else if (sums.requests <= execution + 1) {
    *example = access;
  }
}

SiteTraffic Traffic::total(Space space, Direction direction) const {
  SiteTraffic sum;
  for (const SiteTraffic& part : sites) {
    if (part.site.space == space && part.site.direction == direction) accumulate(sum, part);
  }
  return sum;
}

SiteTraffic Traffic::total(Space space) const {
  SiteTraffic sum;
  for (const Direction direction : kDirections) accumulate(sum, total(space, direction));
  return sum;
}

i64 Traffic::bytes(Space space, std::optional<Direction> direction) const {
  i64 sum = 0;
  for (const SiteTraffic& part : sites) {
    if (part.site.space == space &&
        part.site.direction == direction.value_or(part.site.direction)) {
      sum += part.lanes * part.site.bytes;
    }
  }
  return sum;
}

}  // namespace gridlens

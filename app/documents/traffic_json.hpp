#pragma once

#include "app/documents/json.hpp"
#include "gpu/analysis/trace.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

inline Json to_json(const Site& site, i64 cost) {
  return {{"line", site.line},
          {"space", name_of(site.space, kSpaceNames)},
          {"kind", name_of(site.direction, kDirectionNames)},
          {site.space == Space::kGlobal ? "sectors" : "bank_ways", cost},
          {"bytes", site.bytes}};
}

/// A launch's sums.
inline Json to_json(const Traffic& traffic) {
  Json lines = Json::array();
  for (const SiteTraffic& site : traffic.sites) {
    Json& line = lines.emplace_back(to_json(site.site, site.cost));
    line.update({{"requests", site.requests}, {"lanes", site.lanes}});
    if (site.site.direction == Direction::kAtomic) line["meeting"] = site.meeting;
  }
  return {{"sampled", traffic.sampled},
          {"operations", traffic.operations ? Json(*traffic.operations) : Json()},
          {"global_bytes", traffic.bytes(Space::kGlobal)},
          {"lines", lines}};
}

}  // namespace gridlens

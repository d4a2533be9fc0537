#include "gpu/filters/list.hpp"

#include "gpu/core/filter.hpp"

namespace gridlens {

std::span<const Filter* const> all_filters() {
#define GRIDLENS_FILTER(name) &filters::name::filter(),
  static const std::array kFilters{
#include "filters.inc"
  };
#undef GRIDLENS_FILTER
  static_assert(std::tuple_size_v<decltype(kFilters)> <= kMaxFilters);
  return kFilters;
}

}  // namespace gridlens

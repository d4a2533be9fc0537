#include "gpu/core/filter.hpp"

#include <algorithm>

namespace gridlens {

Traits Step::traits() const { return filter->traits(*this); }

Geometry Step::geometry(Size input) const { return filter->geometry(*this, input); }

bool Step::active() const { return on && !traits().idle; }

bool Step::teachable() const { return active() && !filter->ladder.empty() && !traits().tuned_only; }

std::size_t Filter::index() const {
  return static_cast<std::size_t>(std::ranges::find(all_filters(), this) - all_filters().begin());
}

const char* Filter::kernel_name(Kernel kernel) const {
  return kernel == Kernel::kTuned ? "tuned" : ladder.at(static_cast<std::size_t>(kernel) - 1).name;
}

std::optional<Kernel> Filter::kernel_named(std::string_view kernel) const {
  for (std::size_t rung = 0; rung <= ladder.size(); ++rung) {
    if (kernel == kernel_name(static_cast<Kernel>(rung))) return static_cast<Kernel>(rung);
  }
  return std::nullopt;
}

}  // namespace gridlens

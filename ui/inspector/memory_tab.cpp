// The sectors and banks that one warp touches, line by line, from the simulator's addresses.
#include <algorithm>

#include "assets/embedded.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/code.hpp"

namespace gridlens::ui {
namespace {

void draw_prediction(const Traffic& traffic) {
  for (const Direction direction : {Direction::kRead, Direction::kWrite}) {
    const SiteTraffic total = traffic.total(Space::kGlobal, direction);
    if (total.requests == 0) continue;
    fact(Text("Global {}s", name_of(direction, kDirectionNames)),
         Text("{} sectors, {:.1f} a request", counted(total.cost, traffic.sampled),
              total.mean_cost()),
         "32-byte sectors that the launch asks for; caches serve some of them. 32 neighbouring "
         "pixels take 4. ≈ marks a count from a sample of the warps.");
  }
  if (const SiteTraffic total = traffic.total(Space::kShared); total.requests > 0) {
    fact(
        "Shared memory",
        Text("{} turns, {:.1f} a request", counted(total.cost, traffic.sampled), total.mean_cost()),
        "A bank serves one word at a time, so a request takes as many turns as its busiest bank "
        "has words.");
  }
  for (const Space space : {Space::kGlobal, Space::kShared}) {
    const SiteTraffic total = traffic.total(space, Direction::kAtomic);
    if (total.requests == 0) continue;
    fact(space == Space::kGlobal ? "Global atomics" : "Shared atomics",
         Text("{}; {:.1f} lanes meet", counted(total.lanes, traffic.sampled), total.mean_meeting()),
         "The atomics of all threads; and the most lanes of a warp that update one address at "
         "once, on average.");
  }
}

void draw_step(State& state, const Traffic& traffic) {
  const auto most =
      static_cast<int>(std::ranges::max(traffic.sites, {}, &SiteTraffic::requests).requests);
  if (most < 2) return;
  int turn = std::min(state.view.trace_step + 1, most);
  label("Loop");
  if (worded_slider("##step", turn, most, Text("request {} of {}", turn, most))) {
    state.view.trace_step = turn - 1;
  }
  mark(state, "step");
  explain("A line in a loop makes many requests. This picks the one that is drawn.");
}

/// A row of lanes, each wired to a box in a row below.
class Wiring {
 public:
  Wiring(int boxes, const char* help)
      : width_(ImGui::GetContentRegionAvail().x),
        box_pitch_(width_ / static_cast<float>(std::max(boxes, kWarpSize))),
        at_(drawing_area(em(2.3F))),
        first_box_(at_.x + ((width_ - (box_pitch_ * static_cast<float>(boxes))) / 2)) {
    explain(help);
  }

  void lane(std::size_t lane, std::optional<i64> box) const {
    const float pitch = width_ / kWarpSize;
    const float left = at_.x + (pitch * static_cast<float>(lane));
    const float bottom = at_.y + em(0.35F);
    draw_->AddRectFilled({left + 1, at_.y}, {left + pitch - 1, bottom},
                         box ? kPlain : with_alpha(kQuiet, 60));
    if (!box) return;
    draw_->AddLine({left + (pitch / 2), bottom}, {box_left(*box) + (box_pitch_ / 2), box_top()},
                   with_alpha(kPlain, 110), em(0.06F));
  }

  /// It is filled from the bottom.
  void box(i64 index, float filled, ImU32 colour) const {
    const ImVec2 last{box_left(index + 1) - 1, at_.y + em(2.3F)};
    const float left = box_left(index) + 1;
    draw_->AddRectFilled({left, box_top()}, last, IM_COL32(68, 72, 82, 255));
    if (filled <= 0) return;
    draw_->AddRectFilled({left, std::floor(std::lerp(last.y, box_top(), filled))}, last, colour);
  }

 private:
  [[nodiscard]] float box_left(i64 index) const {
    return std::round(first_box_ + (box_pitch_ * static_cast<float>(index)));
  }
  [[nodiscard]] float box_top() const { return std::round(at_.y + em(1.35F)); }

  float width_;
  float box_pitch_;
  ImVec2 at_;
  float first_box_;
  ImDrawList* draw_ = ImGui::GetWindowDrawList();
};

void draw_sectors(const Access& access) {
  const Access::Units sectors = access.units();
  const auto box_of = [&](i64 address) {
    return std::ranges::lower_bound(sectors, address / kSectorBytes) - sectors.begin();
  };
  std::array<int, kWarpSize> used{};
  int all_used = 0;
  for (const i64& address : access.addresses) {
    if (address == Access::kAbsent || std::ranges::find(access.addresses, address) != &address) {
      continue;
    }
    used.at(static_cast<std::size_t>(box_of(address))) += access.site.bytes;
    all_used += access.site.bytes;
  }
  const int percent = 100 * all_used / (access.cost() * kSectorBytes);
  paragraph(percent >= 60 ? kGood : kWarning, Text("global {}: {}, {}% of the bytes used",
                                                   name_of(access.site.direction, kDirectionNames),
                                                   number_of(access.cost(), "sector"), percent));
  const Wiring wiring(access.cost(),
                      Text("Above, the 32 lanes. Below, the 32-byte sectors that they touch, each "
                           "filled as far as it is used: numbers {} of the array.",
                           fmt::join(sectors, ", ")));
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
    const i64 address = access.addresses[lane];
    wiring.lane(lane, address == Access::kAbsent ? std::nullopt : std::optional(box_of(address)));
  }
  for (std::size_t i = 0; i < sectors.size(); ++i) {
    wiring.box(static_cast<i64>(i), static_cast<float>(used[i]) / kSectorBytes,
               used[i] == kSectorBytes ? kGood : kWarning);
  }
}

void draw_banks(const Access& access) {
  const int ways = access.cost();
  paragraph(ways == 1 ? kGood : kWarning,
            Text("shared {}: {}", name_of(access.site.direction, kDirectionNames),
                 ways == 1 ? Text("no bank conflict") : Text("{}-way bank conflict", ways)));
  const Wiring wiring(kBanks,
                      "Above, the 32 lanes. Below, the 32 banks: green for one word, and orange "
                      "for several, which must take turns.");
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
    const i64 address = access.addresses[lane];
    wiring.lane(lane, address == Access::kAbsent ? std::nullopt
                                                 : std::optional(address / kBankBytes % kBanks));
  }
  i64 bank = 0;
  for (const int words : access.words_by_bank()) {
    wiring.box(bank++, static_cast<float>(words) / static_cast<float>(ways),
               words > 1 ? kWarning : kGood);
  }
}

void draw_meeting(const Access& access) {
  Access::Units addresses;
  std::ranges::remove_copy(access.addresses, std::back_inserter(addresses), Access::kAbsent);
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  const int most = access.meeting();
  paragraph(most > kWarpSize / 8 ? kWarning : kGood,
            Text("{} atomic: {} address{}; {}", name_of(access.site.space, kSpaceNames),
                 addresses.size(), addresses.size() == 1 ? "" : "es",
                 most > 1 ? Text("{} lanes meet", most) : Text("no two lanes meet")));
  const Wiring wiring(
      static_cast<int>(addresses.size()),
      "Above, the 32 lanes. Below, the addresses that they update: green for one lane, "
      "and orange for several.");
  for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
    const auto found = std::ranges::find(addresses, access.addresses[lane]);
    wiring.lane(lane, found == addresses.end() ? std::nullopt
                                               : std::optional<i64>(found - addresses.begin()));
  }
  for (i64 box = 0; const i64 address : addresses) {
    const auto lanes = std::ranges::count(access.addresses, address);
    wiring.box(box++, static_cast<float>(lanes) / static_cast<float>(most),
               lanes > 1 ? kWarning : kGood);
  }
}

void draw_accesses(const State& state, const Pass& pass, const WarpTrace& trace) {
  const std::string_view source = source_of(state, pass);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em(0.15F))});
  for (const Access& access : trace.examples) {
    ImGui::Dummy({0, em(0.2F)});
    code_line(access.site.line, line_of(source, access.site.line),
              ImGui::GetContentRegionAvail().x);
    if (access.site.direction == Direction::kAtomic) {
      draw_meeting(access);
    } else {
      access.site.space == Space::kGlobal ? draw_sectors(access) : draw_banks(access);
    }
  }
  ImGui::PopStyleVar();
}

}  // namespace

void draw_traffic_by_line(const Traffic& traffic) {
  for (const SiteTraffic& line : traffic.sites) {
    const Site& site = line.site;
    const bool global = site.space == Space::kGlobal;
    ImGui::PushStyleColor(ImGuiCol_Text, &line == traffic.worst() ? kOther : kPlain);
    fact(Text("Line {}, {} {}", site.line, name_of(site.space, kSpaceNames),
              name_of(site.direction, kDirectionNames)),
         Text("{} {}, {:.1f} a request", counted(line.cost, traffic.sampled),
              global ? "sectors" : "turns", line.mean_cost()),
         global ? "32-byte sectors, in the whole launch. A request is one warp's access."
                : "Turns at the banks, in the whole launch. More than one to a request is a bank "
                  "conflict.");
    ImGui::PopStyleColor();
  }
}

void draw_memory_tab(State& state) {
  heading("MEMORY, PREDICTED BY THE SIMULATOR");
  draw_pass_choice(state);
  if (!require_trace(state)) return;
  const std::optional<Traffic>& traffic = state.results.findings.traffic;
  traffic ? draw_prediction(*traffic) : paragraph(kQuiet, "Tracing the launch…");
  if (traffic && state.results.shown.own) draw_traffic_by_line(*traffic);
  draw_step_time(state);
  ImGui::Separator();
  draw_warp_choice(state, true);

  if (!state.results.findings.warp) {
    paragraph(kQuiet, "Tracing the warp…");
    return;
  }
  const auto& [pass, trace] = *state.results.findings.warp;
  if (trace.examples.empty()) {
    paragraph(kQuiet, "This warp is idle: it touches no memory.");
    return;
  }
  draw_step(state, trace.traffic);
  draw_accesses(state, pass, trace);
}

bool draw_memory_diagram(State& state) {
  const Findings& findings = state.results.findings;
  if (!state.studied().teaching() || !findings.warp || findings.warp->trace.examples.empty()) {
    return false;
  }
  heading("ONE WARP'S ACCESSES, BY THE SIMULATOR");
  paragraph(kQuiet, "Above, the 32 lanes. Below, the sectors, banks or addresses that they touch.");
  draw_accesses(state, findings.warp->pass, findings.warp->trace);
  return true;
}

}  // namespace gridlens::ui

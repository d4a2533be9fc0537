#include <algorithm>
#include <cfloat>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Text with_spread(const History& history) {
  const auto [median, spread] = history.summary();
  if (history.count() == 0) return Text("–");
  if (history.count() < 2) return Text("{} ms", figure(median));
  return Text("{} ± {} ms", figure(median), figure(spread / 2));
}

double rate(const State& state) {
  return 1000 * state.results.plan.gigabytes() / state.results.timings.total.summary().median;
}

double copy_multiple(const State& state) {
  return state.results.timings.total.summary().median / state.results.timings.copy_ms;
}

/// What the figures mean when they are not the memory's speed; null if they are.
const char* caveat(const State& state) {
  constexpr float kLaunchCostMs = 0.012F;
  if (state.results.device.gpu && state.results.timings.copy_ms < kLaunchCostMs &&
      state.results.timings.total.summary().median < 4 * kLaunchCostMs) {
    return "The picture is so small that this mostly measures launch cost. The 8K sample shows the "
           "memory's speed.";
  }
  if (2 * padded_bytes(state.results.source, bytes_per_pixel(state.results.plan.source_format())) <=
      state.results.device.cache_bytes) {
    return "The picture fits in the cache, so this measures the cache. The 8K sample shows the "
           "memory's speed.";
  }
  return nullptr;
}

}  // namespace

void draw_plot(const History& history) {
  float most = FLT_MIN;
  for (int i = 0; i < history.count(); ++i) most = std::max(most, history.at(i));
  const ImVec2 size{ImGui::GetContentRegionAvail().x, em(3.6F)};
  const ImVec2 first = ImGui::GetCursorScreenPos();
  const ImVec2 last{first.x + size.x, first.y + size.y};
  ImGui::Dummy(size);
  explain(
      "The total time of each of the latest 120 runs, from zero up; the newest is at the right.");

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(first, last, kCanvas, em(0.25F));
  const float step = size.x / History::kLength;
  for (int i = 0; i < history.count(); ++i) {
    const float left = last.x - (static_cast<float>(history.count() - i) * step);
    const float height = std::max((size.y - em(1.3F)) * history.at(i) / most, 1.F);
    draw.AddRectFilled({left, last.y - height}, {left + step, last.y}, with_alpha(kAccent, 200));
  }
  draw.AddText({first.x + em(0.3F), first.y + em(0.1F)}, kQuiet,
               Text("latest runs, 0 to {} ms", figure(most)));
}

Text timing_device(const State& state) {
  const Device& device = state.results.device;
  return device.gpu ? Text("{}", device.name) : Text("the {} ({})", device.kind(), device.name);
}

Text timing_headline(const State& state) {
  if (state.results.timings.total.count() == 0) return Text("{} …", state.results.device.kind());
  const Device& device = state.results.device;
  const Text time("{} {} ms", device.kind(), figure(state.results.timings.total.summary().median));
  // The simulator's time is that of its checks.
  return device.backend == "sim" ? time
                                 : Text("{} · {}× a copy", time, figure(copy_multiple(state)));
}

void draw_timing(const State& state) {
  const Timings& timings = state.results.timings;
  const char* const on_host =
      state.results.device.teaches() ? "TIMING, OF THE SIMULATOR" : "TIMING, ON THE CPU";
  heading(state.results.device.gpu ? "TIMING, BY CUDA EVENTS" : on_host);
  const Text spread(
      "The median of the latest {} with these settings, ± half the interquartile range.",
      timings.total.count() == 1 ? Text("run") : Text("{} runs", timings.total.count()));
  const auto passes = state.results.plan.passes();
  for (std::size_t i = 0; i < passes.size(); ++i) {
    fact(passes[i].name(), with_spread(timings.of_pass(i)), spread);
  }
  if (passes.size() > 1) fact("all passes", with_spread(timings.total), spread);
  draw_plot(timings.plot);
  fact("Throughput", Text("{} GB/s", figure(rate(state))),
       "The source read once and the result written once, over the time of all passes.");
  fact("A copy", timings.copy_ms > 0 ? Text("{} ms", figure(timings.copy_ms)) : Text("–"),
       "Of the source, on the same device, timed when the picture was opened.");
  fact("Against a copy", Text("{}×", figure(copy_multiple(state))),
       "The time of all passes as a multiple of a plain copy of the source on the same device, "
       "which is about the least that a filter can take.");
  fact(
      "Display", with_spread(timings.display),
      "Getting the result into the OpenGL texture, apart from the filters: mapping and unmapping, "
      "and any copy. Through the host, it is the download and the smaller copies for zooming out.");
  fact("Frame", with_spread(timings.frame),
       "All that the window's thread does for a frame, without the wait for the monitor.");
  if (const char* const text = caveat(state)) paragraph(kQuiet, text);
  if (state.results.plan.sliced() && state.view.every_frame) {
    paragraph(kQuiet, "This kernel takes so long that it runs only when something changes.");
  }
}

}  // namespace gridlens::ui

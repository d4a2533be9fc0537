// A launch's operations per byte, under the roof that the GPU's peaks make.
#include <algorithm>
#include <cmath>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

/// Both axes are logarithmic.
class RooflinePlot {
 public:
  explicit RooflinePlot(const Roof& roof)
      : top_(std::pow(10, std::ceil(std::log10(roof.operations_per_second * 1.2)))),
        size_{ImGui::GetContentRegionAvail().x - em(3.4F), em(12)},
        at_(drawing_area(size_.y + em(3.9F))) {
    draw_->AddText(at_, kQuiet, "TFLOP/s");
    at_ = {at_.x + em(2.5F), at_.y + em(1.5F)};
    draw_->AddRectFilled(at_, {at_.x + size_.x, at_.y + size_.y}, kCanvas);
    for (int decade = 0; decade <= kDecades; ++decade) {
      const double intensity = kLeastIntensity * std::pow(10, decade);
      const double rate = top_ / std::pow(10, decade);
      const ImVec2 point = place(intensity, rate);
      draw_->AddLine({point.x, at_.y}, {point.x, at_.y + size_.y}, with_alpha(kQuiet, 50));
      draw_->AddLine({at_.x, point.y}, {at_.x + size_.x, point.y}, with_alpha(kQuiet, 50));
      centred_text({point.x, at_.y + size_.y + em(0.7F)}, kQuiet, Text("{:g}", intensity));
      centred_text({at_.x - em(1.3F), point.y}, kQuiet, Text("{:g}", rate / 1e12));
    }
    centred_text({at_.x + (size_.x / 2), at_.y + size_.y + em(1.8F)}, kQuiet,
                 "operations per byte");
    const double first =
        std::max(kLeastIntensity, top_ / std::pow(10, kDecades) / roof.bytes_per_second);
    const ImVec2 ridge = place(roof.ridge(), roof.operations_per_second);
    draw_->AddLine(place(first, roof.at(first)), ridge, kPlain, em(0.15F));
    draw_->AddLine(ridge, {at_.x + size_.x, ridge.y}, kPlain, em(0.15F));
  }

  /// A line from the foot up to the roof, with a dot at the rate if that is known.
  void mark(const Roof& roof, double intensity, std::optional<double> rate, ImU32 colour) const {
    const ImVec2 limit = place(intensity, std::max(roof.at(intensity), rate.value_or(0)));
    draw_->AddLine({limit.x, at_.y + size_.y}, limit, with_alpha(colour, 170), em(0.1F));
    if (rate) draw_->AddCircleFilled(place(intensity, *rate), em(0.35F), colour);
  }

 private:
  static constexpr int kDecades = 3;
  static constexpr double kLeastIntensity = 0.1;

  /// What lies outside is put on the edge.
  [[nodiscard]] ImVec2 place(double intensity, double rate) const {
    const auto along = [](double ratio) {
      return static_cast<float>(std::clamp(std::log10(ratio) / kDecades, 0., 1.));
    };
    return {at_.x + (size_.x * along(intensity / kLeastIntensity)),
            at_.y + (size_.y * along(top_ / rate))};
  }

  double top_;
  ImVec2 size_, at_;
  ImDrawList* draw_ = ImGui::GetWindowDrawList();
};

Text megabytes(i64 bytes) { return Text("{} MB", small_figure(static_cast<double>(bytes) / 1e6)); }

void draw_counts(const Traffic& traffic, const Intensity& work) {
  fact("Operations", counted(work.operations, traffic.sampled),
       "Additions, multiplications, divisions and roots of floats and doubles, counted by the "
       "simulator. A multiply-add is two.");
  const auto rows = [&](const char* name, i64 bytes, double intensity, const char* help) {
    fact(name, megabytes(bytes), help);
    if (work.operations > 0) fact("    operations per byte", figure(intensity), help);
  };
  rows("Bytes asked for", work.asked_bytes, work.as_asked(),
       "All that the threads read from global memory and write to it, as the textbook counts.");
  rows("Bytes with perfect caches", work.least_bytes, work.at_best(),
       "The input and the output once each: what reaches the GPU's memory if the caches serve all "
       "else.");
}

void draw_roofline(const State& state, const Traffic& traffic) {
  const bool gpu = state.results.device.gpu.has_value();
  const Roof roof = gpu ? state.results.findings.gpu_roof.value_or(kH100Roof) : kH100Roof;
  const Intensity work(traffic);
  const std::optional<float> ms = pass_ms(state);
  draw_counts(traffic, work);
  fact(gpu ? "This GPU's peaks" : "An H100's peaks",
       Text("{} TFLOP/s, {} GB/s", figure(roof.operations_per_second / 1e12),
            figure(roof.bytes_per_second / 1e9)),
       "Worked out from its clocks, its SMs and its memory's width, for 32-bit floats. No kernel "
       "quite reaches them.");
  draw_step_time(state);
  if (work.operations == 0) {
    const double least_ms = 1e3 * static_cast<double>(work.least_bytes) / roof.bytes_per_second;
    paragraph(kHighlight, Text("It has no floating-point arithmetic, so only the memory's peak "
                               "bears on it: its bytes take at least {} ms.",
                               small_figure(least_ms)));
    return;
  }
  const std::optional<double> rate =
      ms ? std::optional(1e3 * static_cast<double>(work.operations) / *ms) : std::nullopt;
  if (rate) {
    fact("Reached", Text("{} TFLOP/s", figure(*rate / 1e12)),
         "The operations over the time: the dots.");
  }
  ImGui::Separator();
  const RooflinePlot plot(roof);
  plot.mark(roof, work.at_best(), rate, kAccent);
  plot.mark(roof, work.as_asked(), rate, kWarning);
  legend(kPlain, "the roof", false);
  legend(kWarning, "as asked for");
  legend(kAccent, "with perfect caches");
  const double share = 100 * roof.at(work.as_asked()) / roof.operations_per_second;
  paragraph(kHighlight, work.as_asked() < roof.ridge()
                            ? Text("Without caches, memory could feed {:.2g}% of the peak. The "
                                   "whole peak needs {} operations per byte.",
                                   share, figure(roof.ridge()))
                            : Text("Memory can feed the peak, which needs {} operations per byte.",
                                   figure(roof.ridge())));
}

}  // namespace

void draw_roofline_tab(State& state) {
  heading("ROOFLINE");
  draw_pass_choice(state);
  if (!require_trace(state) || draw_roofline_diagram(state)) return;
  paragraph(kQuiet, state.results.findings.traffic
                        ? "Counting your kernel's operations needs objdump, from binutils."
                        : "Tracing the launch…");
}

bool draw_roofline_diagram(State& state) {
  const std::optional<Traffic>& traffic = state.results.findings.traffic;
  if (!state.studied().teaching() || !traffic || !traffic->operations) return false;
  draw_roofline(state, *traffic);
  return true;
}

}  // namespace gridlens::ui

// OpenCV's fastest route to the same RGBA result, on the same buffers and as many threads.
#include <opencv2/imgproc.hpp>

#include <fmt/format.h>
#include "app/bench/peers/peers.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/parameters.hpp"

namespace gridlens {
namespace {

cv::Mat wrap(const Image& image) {
  const View<const Rgba> view = image.view();
  return {view.height, view.width, CV_8UC4, const_cast<Rgba*>(view.data),
          padded_bytes({view.width, 1})};
}

class Route {
 public:
  explicit Route(const PeerChain& chain) : chain_(chain) {}

  void operator()(const Image& source, Image& result) {
    cv::Mat now = wrap(source);
    cv::Mat out = wrap(result);
    if (chain_.pool) {  // Whole cells only, which is OpenCV's fast case.
      const cv::Rect cells(0, 0, now.cols / 2, now.rows / 2);
      cv::resize(now({0, 0, cells.width * 2, cells.height * 2}), out(cells), cells.size(), 0, 0,
                 cv::INTER_AREA);
      return;
    }
    if (chain_.grey) {
      cv::cvtColor(now, grey_, cv::COLOR_RGBA2GRAY);
      now = grey_;
    }
    if (chain_.blur) {
      cv::Mat& next = chain_.grey || chain_.transpose ? blurred_ : out;
      const int side = (2 * chain_.radius) + 1;
      cv::blur(now, next, {side, side}, {-1, -1}, cv::BORDER_REPLICATE);
      now = next;
    }
    if (chain_.transpose) cv::transpose(now, chain_.grey ? turned_ : out);
    if (chain_.grey) cv::cvtColor(chain_.transpose ? turned_ : now, out, cv::COLOR_GRAY2RGBA);
  }

 private:
  PeerChain chain_;
  cv::Mat grey_, blurred_, turned_;
};

PeerRun blur_floats(const Image& source, int radius) {
  const auto blur = [side = (2 * radius) + 1](const Image& in, Image& out) {
    const auto floats = [](const Image& image) {
      return cv::Mat(image.height(), image.width(), CV_32FC4,
                     const_cast<Colour*>(image.floats().data),
                     padded_bytes({image.width(), 1}, sizeof(Colour)));
    };
    out.deepen(in.samples());
    cv::blur(floats(in), floats(out), {side, side}, {-1, -1}, cv::BORDER_REPLICATE);
  };
  PeerRun peer{measure_cpu_work(source, source.size(), blur), Image(source.size())};
  blur(source, peer.result);
  round_to_bytes(peer.result);
  return peer;
}

using Call = std::function<void(const cv::Mat& in, cv::Mat out)>;

/// Empty unless the settings are one filter that OpenCV has.
Call call_for(const Settings& settings, const Image& source) {
  using namespace filters;
  const auto smooth = [](const cv::Mat& in, cv::Mat& out, double sigma) {
    cv::GaussianBlur(in, out, {gaussian_side(sigma), gaussian_side(sigma)}, sigma, sigma,
                     cv::BORDER_REPLICATE);
  };
  if (const auto* const step = lone_step<gaussian::Values>(settings, source)) {
    return [=](const cv::Mat& in, cv::Mat out) { smooth(in, out, step->sigma); };
  }
  if (const auto* const step = lone_step<sharpen::Values>(settings, source)) {
    return [=](const cv::Mat& in, cv::Mat out) {
      smooth(in, out, step->sigma);
      cv::addWeighted(in, 1 + step->amount, out, -step->amount, 0, out);
    };
  }
  if (const auto* const step = lone_step<median::Values>(settings, source)) {
    return [=](const cv::Mat& in, cv::Mat out) { cv::medianBlur(in, out, (2 * step->radius) + 1); };
  }
  if (const auto* const step = lone_step<convolve::Values>(settings, source)) {
    const cv::Mat weights =
        cv::Mat(packed_weights(*step->matrix), true).reshape(1, step->matrix->size.height);
    return [=](const cv::Mat& in, cv::Mat out) {
      cv::filter2D(in, out, -1, weights, {-1, -1}, 0, cv::BORDER_REPLICATE);
    };
  }
  return {};
}

std::optional<PeerRun> run(Backend& /*backend*/, const Image& source, const Settings& settings) {
  cv::setNumThreads(cpu_threads());
  if (const Call call = call_for(settings, source)) {
    const auto work = [&](const Image& in, Image& out) { call(wrap(in), wrap(out)); };
    PeerRun peer{measure_cpu_work(source, source.size(), work), Image(source.size())};
    work(source, peer.result);
    return peer;
  }
  if (const auto* const blur = settings.steps.find<filters::blur::Values>();
      blur != nullptr && source.deep() &&
      to_flags(settings) == fmt::format("--blur {} --precision f32", blur->radius)) {
    return blur_floats(source, blur->radius);
  }
  const std::optional<PeerChain> chain = byte_chain(settings, source);
  if (!chain || chain->weights != PeerChain().weights) return std::nullopt;
  Route route(*chain);
  PeerRun peer{{}, Image(settings.result_size(source.size()))};
  route(source, peer.result);
  peer.milliseconds = measure_cpu_work(source, peer.result.size(), std::ref(route));
  return peer;
}

const PeerRegistration kOpenCv({"OpenCV", "cpu", run});

}  // namespace
}  // namespace gridlens

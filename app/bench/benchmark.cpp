#include "app/bench/benchmark.hpp"

#include <fmt/core.h>
#include "app/backends.hpp"

#include <cstdlib>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/filters/bc1/bc1.hpp"
#include "gpu/filters/resize/resize.hpp"

namespace gridlens {
namespace {

/// Of two pictures that differ only in how they were rounded.
constexpr double kLeastPsnr = 40;

Summary summary_of(std::vector<float> times) { return summarise(times); }

std::shared_ptr<const Image> corner_of(const Image& source) {
  Image corner({std::min(source.width(), 450), std::min(source.height(), 270)});
  corner.deepen(source.samples());
  for (int y = 0; y < corner.height(); ++y) {
    std::copy_n(source.row(y).begin(), corner.width(), corner.row(y).begin());
    if (source.deep()) std::copy_n(source.floats().row(y), corner.width(), corner.floats().row(y));
  }
  return std::make_shared<const Image>(std::move(corner));
}

/// In codes, over the colours of two pictures of one size.
double mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      const Colour d = unpacked(a(x, y)) - unpacked(b(x, y));
      sum += std::abs(d[0]) + std::abs(d[1]) + std::abs(d[2]);
    }
  }
  return sum / 3 / static_cast<double>(a.size().area());
}

/// Whether every colour is within two codes.
bool nearly_same_colours(const Image& a, const Image& b) {
  const auto near = [](Rgba p, Rgba q) {
    return std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)}) <= 2;
  };
  if (a.size() != b.size()) return false;
  for (int y = 0; y < a.height(); ++y) {
    if (!std::ranges::equal(a.row(y), b.row(y), near)) return false;
  }
  return true;
}

}  // namespace

bool times_floats(const Settings& settings) {
  return is_float(settings.format(Samples::kBytes)) && !settings.linear;
}

bool is_exact(const Settings& settings, Samples source) {
  const auto inexact = [](const Step& step) { return step.traits().accuracy != Accuracy::kExact; };
  return !is_float(settings.format(source)) && settings.steps.find_if(inexact) == nullptr;
}

Benchmark::Benchmark(Backend& backend, std::shared_ptr<const Image> source,
                     std::span<const Peer> peers)
    : backend_(&backend),
      source_(std::move(source)),
      corner_(corner_of(*source_)),
      info_(describe(*source_)),
      peers_(peers),
      cpu_(make_cpu_backend()) {
  cpu_->load(source_);
  backend_->load(source_);
}

/// The reference is slow, so it has only a corner of the picture. A faint
/// pixel's colour may be far off.
bool Benchmark::matches_reference(const Settings& settings) {
  if (settings.steps.size_problem(corner_->size()) ||
      settings.steps.largest_area(corner_->size()) > kMostMeasuredPixels) {
    return true;
  }
  backend_->load(corner_);
  const Image result = backend_->filter(settings).clone();
  backend_->load(source_);
  if (is_exact(settings, info_.samples)) return result == exact_result(*corner_, settings);
  if (!is_float(settings.format(info_.samples))) {
    return mean_difference(result, exact_result(*corner_, settings)) <= 1;
  }
  const Errors errors = measure_errors(*corner_, settings, result, ErrorUnit::kCodes);

  const bool strict = info_.opaque && settings.precision != Precision::kF16;
  return strict ? errors.largest <= (uses_texture_unit(settings) ? 6 : 1.3) : errors.mean <= 2.5;
}

/// On the whole picture.
bool Benchmark::matches_cpu(const Settings& settings) {
  if (!backend_->device().teaches() || uses_texture_unit(settings)) return true;
  const Image& result = backend_->filter(settings);
  if (is_exact(settings, info_.samples)) return result == cpu_->filter(settings);
  if (!info_.opaque) return true;
  // A later step may magnify the code by which an earlier one differs.
  const bool lone = settings.steps.last() == settings.steps.find_if([](const Step& step) {
    return step.traits().accuracy == Accuracy::kNear;
  });
  return lone ? nearly_same_colours(result, cpu_->filter(settings))
              : psnr(result, cpu_->filter(settings)) >= kLeastPsnr;
}

double Benchmark::verify(Settings settings) {
  const Settings whole = settings;
  // What a codec loses is no error, so the steps before it are checked, and then the codec alone.
  const Step* const codec = whole.steps.find_if(
      [](const Step& step) { return step.filter->kind == Filter::Kind::kCodec; });
  if (codec != nullptr) settings.steps = whole.steps.before(*codec);
  bool right = matches_reference(settings) && matches_cpu(settings);
  double decibels = 0;
  if (right && codec != nullptr && whole.steps.end_in_codec() &&
      whole.steps.after(*codec).empty()) {
    const auto before = std::make_shared<const Image>(backend_->filter(settings).clone());
    const Image& result = backend_->filter(whole);
    const std::unique_ptr<Backend> cpu = make_cpu_backend();
    cpu->load(before);
    right = result == cpu->filter(Settings::of(filters::bc1::Values{}));
    decibels = psnr(*before, result);
  }
  if (!right) {
    throw Error(fmt::format("the result of '{}' is wrong, so it was not timed", to_flags(whole)));
  }
  return decibels;
}

void Benchmark::add_peers(Measurement& measurement) {
  // The peers repeat the edge pixel, and know nothing of weighting by alpha.
  Settings theirs = measurement.settings;
  Assignment{&parameter("border"), "clamp"}.apply(theirs);
  const bool lossy = theirs.steps.end_in_codec();
  const bool whole_cells = theirs.result_size(info_.size).area() == info_.size.area() ||
                           (info_.size.width % 2 == 0 && info_.size.height % 2 == 0);
  for (const Peer& peer : peers_) {
    if (peer.backend != backend_->device().backend) continue;
    const std::optional<PeerRun> run = peer.run(*backend_, *source_, measurement.settings);
    if (!run) continue;
    if (info_.opaque && !lossy && whole_cells &&
        psnr(run->result, cpu_->filter(theirs)) < kLeastPsnr) {
      throw Error(fmt::format("{} gives another picture for '{}'", peer.name, to_flags(theirs)));
    }
    measurement.peers.push_back(
        {peer.name, summary_of(run->milliseconds), lossy ? psnr(*source_, run->result) : 0});
  }
}

Measurement Benchmark::measure(const Settings& settings) {
  Measurement measurement;
  measurement.psnr = verify(settings);
  const Plan plan = backend_->plan(settings).unrounded();
  const Format format = plan.source_format();
  if (!copy_ms_.contains(format)) {
    copy_ms_[format] = summary_of(backend_->measure_copy(format)).median;
  }
  std::vector<float> times = backend_->measure(plan);
  const std::size_t bytes = padded_bytes(info_.size, bytes_per_pixel(format));
  const std::size_t cache = backend_->device().cache_bytes;
  measurement.settings = settings;
  measurement.image = info_;
  measurement.format = format;
  measurement.gigabytes = plan.gigabytes();
  measurement.time = summarise(times);
  measurement.samples = times.size();
  measurement.copy_ms = copy_ms_[format];
  measurement.cold = rotation_length(bytes, cache) * bytes > 2 * cache;
  measurement.memory_multiple =
      static_cast<double>(backend_->memory_bytes()) / static_cast<double>(bytes);
  add_peers(measurement);
  return measurement;
}

}  // namespace gridlens

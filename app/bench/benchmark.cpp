#include "app/bench/benchmark.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/filters/bc1/bc1.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/resize/resize.hpp"

namespace gridlens {
namespace {

Summary summary_of(std::vector<float> times) { return summarise(times); }

/// Whether every back end gives the reference's very bytes.
bool is_exact(const Settings& settings, Samples source) {
  const auto inexact = [](const Step& step) { return step.traits().accuracy != Accuracy::kExact; };
  return !is_float(settings.format(source)) && settings.steps.find_if(inexact) == nullptr;
}

Settings blur(int radius, bool grey_and_transpose = false) {
  return from_flags(
      fmt::format("--blur {} {}", radius, grey_and_transpose ? "--grey bt601 --transpose" : ""));
}

/// The filters' own rows: the exact ones, or else the others. Those in floats come last.
std::vector<Settings> described_chains(bool exact) {
  std::vector<Settings> chains;
  std::vector<Settings> in_floats;
  for (const Filter* const filter : all_filters()) {
    for (const char* const flags : filter->benchmarks) {
      const Settings chain = from_flags(flags);
      if (is_exact(chain, Samples::kBytes) != exact) continue;
      (times_floats(chain) ? in_floats : chains).push_back(chain);
    }
  }
  chains.insert(chains.end(), in_floats.begin(), in_floats.end());
  return chains;
}

std::vector<Settings> mode_chains() {
  std::vector<Settings> chains;
  for (const Settings& base : {blur(5), blur(64), blur(5, true)}) {
    for (const char* const border : kBorderNames) {
      Assignment{&parameter("border"), border}.apply(chains.emplace_back(base));
    }
    for (std::size_t rounding = 1; rounding < kRoundingNames.size(); ++rounding) {
      chains.emplace_back(base).rounding = static_cast<Rounding>(rounding);
    }
  }
  return chains;
}

/// Whether every colour is within two code values: libraries round in their own ways.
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

std::vector<Settings> chains_of(Table table) {
  if (table == Table::kStandard || table == Table::kNumbers) {
    return described_chains(table == Table::kStandard);
  }
  if (table == Table::kModes) return mode_chains();
  std::vector<Settings> chains;
  for (const bool grey_and_transpose : {false, true}) {
    for (int radius = 0; radius <= filters::blur::kMaxRadius; ++radius) {
      chains.push_back(blur(radius, grey_and_transpose));
    }
  }
  return chains;
}

Benchmark::Benchmark(Backend& backend, std::shared_ptr<const Image> source,
                     std::span<const Peer> peers)
    : backend_(&backend),
      source_(std::move(source)),
      info_(describe(*source_)),
      peers_(peers),
      cpu_(make_cpu_backend()) {
  cpu_->load(source_);
  backend_->load(source_);
}

/// The reference is slow, so a large picture's result is held against the CPU's instead.
bool Benchmark::is_same(const Settings& settings) {
  const bool on_cpu = !backend_->device().teaches();
  const Image& result = backend_->filter(settings);
  if (info_.size.area() <= (on_cpu ? 13'000'000 : 1'100'000)) {
    return result == exact_result(*source_, settings);
  }
  return on_cpu || result == cpu_->filter(settings);
}

/// Of the bytes. At 8 bits each step may add a code, and a faint pixel's colour far more.
bool Benchmark::is_near(const Settings& settings) {
  const Image& result = backend_->filter(settings);
  const bool floats = is_float(settings.format(info_.samples));
  const bool modelled = settings.steps.find_if([](const Step& step) {
    return step.values.holds<filters::resize::Values>() &&
           step.as<filters::resize::Values>().sampler == filters::resize::Sampler::kHardware;
  }) != nullptr;
  if (backend_->device().gpu && info_.opaque && !modelled &&
      !nearly_same_colours(result, cpu_->filter(settings))) {
    return false;
  }
  if (settings.steps.largest_area(info_.size) > kMostMeasuredPixels) {
    return true;
  }
  const Errors errors = measure_errors(*source_, settings, result, ErrorUnit::kCodes);
  const bool strict = info_.opaque && settings.precision != Precision::kF16;
  return strict ? errors.largest <= (floats && !modelled ? 1.01 : 6) : errors.mean <= 2.5;
}

double Benchmark::verify(Settings settings) {
  const Settings whole = settings;
  // What a codec loses is no error, so the steps before it are checked, and then the codec alone.
  const Step* const codec = whole.steps.find_if(
      [](const Step& step) { return step.filter->kind == Filter::Kind::kCodec; });
  if (codec != nullptr) settings.steps = whole.steps.before(*codec);
  bool right = is_exact(settings, info_.samples) ? is_same(settings) : is_near(settings);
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
        !nearly_same_colours(run->result, cpu_->filter(theirs))) {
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

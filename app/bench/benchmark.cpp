#include "app/bench/benchmark.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

Summary summary_of(std::vector<float> times) { return summarise(times); }

Settings blur(int radius, bool grey_and_transpose = false) {
  Settings settings;
  settings.blur = true;
  settings.radius = radius;
  settings.grey = settings.transpose = grey_and_transpose;
  return settings;
}

std::vector<Settings> standard_chains() {
  std::vector<Settings> chains(4);
  chains[0].grey = chains[2].grey = true;
  chains[1].transpose = chains[2].transpose = true;
  chains[3].pool = true;
  for (const int radius : {1, 2, 5, 16, 64, 255}) chains.push_back(blur(radius));
  for (const int radius : {1, 5, 16, 64}) chains.push_back(blur(radius, true));
  return chains;
}

std::vector<Settings> number_chains() {
  const GreyWeights principal = kGreyPresets.back().weights;
  std::vector<Settings> chains{
      {.grey = true, .weights = principal}, {.bc1 = true}, {.resize = true}};
  for (const Sampler sampler : {Sampler::kNearest, Sampler::kLinear, Sampler::kHardware}) {
    chains.push_back({.shift = {10.3, 20.7}, .sampler = sampler});
  }
  chains.emplace_back(blur(5)).linear = true;
  for (Settings chain : {Settings{.grey = true}, chains.front(), Settings{.transpose = true},
                         Settings{.pool = true}, blur(1), blur(5), blur(16), blur(64), blur(255)}) {
    chain.precision = Precision::kF32;
    chains.push_back(chain);
  }
  chains.emplace_back(blur(5)).precision = Precision::kF16;
  return chains;
}

std::vector<Settings> mode_chains() {
  std::vector<Settings> chains;
  for (const Settings& base : {blur(5), blur(64), blur(5, true)}) {
    for (std::size_t border = 0; border < kBorderNames.size(); ++border) {
      chains.emplace_back(base).border = static_cast<Border>(border);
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
  if (table == Table::kNumbers) return number_chains();
  if (table == Table::kStandard) return standard_chains();
  if (table == Table::kModes) return mode_chains();
  std::vector<Settings> chains;
  for (const bool grey_and_transpose : {false, true}) {
    for (int radius = 0; radius <= kMaxRadius; ++radius) {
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

bool Benchmark::is_exact(const Settings& settings) {
  constexpr i64 kReferenceReads = 1'100'000;
  const Image& result = backend_->filter(settings);
  return Reference(*source_, settings).agrees_with(result, kReferenceReads) &&
         (!backend_->device().teaches() || result == cpu_->filter(settings));
}

/// Of the bytes. At 8 bits each stage may add a code, and a faint pixel's colour far more.
bool Benchmark::is_near(const Settings& settings) {
  const Image& result = backend_->filter(settings);
  const bool floats = is_float(settings.format(info_.samples));
  const bool modelled = settings.samples() && settings.sampler == Sampler::kHardware;
  if (backend_->device().gpu && info_.opaque && !modelled &&
      !nearly_same_colours(result, cpu_->filter(settings))) {
    return false;
  }
  if (std::max(info_.size.area(), settings.sampled_size(info_.size).area()) > kMostMeasuredPixels) {
    return true;
  }
  const Errors errors = measure_errors(*source_, settings, result, ErrorUnit::kCodes);
  const bool strict = info_.opaque && settings.precision != Precision::kF16;
  return strict ? errors.largest <= (floats && !modelled ? 1.01 : 6) : errors.mean <= 2.5;
}

double Benchmark::verify(Settings settings) {
  const Settings whole = settings;
  settings.bc1 = false;
  const bool exact =
      !is_float(settings.format(info_.samples)) && !settings.samples() && !settings.principal();
  bool right = exact ? is_exact(settings) : is_near(settings);
  double decibels = 0;
  if (right && whole.bc1) {
    const auto before = std::make_shared<const Image>(backend_->filter(settings).clone());
    const Image& result = backend_->filter(whole);
    const std::unique_ptr<Backend> cpu = make_cpu_backend();
    cpu->load(before);
    right = result == cpu->filter({.bc1 = true});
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
  theirs.border = Border::kClamp;
  for (const Peer& peer : peers_) {
    if (peer.backend != backend_->device().backend) continue;
    const std::optional<PeerRun> run = peer.run(*backend_, *source_, measurement.settings);
    if (!run) continue;
    const bool comparable =
        info_.opaque && !theirs.bc1 &&
        (!theirs.pool || (info_.size.width % 2 == 0 && info_.size.height % 2 == 0));
    if (comparable && !nearly_same_colours(run->result, cpu_->filter(theirs))) {
      throw Error(fmt::format("{} gives another picture for '{}'", peer.name, to_flags(theirs)));
    }
    measurement.peers.push_back(
        {peer.name, summary_of(run->milliseconds), theirs.bc1 ? psnr(*source_, run->result) : 0});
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

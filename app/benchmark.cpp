#include "app/benchmark.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "gpu/core/error.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/cpu/cpu.hpp"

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

std::vector<Settings> chains_of(Table table) {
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
  copy_ms_ = summary_of(backend_->measure(std::nullopt)).median;
}

void Benchmark::verify(const Settings& settings) {
  constexpr i64 kReferenceReads = 1'100'000;
  const Image& result = backend_->filter(settings);
  const bool right = Reference(*source_, settings).agrees_with(result, kReferenceReads) &&
                     (!backend_->device().teaches() || result == cpu_->filter(settings));
  if (!right) {
    throw Error(
        fmt::format("the result of '{}' is wrong, so it was not timed", to_flags(settings)));
  }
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
        info_.opaque && (!theirs.pool || (info_.size.width % 2 == 0 && info_.size.height % 2 == 0));
    if (comparable && !nearly_same_colours(run->result, cpu_->filter(theirs))) {
      throw Error(fmt::format("{} gives another picture for '{}'", peer.name, to_flags(theirs)));
    }
    measurement.peers.push_back({peer.name, summary_of(run->milliseconds)});
  }
}

Measurement Benchmark::measure(const Settings& settings) {
  verify(settings);
  std::vector<float> times = backend_->measure(backend_->plan(settings));
  const std::size_t bytes = padded_bytes(info_.size);
  const std::size_t cache = backend_->device().cache_bytes;
  Measurement measurement;
  measurement.settings = settings;
  measurement.image = info_;
  measurement.time = summarise(times);
  measurement.samples = times.size();
  measurement.copy_ms = copy_ms_;
  measurement.cold = rotation_length(info_.size, cache) * bytes > 2 * cache;
  measurement.memory_multiple =
      static_cast<double>(backend_->memory_bytes()) / static_cast<double>(bytes);
  add_peers(measurement);
  return measurement;
}

}  // namespace gridlens

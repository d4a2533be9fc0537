#include <fmt/core.h>

#include <cstdio>

#include "app/commands/commands.hpp"
#include "app/documents/json.hpp"
#include "app/io/files.hpp"
#include "app/io/pictures.hpp"
#include "app/lab/console.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

Json to_json(const std::vector<NamedTime>& times) {
  Json object = Json::object();
  for (const auto& [name, time, psnr] : times) {
    object[name] = to_json(time);
    if (psnr > 0) object[name]["psnr_db"] = tidy(psnr);
  }
  return object;
}

Json to_json(const Measurement& m) {
  return {{"flags", to_flags(m.settings)},
          {"width", m.image.size.width},
          {"height", m.image.size.height},
          {"opaque", m.image.opaque},
          {"floats", is_float(m.format)},
          {"psnr_db", m.psnr > 0 ? Json(tidy(m.psnr)) : Json()},
          {"median_ms", tidy(m.time.median)},
          {"spread_ms", tidy(m.time.spread)},
          {"gb_per_s", tidy(m.rate())},
          {"copy_ms", tidy(m.copy_ms)},
          {"copy_multiple", tidy(m.copy_multiple())},
          {"samples", m.samples},
          {"cache_cold", m.cold},
          {"memory_multiple", tidy(m.memory_multiple)},
          {"peers", to_json(m.peers)},
          {"texture", to_json(m.texture)}};
}

void print_heading(const Measurement& m, const Device& device) {
  fmt::print("\n{} ({})\n", device.kind(), device.name);
  fmt::print("{}×{}, {}{}; a copy takes {:.4f} ms{}\n", m.image.size.width, m.image.size.height,
             m.image.opaque ? "opaque" : "with alpha", is_float(m.format) ? ", in floats" : "",
             m.copy_ms,
             m.cold ? "" : " (so small that launch cost and the cache are what is measured)");
  fmt::print("  {:>10} {:>10} {:>7} {:>7}  {}\n", "median ms", "spread ms", "GB/s", "× copy",
             "chain");
}

void print_row(const Measurement& m) {
  std::string flags = to_flags(m.settings);
  if (const std::size_t quote = flags.find('"'); quote != std::string::npos && flags.size() > 60) {
    flags = fmt::format("{}{} rows of numbers", flags.substr(0, quote),
                        std::ranges::count(flags, ';') + 1);
  }
  std::string line = fmt::format("  {:10.4f} {:10.4f} {:7.1f} {:7.2f}  {:{}}", m.time.median,
                                 m.time.spread, m.rate(), m.copy_multiple(),
                                 flags.empty() ? "no filter" : flags, m.peers.empty() ? 1 : 36);
  if (m.psnr > 0) line += fmt::format(" PSNR {:.2f} dB", m.psnr);
  for (const auto& [name, time, psnr] : m.peers) {
    line +=
        fmt::format(" {} {:.4f} ms, {:.1f}× ours", name, time.median, time.median / m.time.median);
    if (psnr > 0) line += fmt::format(", PSNR {:.2f} dB", psnr);
  }
  fmt::print("{}\n", line);
  for (const auto& [name, time, psnr] : m.texture) {
    fmt::print("  {:10.4f} {:10.4f} {:15}  from settings to texture, by {}\n", time.median,
               time.spread, "", name);
  }
  std::fflush(stdout);
}

void check_usage(const Job& job, const BenchOptions& options) {
  if (!job.inputs.empty() && (job.size || options.alpha)) {
    throw UsageError("--size and --alpha describe random pixels, and cannot go with a picture");
  }
  if (!job.flags.empty() && options.table != Table::kStandard) {
    throw UsageError("--table chooses its own filters, and cannot go with filter flags");
  }
  if (options.plot && series_of(options.table).empty()) {
    throw UsageError("--plot needs --table radii or --table cliffs");
  }
  const bool more = options.alpha || options.texture || options.opening;
  if (!job.source.empty() && (more || options.table != Table::kStandard)) {
    throw UsageError("--source cannot go with --alpha, --table, --texture or --open");
  }
  if (options.opening && job.inputs.empty()) throw UsageError("--open needs a file");
  if (options.texture && job.flags.empty()) {
    throw UsageError("--texture needs filter flags, such as --blur 5");
  }
}

/// Calls `use` with each picture to time, so that only one is in memory at once.
void for_each_picture(const Job& job, const BenchOptions& options,
                      const std::function<void(std::shared_ptr<const Image>)>& use) {
  if (!job.inputs.empty()) {
    use(load_input(job).image);
    return;
  }
  std::vector<Size> sizes{job.size.value_or(k4K)};
  if (job.flags.empty() && !job.size && options.table == Table::kStandard) {
    sizes = {{1920, 1080}, k4K, {7680, 4320}, {4001, 3001}};
  }
  for (const Size size : sizes) {
    if (!options.alpha) use(std::make_shared<const Image>(random_image(size, false, 1)));
    if (options.alpha || (job.flags.empty() && options.table != Table::kNumbers)) {
      use(std::make_shared<const Image>(random_image(size, true, 1)));
    }
  }
}

/// The standard table has the rows of the numbers' table too, for one opaque picture.
std::vector<Settings> chains_for(const Job& job, Table table, const Image& image) {
  if (!job.flags.empty()) return {job.settings};
  std::vector<Settings> chains = chains_of(table);
  const bool own = !job.inputs.empty();
  if (table == Table::kStandard &&
      (own || (image.size() == job.size.value_or(k4K) && describe(image).opaque))) {
    std::ranges::copy(chains_of(Table::kNumbers), std::back_inserter(chains));
  }
  for (Settings& chain : chains) {
    if (image.deep() && chain.precision == Precision::kAuto && !chain.linear) {
      chain.precision = Precision::kU8;
    }
  }
  std::erase_if(chains, [&](const Settings& chain) {
    return chain.steps.size_problem(image.size()).has_value();
  });
  return chains;
}

/// Rows are printed as they come, unless the output is JSON.
std::vector<Measurement> measure_all(Backend& backend, const Job& job, const BenchOptions& options,
                                     std::span<const Peer> peers) {
  std::vector<Measurement> rows;
  for_each_picture(job, options, [&](const std::shared_ptr<const Image>& image) {
    std::optional<Benchmark> benchmark;
    bool floats = false;
    for (const Settings& chain : chains_for(job, options.table, *image)) {
      const bool fresh =
          std::exchange(floats, times_floats(chain)) != times_floats(chain) || !benchmark;
      if (fresh) {
        benchmark.emplace(
            backend,
            floats && !image->deep() ? std::make_shared<const Image>(deepened(*image)) : image,
            peers);
      }
      Measurement& row = rows.emplace_back(benchmark.value().measure(chain));
      if (options.texture) row.texture = measure_texture(backend, chain);
      if (job.json) continue;
      if (fresh) print_heading(row, backend.device());
      print_row(row);
    }
  });
  return rows;
}

void print_json(const std::vector<Measurement>& rows, const Device& device, bool one_chain) {
  Json report{{"backend", device.backend}, {"device", device.name}};
  if (one_chain) {
    report.update(to_json(rows.front()));
  } else {
    for (const Measurement& row : rows) report["rows"].push_back(to_json(row));
  }
  fmt::print("{}", to_text(report));
}

}  // namespace

int bench(const Job& job, const BenchOptions& options, std::span<const Peer> peers) {
  check_usage(job, options);
  if (!job.source.empty()) return locating_faults(job, [&] { return bench_source(job); });
  if (options.opening) return bench_opening(job);
  const std::unique_ptr<Backend> backend = choose_backend(job.backend).backend;
  const Device& device = backend->device();
  if (!device.teaches() && job.settings.teaches()) {
    tell("the CPU has no teaching kernels: these are the times of its own");
  }
  if (options.table == Table::kModes || !series_of(options.table).empty()) peers = {};
  const std::vector<Measurement> rows = measure_all(*backend, job, options, peers);
  if (job.json) print_json(rows, device, !job.flags.empty());
  if (options.plot) save_text(*options.plot, plot_series(series_of(options.table), rows, device));
  return 0;
}

}  // namespace gridlens

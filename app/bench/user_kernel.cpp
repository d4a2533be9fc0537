// bench --source: the user's kernel beside the built-in ones.
#include "app/documents/json.hpp"
#include "app/lab/console.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {

int bench_source(const Job& job) {
  const std::shared_ptr<const Image> picture = picture_for(job);
  UserBackend backend(compile_source(job));
  backend.load(picture);
  const Plan plan = backend.plan(backend.kernel().running(job.settings));
  backend.produce(plan);
  tell_notes(job, backend.notes());
  std::vector<float> times = backend.measure(plan);
  const Summary time = summarise(times);
  const Device& device = backend.device();
  const KernelBuild& build = backend.kernel().build;
  const float copy_ms = backend.time_copy(Format::kRgba);
  const auto [naive, tuned, traffic] =
      time_rivals(picture, job.settings, device.gpu.has_value(), {});
  const double rate = 1000 * plan.gigabytes() / time.median;

  if (job.json) {
    const auto known = [](std::optional<float> ms) { return ms ? Json(tidy(*ms)) : Json(); };
    fmt::print("{}", to_text({{"backend", device.backend},
                              {"device", device.name},
                              {"source", job.source},
                              {"flags", to_flags(job.settings)},
                              {"width", picture->width()},
                              {"height", picture->height()},
                              {"median_ms", tidy(time.median)},
                              {"spread_ms", tidy(time.spread)},
                              {"gb_per_s", tidy(rate)},
                              {"copy_ms", tidy(copy_ms)},
                              {"samples", times.size()},
                              {"cache_cold", false},
                              {"registers", build.registers > 0 ? Json(build.registers) : Json()},
                              {"shared_bytes", build.all_shared_bytes()},
                              {"naive_ms", known(naive)},
                              {"tuned_ms", known(tuned)}}));
    return 0;
  }
  fmt::print("{} ({}), {}×{}, with a warm cache; the result is not checked\n", device.kind(),
             device.name, picture->width(), picture->height());
  const auto row = [](std::optional<float> ms, const std::string& name) {
    fmt::print("  {:>10} ms  {}\n", ms ? ui::figure(*ms).c_str() : "-", name);
  };
  row(time.median,
      fmt::format("{}: {:.1f} GB/s{}, {} bytes shared", job.source, rate,
                  build.registers > 0 ? fmt::format(", {} registers", build.registers) : "",
                  build.all_shared_bytes()));
  row(naive, naive ? "our naive kernels" : "our naive kernels would take too long");
  row(tuned, device.gpu ? "our tuned kernels" : "our tuned kernels, on the CPU");
  row(copy_ms, "a copy");
  return 0;
}

}  // namespace gridlens

// Fresh memory costs more time than most filters do, and a deep picture takes much. So where its
// steps allow, a picture is filtered over itself, a band of rows at a time.
#include <malloc.h>
#include <tbb/parallel_for.h>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cpu/runner.hpp"

namespace gridlens {
namespace {

/// How far the steps together read up and down; nothing if one needs the whole picture.
std::optional<int> reach_of(const Steps& steps) {
  int reach = 0;
  for (const Group& group : steps.groups()) {
    for (const Step& step : group.steps) {
      if (!step.active()) continue;
      const Traits traits = step.traits();
      const bool local =
          step.filter->kind == Filter::Kind::kColour ? !traits.measures : traits.reach.has_value();
      if (!local || group.region || group.border == Border::kRepeat) return std::nullopt;
      reach += traits.reach.value_or(0);
    }
  }
  return reach;
}

void copy_rows(const Image& from, int first, int count, Image& to, int top) {
  tbb::parallel_for(0, count, [&](int y) {
    std::ranges::copy(from.row(first + y), to.row(top + y).begin());
    if (from.deep()) {
      std::copy_n(from.floats().row(first + y), from.width(), to.floats().row(top + y));
    }
  });
}

void filter_bands(Image& image, const Settings& settings, ImageInfo info, int rows, int halo) {
  Runner runner;
  Image band;
  Image result;
  const auto take_band = [&](int top) {
    const int first = std::max(top - halo, 0);
    info.size.height = std::min(top + rows + halo, image.height()) - first;
    band.reshape(info.size);
    band.deepen(info.samples);
    copy_rows(image, first, band.height(), band, 0);
  };
  take_band(0);
  for (int top = 0; top < image.height(); top += rows) {
    const Plan plan = plan_for_cpu(settings, info);
    if (image.deep()) {
      result = runner.produce(plan, band).image;
    } else {
      runner.run(plan, band, result);
    }
    if (top + rows < image.height()) take_band(top + rows);  // Its halo is about to be overwritten.
    copy_rows(result, std::min(top, halo), std::min(rows, image.height() - top), image, top);
  }
}

}  // namespace

Product filter_on_cpu(Image image, const Settings& settings) {
  const Plan plan = plan_for_cpu(settings, describe(image));
  const std::optional<int> reach = reach_of(settings.steps);
  // Sums of floats are made in chunks, so bands begin where those do.
  const int halo = round_up(reach.value_or(0), kChunk);
  const int rows = std::max(std::clamp(32 * cpu_threads(), 128, 256), halo);
  const bool deepens = !image.deep() && plan.result_samples() != Samples::kBytes;
  if (deepens || !reach || 4 * (rows + halo) > image.height()) {
    return Runner::consume(plan, std::move(image));
  }
  filter_bands(image, settings, plan.source(), rows, halo);
  malloc_trim(0);  // Or the bands' memory would stay, beside that of the file to be saved.
  image.deepen(plan.result_samples());
  return {std::move(image), {}};
}

}  // namespace gridlens

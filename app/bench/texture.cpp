#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/viewer/presenter.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "ui/platform/window.hpp"

namespace gridlens {

std::vector<NamedTime> measure_texture(Backend& backend, const Settings& settings) {
  const ui::Window window(
      {.size = kSmallestWindow, .last_size = {}, .scale = 1.F, .visible = false});
  ui::Texture texture;
  std::vector<NamedTime> paths;
  for (const DisplayPath path : {DisplayPath::kInterop, DisplayPath::kCopy, DisplayPath::kHost}) {
    const Plan first = backend.plan(settings);
    if (path == DisplayPath::kInterop && !first.all_tuned()) continue;
    Presenter presenter(texture, backend, path);
    if (!presenter.resize(first.result_size())) texture.resize(first.result_size());
    if (presenter.path() != path) continue;

    const auto time_one = [&] {
      const Stopwatch watch;
      if (path == DisplayPath::kHost) {
        texture.upload(backend.filter(settings).view());
      } else {
        presenter.run(backend.plan(settings));
      }
      ui::Texture::finish();
      return watch.milliseconds();
    };
    time_one();
    std::vector<float> times(sample_count(time_one()));
    std::ranges::generate(times, time_one);
    paths.push_back({kDisplayNames.at(static_cast<std::size_t>(path)), summarise(times)});
  }
  return paths;
}

}  // namespace gridlens

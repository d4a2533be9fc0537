#include <fmt/core.h>

#include "app/backends.hpp"
#include "app/commands/commands.hpp"
#include "app/viewer/presenter.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "ui/canvas/canvas_image.hpp"
#include "ui/platform/window.hpp"

namespace gridlens {

std::vector<NamedTime> measure_texture(Backend& backend, const Settings& settings) {
  const ui::Window window(
      {.size = kSmallestWindow, .last_size = {}, .scale = 1.F, .visible = false});
  ui::CanvasImage image;
  ui::Transform view;
  view.canvas = {0, 0, 1920, 1080};
  std::vector<NamedTime> paths;
  for (const DisplayPath path : {DisplayPath::kInterop, DisplayPath::kCopy, DisplayPath::kHost}) {
    const Plan first = backend.plan(settings);
    if (path == DisplayPath::kInterop && !first.all_tuned()) continue;
    Presenter presenter(image.texture(), backend, path);
    presenter.resize(first.result_size());
    view.size = first.result_size();
    view.middle = {view.size.width / 2., view.size.height / 2.};
    view.zoom =
        std::min(view.canvas.width() / view.size.width, view.canvas.height() / view.size.height);
    const auto pyramid = presenter.holds_result() ? nullptr : std::make_shared<Pyramid>();
    if (presenter.path() != path) continue;

    const auto time_one = [&] {
      const Stopwatch watch;
      if (pyramid) {
        backend.run_into(backend.plan(settings), {}, pyramid->own);
        halve(*pyramid, first.source().opaque);
      } else if (first.all_tuned()) {
        presenter.run(backend.plan(settings));
      } else {
        backend.run(backend.plan(settings), {});
        presenter.copy_result();
      }
      image.show(pyramid, true, presenter.unshared());
      image.patch_for(view, 2);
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

// The time from a file to a texture that is ready to draw, by the viewer's own parts.
#include "app/commands/commands.hpp"
#include "app/documents/json.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/viewer_state.hpp"
#include "ui/canvas/picture_shader.hpp"

namespace gridlens {

int bench_opening(const Job& job) {
  constexpr Size kWindow{1280, 720};
  const std::string& name = job.inputs.front();
  ui::Window window({.size = kWindow, .last_size = {}, .scale = 1.F, .visible = false});
  ui::CanvasImage image;
  ui::PictureShader shader;
  ViewerState state;
  state.adopt(job.settings);
  Session session(state, image, choose_backend(job.backend));

  std::vector<float> decoded;
  std::vector<float> ready;
  for (int run = 0; run < 11; ++run) {
    const Stopwatch watch;
    session.open(load_picture(name), false);
    decoded.push_back(watch.milliseconds());
    for (session.advance(); !state.results.up_to_date && session.active(); session.advance()) {
      window.wait(0.001);
    }
    if (!state.results.up_to_date) throw Error(state.notices.current_error());
    ui::Transform& view = state.view.transform;
    view.canvas = {0, 0, kWindow.width, kWindow.height};
    view.resize(image.size());
    view.fit({0, 0, 1. * view.size.width, 1. * view.size.height}, 0, 0);
    const auto [x, y] = view.canvas.centre();
    // Drawing one pixel uploads all that is in sight.
    shader.draw(image, {view, {x, y, x + 1, y + 1}}, kWindow, state.results.colours);
    ui::Texture::finish();
    ready.push_back(watch.milliseconds());
    state.view.every_frame = false;
    for (; session.active(); session.advance()) window.wait(0.001);
  }

  const Summary decoding = summarise(decoded);
  const Summary opening = summarise(ready);
  if (job.json) {
    fmt::print("{}", to_text({{"backend", state.results.device.backend},
                              {"device", state.results.device.name},
                              {"width", state.results.source.width},
                              {"height", state.results.source.height},
                              {"decode", to_json(decoding)},
                              {"open", to_json(opening)}}));
  } else {
    fmt::print(
        "{} ({})\n{}, {}×{}: decoded after {:.1f} ms, ready to draw after {:.1f} ms (medians of "
        "{})\n",
        state.results.device.kind(), state.results.device.name, name, state.results.source.width,
        state.results.source.height, decoding.median, opening.median, ready.size());
  }
  return 0;
}

}  // namespace gridlens

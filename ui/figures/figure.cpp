#include "ui/figures/figure.hpp"

#include <algorithm>
#include <cmath>
#include "gpu/core/support/error.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/platform/offscreen.hpp"
#include "ui/platform/window.hpp"

namespace gridlens::ui {
namespace {

/// One figure in the making. Drawing it moves the view and the panes, which it puts back at its
/// end.
class Figure {
 public:
  Figure(State& state, CanvasImages& images, PictureShader& shader, const FigureOptions& options)
      : state_(&state),
        images_(&images),
        shader_(&shader),
        options_(options),
        view_(state.view),
        frame_(state.frame) {
    state.frame.pointer = std::nullopt;
    state.frame.before = state.frame.after = std::nullopt;
    state.frame.headlines_height = 0;
  }
  Figure(const Figure&) = delete;
  Figure& operator=(const Figure&) = delete;
  ~Figure() {
    state_->view = std::move(view_);
    state_->frame = std::move(frame_);
  }

  /// The picture is as large as the text leaves room for, and the text as wide as the picture.
  std::vector<Image> of_picture() {
    const Size box = options_.box;
    const Offscreen target(
        box, std::min(static_cast<float>(box.width) / 960, static_cast<float>(box.height) / 540));
    const Rect part = visible_part();
    const double panes = view_.comparison == Comparison::kSides ? 2 : 1;
    const double aspect = panes * part.width() / (part.height() * view_.transform.pixel_height);
    Size picture = box;
    int width = box.width;
    const auto contents = [&] { draw_picture(part, picture, width); };
    for (int attempt = 0; attempt < 4; ++attempt) {
      const int room =
          std::max(box.height - (lay_out(target, width, contents) - picture.height), 1);
      picture.width = std::clamp(static_cast<int>(room * aspect), 1, picture.width);
      picture.height = std::clamp(static_cast<int>(std::lround(picture.width / aspect)), 1, room);
      width =
          std::max(picture.width, std::min(box.height / 3, box.width));  // Text needs some room.
    }
    return film(target, width, contents);
  }

  /// It is drawn once to be measured, and then as large as fits.
  std::vector<Image> of_diagram() {
    constexpr float kLargestScale = 4;
    const Size box = options_.box;
    bool drawn = false;
    const auto contents = [&] { drawn = draw_diagram(*state_); };
    const float ems = view_.look.tab == Tab::kReplay ? 36 : inspector_ems(view_.look.tab) + 2;
    const auto width_at = [&](float scale) {
      return static_cast<int>(ems * std::round(16 * scale));
    };
    float scale = std::min(static_cast<float>(box.width) / ems / 16, kLargestScale);
    for (;;) {
      scale = std::max(std::floor(16 * scale), 1.F) / 16;
      const Offscreen target(box, scale);
      const int height = lay_out(target, width_at(scale), contents);
      if (!drawn) {
        throw Error(state_->shows(view_.look.tab)
                        ? fmt::format("the {} tab has no diagram to show now",
                                      name_of(view_.look.tab, kTabNames))
                        : "a diagram is of a tab: choose one in Inspect (F3), or with --tab");
      }
      if (height <= box.height || scale < 0.25F) return film(target, width_at(scale), contents);
      scale *= static_cast<float>(box.height) / static_cast<float>(height);
    }
  }

 private:
  /// What the window shows of the picture and its grid, in the picture's pixels.
  [[nodiscard]] Rect visible_part() const {
    const Transform& view = view_.transform;
    const Rect all = grid_extent(*state_);
    const Point first = view.to_picture({view.canvas.left, view.canvas.top});
    const Point last = view.to_picture({view.canvas.right, view.canvas.bottom});
    const Rect seen{std::max(first.x, all.left), std::max(first.y, all.top),
                    std::min(last.x, all.right), std::min(last.y, all.bottom)};
    return view.fitted || seen.width() <= 0 || seen.height() <= 0 ? all : seen;
  }

  void draw_picture(const Rect& part, Size size, int width) {
    State& state = *state_;
    const Headlines lines = headlines_of(state);
    for (const Text& line : lines) paragraph(kPlain, line);
    const double top = lines.empty() ? 0 : ImGui::GetCursorPosY();
    const int left = (width - size.width) / 2;
    state.frame.canvas = {1. * left, top, 1. * (left + size.width), top + size.height};
    state.view.transform.canvas = result_canvas(state);
    state.view.transform.fit(part, 0, 0);
    place_panes(state, images_->before().pyramid() != nullptr);
    {
      const ClipTo clipped(state.frame.canvas);
      draw_overlays(state, *images_);
      draw_comparison(state);
      draw_histogram(state);
    }
    const bool timed = state.shows_timing();
    const bool legend = timed || state.shows_grid() || state.results.schedule;
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::SetCursorPosY(static_cast<float>(state.frame.canvas.bottom) +
                         (legend ? style.ItemSpacing.y : -style.WindowPadding.y));
    if (state.results.schedule) {
      draw_replay_diagram(state);
    } else if (state.shows_grid()) {
      draw_grid_legend(state);
    }
    if (timed) {
      paragraph(kQuiet, Text("Timed at {} on {}.", by(state.results.source), timing_device(state)));
    }
  }

  /// Draws one frame, and returns the height of what is in it.
  template <class Contents>
  int lay_out(const Offscreen& target, int width, const Contents& contents) {
    target.begin_frame();
    ImGui::SetNextWindowPos({0, 0});
    // Dear ImGui skips what is far below a window's foot, and could not measure that.
    ImGui::SetNextWindowSize(to_vec({1. * width, 8. * options_.box.height}));
    ImGui::Begin(
        "figure", nullptr,
        ImGuiWindowFlags_NoDecoration | (options_.diagram ? 0 : ImGuiWindowFlags_NoBackground));
    contents();
    const float height = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
    ImGui::Dummy({});
    ImGui::End();
    ImGui::Render();
    return static_cast<int>(height);
  }

  template <class Contents>
  std::vector<Image> film(const Offscreen& target, int width, const Contents& contents) {
    const Size box = options_.box;
    const Size size{width, std::clamp(lay_out(target, width, contents), 1, box.height)};
    std::vector<Image> frames;
    for (int frame = 0; frame < options_.frames; ++frame) {
      if (options_.frames > 1) {
        state_->view.playback.position =
            static_cast<float>(frame) / static_cast<float>(options_.frames - 1);
      }
      lay_out(target, width, contents);
      Window::clear(box);
      shader_->draw(*state_, *images_, box);
      Window::draw_interface();
      frames.push_back(Window::capture(box, size));
    }
    return frames;
  }

  State* state_;
  CanvasImages* images_;
  PictureShader* shader_;
  FigureOptions options_;
  ViewState view_;
  Frame frame_;
};

}  // namespace

std::vector<Image> draw_figure(State& state, CanvasImages& images, PictureShader& shader,
                               const FigureOptions& options) {
  if (state.results.revision == 0) throw Error("there is no picture on the screen");
  Figure figure(state, images, shader, options);
  return options.diagram ? figure.of_diagram() : figure.of_picture();
}

}  // namespace gridlens::ui

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "ui/platform/keyboard.hpp"

namespace gridlens::ui {

struct Arrangement {
  bool presenting = false;  ///< Full screen, with large text.
  bool full_screen = false;
  std::optional<float> scale;  ///< Nothing for the monitor's.
};

struct WindowOptions {
  std::optional<Size> size;
  std::optional<Size> last_size;  ///< Without `size`, as much of this as fits the monitor.
  std::optional<float> scale;
  bool visible = true;
};

/// The GLFW window with its OpenGL context and Dear ImGui. There can be one at a time.
class Window {
 public:
  /// Throws an Error that points to `render` if there is no display.
  explicit Window(const WindowOptions& options);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Whether the user has asked to close it since the last call.
  bool take_close();
  [[nodiscard]] bool minimised() const;
  /// In pixels.
  [[nodiscard]] Size size() const;
  void set_title(const std::string& title);
  /// It must not be called within a frame.
  void arrange(const Arrangement& wanted);
  /// Of text and controls, outside presenter mode.
  [[nodiscard]] float scale() const { return scale_; }
  /// Outside the full screen.
  [[nodiscard]] Size ordinary_size() const { return full_ ? windowed_size_ : size(); }

  /// Ends a wait, from any thread.
  static void wake();
  /// Sleeps until an event, or for at most so many seconds. Returns whether one came.
  bool wait(std::optional<double> seconds);
  /// The seconds to sleep so as not to outrun the monitor where swapping does not wait for it.
  [[nodiscard]] double until_next_refresh() const;

  void begin_frame();
  [[nodiscard]] const Keyboard& keyboard() const { return keyboard_; }
  std::vector<std::string> take_dropped();

  /// How many events have reached a frame.
  [[nodiscard]] i64 events() const { return events_; }

  static const char* opengl_vendor();

  /// The whole of the window, or of another framebuffer that is bound.
  static void clear(Size pixels);
  static void draw_interface();
  /// What has been drawn and not yet swapped, top row first.
  [[nodiscard]] Image capture() const { return capture(size(), size()); }
  /// The top left part of the framebuffer that is bound.
  static Image capture(Size framebuffer, Size part);
  void swap();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };

  template <auto Forward, class... Arguments>
  static void stir(GLFWwindow* window, Arguments... arguments);
  void listen();
  void set_full_screen(bool on);

  Library library_;  ///< Ending it destroys the window too.
  GLFWwindow* window_ = nullptr;
  float scale_ = 1;
  float theme_scale_ = 0;
  bool full_ = false;
  std::string title_;
  Index windowed_place_;
  Size windowed_size_;
  double refresh_seconds_ = 1. / 60;
  Stopwatch since_frame_;
  bool imgui_behind_ = false;
  bool stirred_ = false;
  i64 events_ = 0;
  Keyboard keyboard_;
  std::vector<std::string> dropped_;
};

}  // namespace gridlens::ui

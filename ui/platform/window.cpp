#include "ui/platform/window.hpp"

#include <fmt/core.h>
#include <glad/gl.h>
// glad must come first.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <span>
#include <utility>

#include "app/documents/choices.hpp"
#include "gpu/core/support/error.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/theme.hpp"

namespace gridlens::ui {
namespace {

std::atomic<bool> woken = false;
/// Another thread may ask for a wake-up before GLFW has started, or after it has ended.
std::mutex glfw_life;
bool glfw_alive = false;

[[noreturn]] void fail(std::string_view what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw Error(
      fmt::format("{} ({}). To filter pictures without a window, use: gridlens render IN -o OUT",
                  what, cause != nullptr ? cause : "no reason was given"));
}

Window& owner(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

/// The last size or 1440×810 at the scale in use, or as much of that as the monitor has room for.
Size default_size(GLFWmonitor* monitor, std::optional<Size> last, float scale) {
  Size room{1280, 720};
  if (monitor != nullptr) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  }
  const Size wanted =
      last.value_or(Size{static_cast<int>(1440 * scale), static_cast<int>(810 * scale)});
  return {std::max(std::min(room.width, wanted.width), kSmallestWindow.width),
          std::max(std::min(room.height, wanted.height), kSmallestWindow.height)};
}

/// The one that holds a point of the desktop, or else the primary one.
GLFWmonitor* monitor_at(Index point) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* const monitor : std::span(monitors, static_cast<std::size_t>(count))) {
    Index corner;
    Size size;
    glfwGetMonitorWorkarea(monitor, &corner.x, &corner.y, &size.width, &size.height);
    if (point.x >= corner.x && point.x < corner.x + size.width && point.y >= corner.y &&
        point.y < corner.y + size.height) {
      return monitor;
    }
  }
  return glfwGetPrimaryMonitor();
}

/// From 1.87 on, Dear ImGui spreads quick input over several frames by itself.
bool imgui_has_input_left() {
#if IMGUI_VERSION_NUM >= 18700
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
#else
  return false;
#endif
}

}  // namespace

Window::Library::Library() {
#ifdef GLFW_PLATFORM_X11
  // Under Wayland too: the clipboard is X11's, and there a window's coordinates are its pixels.
  glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() == GLFW_FALSE) fail("there is no display");
  const std::scoped_lock lock(glfw_life);
  glfw_alive = true;
}

Window::Library::~Library() {
  const std::scoped_lock lock(glfw_life);
  glfw_alive = false;
  glfwTerminate();
}

Window::Window(const WindowOptions& options) {
  GLFWmonitor* const monitor = glfwGetPrimaryMonitor();
  float scale = 1;
  if (monitor != nullptr) {
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    const GLFWvidmode* const mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && mode->refreshRate > 0) refresh_seconds_ = 1. / mode->refreshRate;
  }
  scale_ = options.scale.value_or(scale);
  const Size size = options.size.value_or(default_size(monitor, options.last_size, scale_));

  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // A projector keeps its picture without focus.
  glfwWindowHintString(GLFW_X11_CLASS_NAME,
                       "gridlens");  // It finds the desktop entry, and so the icon.
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gridlens");
  glfwWindowHint(GLFW_VISIBLE, options.visible ? GLFW_TRUE : GLFW_FALSE);
  window_ = glfwCreateWindow(size.width, size.height, "gridlens", nullptr, nullptr);
  if (window_ == nullptr) fail("cannot open a window with OpenGL 3.3");
  glfwSetWindowSizeLimits(window_, kSmallestWindow.width, kSmallestWindow.height, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  if (gladLoadGL(glfwGetProcAddress) == 0) fail("cannot load OpenGL");
  glfwSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // It would keep an idle window drawing.
  apply_theme(theme_scale_ = scale_);
  listen();
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

template <auto Forward, class... Arguments>
void Window::stir(GLFWwindow* window, Arguments... arguments) {
  owner(window).stirred_ = true;
  ++owner(window).events_;
  if constexpr (!std::is_null_pointer_v<decltype(Forward)>) Forward(window, arguments...);
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowRefreshCallback(window_, stir<nullptr>);
  glfwSetFramebufferSizeCallback(window_, stir<nullptr>);
  glfwSetWindowIconifyCallback(window_, stir<nullptr>);
  glfwSetWindowContentScaleCallback(window_, stir<nullptr>);
  glfwSetWindowCloseCallback(window_, stir<nullptr>);
  glfwSetKeyCallback(window_, [](GLFWwindow* w, int key, int scancode, int action, int modifiers) {
    owner(w).keyboard_.add({key, scancode, action, modifiers});
  });
  glfwSetCharCallback(
      window_, [](GLFWwindow* w, unsigned letter) { owner(w).keyboard_.add({.letter = letter}); });
  glfwSetDropCallback(window_, [](GLFWwindow* w, int count, const char** paths) {
    owner(w).dropped_.assign(paths, paths + count);
  });
  glfwSetMouseButtonCallback(window_, stir<ImGui_ImplGlfw_MouseButtonCallback>);
  glfwSetScrollCallback(window_, stir<ImGui_ImplGlfw_ScrollCallback>);
  glfwSetCursorEnterCallback(window_, stir<ImGui_ImplGlfw_CursorEnterCallback>);
  glfwSetWindowFocusCallback(window_, stir<ImGui_ImplGlfw_WindowFocusCallback>);
#if IMGUI_VERSION_NUM >= 18700
  glfwSetCursorPosCallback(window_, stir<ImGui_ImplGlfw_CursorPosCallback>);
#else
  glfwSetCursorPosCallback(window_, stir<nullptr>);
#endif
}

bool Window::take_close() {
  const bool asked = glfwWindowShouldClose(window_) != GLFW_FALSE;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return asked;
}

bool Window::minimised() const {
  return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != GLFW_FALSE || size().area() == 0;
}

Size Window::size() const {
  Size size;
  glfwGetFramebufferSize(window_, &size.width, &size.height);
  return size;
}

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::set_full_screen(bool on) {
  auto& [x, y] = windowed_place_;
  auto& [width, height] = windowed_size_;
  if (!on) {
    glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
    return;
  }
  glfwGetWindowPos(window_, &x, &y);
  glfwGetWindowSize(window_, &width, &height);
  GLFWmonitor* const monitor = monitor_at({x + (width / 2), y + (height / 2)});
  if (const GLFWvidmode* const mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr) {
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  }
}

void Window::arrange(const Arrangement& wanted) {
  const bool full = wanted.presenting || wanted.full_screen;
  if (std::exchange(full_, full) != full) {
    set_full_screen(full);
    stirred_ = true;
  }
  glfwGetWindowContentScale(window_, &scale_, nullptr);
  // No larger than leaves the smallest window's room, in quarters so that resizing seldom changes
  // it.
  const int most = std::min(4 * size().width / kSmallestWindow.width,
                            4 * size().height / kSmallestWindow.height);
  float scale = scale_ =
      std::min(wanted.scale.value_or(scale_), static_cast<float>(std::max(most, 4)) / 4);
  if (wanted.presenting) {
    // As large as leaves the room of 1280×720, but on any screen larger than before, short of the
    // narrow layout.
    const auto across = static_cast<float>(size().width);
    scale = std::max({std::min(across / 1280, static_cast<float>(size().height) / 720),
                      std::min(1.25F * scale_, across / 920), kLeastScale});
  }
  if (std::exchange(theme_scale_, scale) == scale && !fonts_lack_letters()) return;
  apply_theme(scale);
#if IMGUI_VERSION_NUM < 19200
  // Not all its device objects: 1.86 would take the new buffers to be as large as the old.
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
  stirred_ = true;
}

void Window::wake() {
  woken = true;
  const std::scoped_lock lock(glfw_life);
  if (glfw_alive) glfwPostEmptyEvent();
}

bool Window::wait(std::optional<double> seconds) {
  const Stopwatch waited;
  const auto news = [&] {
    return woken.exchange(false) || stirred_ || keyboard_.waiting() || !dropped_.empty() ||
           (imgui_has_input_left() && !minimised());
  };
  glfwPollEvents();
  // GLFW also wakes for events that mean nothing to the window.
  while (!news()) {
    if (!seconds) {
      glfwWaitEvents();
      continue;
    }
    const double left = *seconds - (waited.milliseconds() / 1000.);
    if (left <= 0) return false;
    glfwWaitEventsTimeout(left);
  }
  stirred_ = false;
  if (minimised()) keyboard_.forget();
  return true;
}

double Window::until_next_refresh() const {
  // A little early, so that a swap that does wait still catches its refresh.
  return (0.9 * refresh_seconds_) - (since_frame_.milliseconds() / 1000.);
}

void Window::begin_frame() {
  since_frame_ = {};
  const bool had_keys = keyboard_.waiting();
  keyboard_.feed(window_, imgui_behind_);
  if (had_keys && !keyboard_.waiting()) ++events_;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  imgui_behind_ = imgui_has_input_left();
}

std::vector<std::string> Window::take_dropped() { return std::exchange(dropped_, {}); }

const char* Window::opengl_vendor() {
  return reinterpret_cast<const char*>(glGetString(GL_VENDOR));
}

void Window::clear(Size pixels) {
  const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(kCanvas);
  glViewport(0, 0, pixels.width, pixels.height);
  glClearColor(colour.x, colour.y, colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::draw_interface() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Image Window::capture(Size framebuffer, Size part) {
  Image image(part);
  glPixelStorei(GL_PACK_ROW_LENGTH, image.view().pitch);
  glReadPixels(0, framebuffer.height - part.height, image.width(), image.height(), GL_RGBA,
               GL_UNSIGNED_BYTE, image.view().data);
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
  for (int y = 0; y < image.height(); ++y) {
    if (y < image.height() / 2) {
      std::ranges::swap_ranges(image.row(y), image.row(image.height() - 1 - y));
    }
    for (Rgba& pixel : image.row(y)) pixel.a = 255;
  }
  return image;
}

void Window::swap() { glfwSwapBuffers(window_); }

}  // namespace gridlens::ui

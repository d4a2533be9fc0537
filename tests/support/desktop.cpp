#include "tests/support/desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

class Desktop {
 public:
  explicit Desktop(const std::string& name) : display_(XOpenDisplay(name.c_str()), XCloseDisplay) {
    if (!display_) throw Error("cannot open display " + name);
    Window parent = 0;
    Window* children = nullptr;
    unsigned count = 0;
    XQueryTree(get(), XDefaultRootWindow(get()), &root_, &parent, &children, &count);
    for (const Window child : std::span(children, count)) {
      XWindowAttributes attributes{};
      XGetWindowAttributes(get(), child, &attributes);
      if (attributes.map_state == IsViewable) viewer_ = child;
    }
    XFree(children);
  }

  void drop(const std::string& uri) const {
    const Window source = XCreateSimpleWindow(get(), root_, 0, 0, 1, 1, 0, 0, 0);
    const auto from = static_cast<long>(source);
    XSetSelectionOwner(get(), atom("XdndSelection"), source, CurrentTime);
    tell("XdndEnter", {from, 5L << 24, static_cast<long>(atom("text/uri-list")), 0, 0});
    tell("XdndDrop", {from, 0, CurrentTime, 0, 0});

    XEvent event{};
    while (event.type != SelectionRequest) XNextEvent(get(), &event);
    const XSelectionRequestEvent request = event.xselectionrequest;
    const std::string list = uri + "\r\n";
    XChangeProperty(get(), viewer_, request.property, request.target, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(list.data()),
                    static_cast<int>(list.size()));
    event.xselection = {
        SelectionNotify,  0,           True, get(), viewer_, request.selection, request.target,
        request.property, request.time};
    XSendEvent(get(), viewer_, False, NoEventMask, &event);
    while (event.type != ClientMessage) XNextEvent(get(), &event);  // XdndFinished
  }

  void set_state(long state) const {
    const std::array<long, 2> words{state, 0};
    XChangeProperty(get(), viewer_, atom("WM_STATE"), atom("WM_STATE"), 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(words.data()), words.size());
  }

  void set_resources(const std::string& text) const {
    XChangeProperty(get(), root_, XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(text.data()),
                    static_cast<int>(text.size()));
  }

 private:
  [[nodiscard]] Display* get() const { return display_.get(); }
  [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(get(), name, False); }

  void tell(const char* message, const std::array<long, 5>& words) const {
    XEvent event{};
    event.xclient = {ClientMessage, 0, True, get(), viewer_, atom(message), 32, {}};
    std::ranges::copy(words, std::begin(event.xclient.data.l));
    XSendEvent(get(), viewer_, False, NoEventMask, &event);
  }

  std::unique_ptr<Display, decltype(&XCloseDisplay)> display_;
  Window root_ = 0;
  Window viewer_ = 0;
};

}  // namespace

void drop_on_window(const std::string& display, const std::string& uri) {
  Desktop(display).drop(uri);
}

void set_window_minimised(const std::string& display, bool minimised) {
  Desktop(display).set_state(minimised ? IconicState : NormalState);
}

void set_monitor_dpi(const std::string& display, int dpi) {
  Desktop(display).set_resources("Xft.dpi: " + std::to_string(dpi) + '\n');
}

}  // namespace gridlens

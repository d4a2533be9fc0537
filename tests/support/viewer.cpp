#include "tests/support/viewer.hpp"

#include <cmath>
#include <thread>

#include "app/io/pictures.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/stopwatch.hpp"

namespace gridlens {
namespace {

int between(const Json& from, const Json& to, double fraction) {
  return static_cast<int>(std::lerp(from.get<double>(), to.get<double>(), fraction));
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.milliseconds() < 30'000;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

Viewer::Viewer(const ScratchFolder& folder, const Words& arguments, const Words& variables,
               const std::string& executable) {
  // GRIDLENS_TEST_DISPLAY names a display to use instead, such as one whose OpenGL is a GPU's.
  if (const char* const given = std::getenv("GRIDLENS_TEST_DISPLAY")) {
    display_ = given;
  } else {
    const Process& server = server_.emplace(Words{"Xvfb", "-displayfd", "1", "-screen", "0",
                                                  "1400x900x24", "-nolisten", "tcp", "-noreset"});
    if (!eventually([&] { return server.out().ends_with('\n'); })) {
      throw Error("Xvfb: " + server.err());
    }
    display_ = ":" + std::to_string(std::stoi(server.out()));
  }
  xdotool({"mousemove", "400", "8"});  // With no window manager, keys go to the pointer's window.
  viewer_ = std::make_unique<Process>(
      Words{"env", "-C", folder.path(), "-u", "WAYLAND_DISPLAY", "DISPLAY=" + display_,
            "GRIDLENS_STATE_FILE=" + own_ / "state", "XDG_CONFIG_HOME=" + own_.path().string()} +
      variables + Words{executable, "--window", "1280x720", "--scale", "1"} + arguments);
  wait_for([](const Json& s) { return s["up_to_date"] == true; });
}

Json Viewer::state() const { return Json::parse(read_text(own_ / "state"), nullptr, false); }

Json Viewer::wait_for(const std::function<bool(const Json&)>& wanted) const {
  Json seen;
  if (eventually([&] { return !(seen = state()).is_discarded() && wanted(seen); })) return seen;
  throw Error("the viewer never got there: " + read_text(own_ / "state") +
              (viewer_ ? viewer_->err() : ""));
}

Json Viewer::wait_for(const char* field, const std::string& part) const {
  return wait_for(
      [&](const Json& s) { return s[field].get<std::string>().find(part) != std::string::npos; });
}

Json Viewer::wait_until(const char* field, const Json& value) const {
  return wait_for([&](const Json& s) { return s.contains(field) && s[field] == value; });
}

Json Viewer::settled() const {
  step({"key", "shift"});  // Whatever was sent before has then been seen.
  return wait_until("settled", true);
}

void Viewer::wait_for_flags(const std::string& flags) const {
  wait_for([&](const Json& s) { return s["flags"] == flags && s["up_to_date"] == true; });
}

void Viewer::xdotool(const Words& arguments) const {
  const Finished finished = run(Words{"env", "DISPLAY=" + display_, "xdotool"} + arguments);
  if (finished.status != 0) throw Error("xdotool: " + finished.err);
}

void Viewer::step(const Words& xdotool_arguments) const {
  const Json before = state();
  xdotool(xdotool_arguments);
  // A busy viewer's next frame may have begun before the event came. A click then takes two frames,
  // and shows in a third.
  const int after = state()["frame"];
  wait_for([&](const Json& s) {
    return s["events"] > before["events"] && (s["frame"] >= after + 4 || s["resting"] == true);
  });
}

void Viewer::press(const Words& keys) const {
  for (const std::string& key : keys) step({"key", key});
}

void Viewer::wait_for_progress(const char* task) const {
  const auto under_way = [&](const Json& s) { return !s[task].is_null() && s[task][1] > 0; };
  const Json first = wait_for(under_way)[task][1];
  wait_for([&](const Json& s) { return under_way(s) && s[task][1] > first; });
}

std::string Viewer::window() const {
  const std::string found = run({"env", "DISPLAY=" + display_, "xdotool", "search", "--onlyvisible",
                                 "--class", "gridlens"})
                                .out;
  return found.substr(0, found.find('\n'));
}

void Viewer::point_at(int x, int y) const {
  xdotool({"mousemove", std::to_string(x + 1), std::to_string(y)});  // So that there is a move.
  step({"mousemove", std::to_string(x), std::to_string(y)});
}

Json Viewer::control(const char* name) const {
  const auto drawn = [&](const Json& s) { return s["controls"].contains(name); };
  // In its first frames a popup is not yet in its place.
  const int first = wait_for(drawn)["frame"];
  return wait_for([&](const Json& s) {
    return drawn(s) && (s["frame"] >= first + 2 || s["resting"] == true);
  })["controls"][name];
}

void Viewer::click(const char* name) const {
  const Json rect = control(name);
  point_at(between(rect[0], rect[2], 0.5), between(rect[1], rect[3], 0.5));
  step({"click", "1"});
}

void Viewer::drag(const char* name, double to) const {
  const Json rect = control(name);
  const int y = between(rect[1], rect[3], 0.5);
  drag(between(rect[0], rect[2], 0.5), y, between(rect[0], rect[2], to), y);
}

void Viewer::drag(int from_x, int from_y, int to_x, int to_y) const {
  point_at(from_x, from_y);
  step({"mousedown", "1"});
  point_at(to_x, to_y);
  step({"mouseup", "1"});
}

void Viewer::enter(const std::string& text) const {
  xdotool({"type", "--delay", "2", "--", text});
  step({"key", "Return"});
}

void Viewer::type_into(const char* name, const std::string& text) const {
  click(name);
  enter(text);
}

void Viewer::answer_dialog(const char* key, const std::string& name) const {
  step({"key", key});
  name_file(name);
}

void Viewer::name_file(const std::string& name) const {
  wait_for([](const Json& s) { return s["controls"].contains("name"); });
  enter(name);
}

Finished Viewer::xclip(const Words& arguments) const {
  return run(Words{"env", "DISPLAY=" + display_, "xclip", "-selection", "clipboard"} + arguments);
}

Image Viewer::screenshot() const {
  write_text(own_ / "blank", "blank");
  xclip({own_ / "blank"});
  std::string held;
  const auto holds = [&](const char* type, std::string_view start) {
    return eventually([&] { return (held = xclip({"-o", "-t", type}).out).starts_with(start); });
  };
  if (!holds("STRING", "blank")) throw Error("the clipboard was never cleared");
  xdotool({"key", "ctrl+shift+c"});
  if (!holds("image/png", "\x89PNG")) throw Error("no screenshot came: " + viewer_->err());
  Progress unwatched;
  return decode_picture("screenshot", held, unwatched).image->clone();
}

Image Viewer::picture_on_screen(Size size) const {
  while (true) {
    const Json place = state()["picture"];
    const Image screen = screenshot();
    if (state()["picture"] == place) return part_at(screen, place, size);
  }
}

Image Viewer::saved_screenshot() const {
  const Json earlier = state()["remark"];
  xdotool({"key", "s"});
  const std::string remark = wait_for([&](const Json& s) {
    return s["remark"] != earlier &&
           s["remark"].get<std::string>().find("/gridlens-2") != std::string::npos;
  })["remark"];
  return load_picture(remark.substr(remark.find('/'))).image->clone();
}

}  // namespace gridlens

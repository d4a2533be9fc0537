#pragma once

#include <functional>

#include "app/documents/json.hpp"
#include "tests/support/process.hpp"

namespace gridlens {

/// Whether a condition comes true within half a minute.
bool eventually(const std::function<bool()>& condition);

/// A size's worth of a screenshot, from the top left of a rectangle in the viewer's state.
inline Image part_at(const Image& screen, const Json& rect, Size size) {
  Image part(size);
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(&screen(rect[0].get<int>(), rect[1].get<int>() + y), size.width,
                part.row(y).begin());
  }
  return part;
}

/// The real viewer on a virtual display of its own, driven as a user would.
class Viewer {
 public:
  /// It runs in `folder`. `variables` are NAME=VALUE.
  Viewer(const ScratchFolder& folder, const Words& arguments, const Words& variables = {},
         const std::string& executable = program());

  /// Waits for a frame in which the state is as wanted; throws after half a minute.
  Json wait_for(const std::function<bool(const Json&)>& wanted) const;
  /// Waits for a field to contain a text.
  Json wait_for(const char* field, const std::string& part) const;
  /// Waits for a field to have a value.
  Json wait_until(const char* field, const Json& value) const;
  /// Waits for the window to have nothing left to do.
  [[nodiscard]] Json settled() const;
  /// Waits until these settings' result is on the screen.
  void wait_for_flags(const std::string& flags) const;
  /// Waits for two frames between which "opening" or "saving" has got further.
  void wait_for_progress(const char* task) const;
  [[nodiscard]] Json state() const;

  void xdotool(const Words& arguments) const;
  /// Each is seen by a frame before the next.
  void press(const Words& keys) const;
  void point_at(int x, int y) const;
  void click(const char* name) const;
  /// Drags from a control's middle to a fraction of its width.
  void drag(const char* name, double to) const;
  void drag(int from_x, int from_y, int to_x, int to_y) const;
  void type_into(const char* name, const std::string& text) const;
  /// Opens a file dialog by its key, and enters a name.
  void answer_dialog(const char* key, const std::string& name) const;
  /// Enters a name in the dialog that is open.
  void name_file(const std::string& name) const;

  // NOLINTNEXTLINE(modernize-use-nodiscard): putting something there has no answer.
  Finished xclip(const Words& arguments) const;
  /// By the clipboard. A file would join the folder, whose thumbnails then move the picture.
  [[nodiscard]] Image screenshot() const;
  /// So much of the picture from its top left corner, wherever a change of layout has put that.
  [[nodiscard]] Image picture_on_screen(Size size) const;
  /// By the S key.
  [[nodiscard]] Image saved_screenshot() const;

  [[nodiscard]] const std::string& display() const { return display_; }
  /// As xdotool names it.
  [[nodiscard]] std::string window() const;
  Process& process() { return *viewer_; }

 private:
  /// Does something, and waits until a frame has seen it.
  void step(const Words& xdotool_arguments) const;
  void enter(const std::string& text) const;
  [[nodiscard]] Json control(const char* name) const;

  ScratchFolder own_;
  std::optional<Process> server_;
  std::string display_;
  std::unique_ptr<Process> viewer_;
};

}  // namespace gridlens

#pragma once

#include <deque>

#include "app/viewer/opening/opener.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Saves and copies in the background, in the order in which that was asked for. Each gets the
/// window as it was at that moment.
class Exports {
 public:
  explicit Exports(ViewerState& state) : state_(&state) {}

  /// The picture on the screen. A dialog stays with the picture, sweep and replay that it was
  /// opened for.
  void follow(const Picture& shown);
  /// Serves its commands. Throws what failed.
  void advance(const Session& session, const Opener& opener);
  [[nodiscard]] bool busy() const { return background_.busy() || !queue_.empty(); }

  /// Into the current folder, under a name that is not taken.
  void save_screenshot(Image window);
  void copy_screenshot(Image window);
  /// With no path, it goes to the clipboard.
  void export_figure(std::vector<Image> frames, const std::string& path);

 private:
  using Work = std::function<Background::Finish()>;

  [[nodiscard]] Background::Finish remark(const std::string& text) const;
  [[nodiscard]] Work save_picture(const ui::SaveRequest& request, const Session& session);
  [[nodiscard]] ui::SaveOutlook foresee(const std::filesystem::path& path,
                                        bool keeps_location) const;
  [[nodiscard]] Work save_scene(const std::string& path, const Scene& scene) const;
  template <class Data>
  [[nodiscard]] Work save(ui::Kept<Data>& kept, std::shared_ptr<const Data> data,
                          const std::string& path);
  void queue_save(const ui::SaveRequest& request, const Session& session, const Opener& opener);
  void copy_image(const char* what, std::function<std::shared_ptr<const Image>()> image,
                  SaveOptions options);
  void copy_command(const Picture& picture);

  ViewerState* state_;
  Picture subject_;
  bool subject_resized_ = false;
  std::shared_ptr<const Sweep> sweep_;
  std::shared_ptr<const Replay> replay_;
  std::deque<std::pair<std::string, Work>> queue_;  ///< With what the window says meanwhile.
  Progress progress_;
  Background background_;
};

/// The shell command that filters a picture's file as the settings say.
std::string render_line(const Picture& picture, std::optional<Size> size, const Settings& settings);

}  // namespace gridlens

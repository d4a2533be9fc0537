#pragma once

#include "app/commands/commands.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/opening/gallery.hpp"
#include "app/viewer/viewer_state.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

/// Opens the window's pictures, scenes and recordings, one at a time and in the background. Nothing
/// changes until all that a file needs has been loaded.
class Opener {
 public:
  explicit Opener(ViewerState& state);

  /// What the command line names. A file that cannot be opened goes to `complain`, which may throw.
  void open_first(const Job& job, const ViewOptions& options, const std::stop_token& stop,
                  const std::function<void(const Error&)>& complain);

  /// Serves its commands, and follows changes of the picture's file. Throws what failed.
  void advance();
  [[nodiscard]] bool busy() const { return background_.busy() || gallery_.busy(); }

  /// Of the file that is being opened. Any thread may ask.
  [[nodiscard]] float fraction() const { return progress_.fraction; }

  [[nodiscard]] Scene current_scene() const;
  /// Whether the picture is to come up with the last one's zoom and pan.
  [[nodiscard]] bool keeps_view() const { return keeps_view_; }
  /// At the size in use.
  [[nodiscard]] const Picture& picture() const { return held_.shown; }
  [[nodiscard]] const Picture& original() const { return held_.original; }
  [[nodiscard]] std::optional<Size> size() const { return held_.size; }

 private:
  using Work = std::function<Background::Finish()>;
  using Deck = std::vector<Scene>;

  struct Held {
    Picture original;
    std::optional<Size> size;
    Picture shown;
  };

  /// What a scene needs.
  struct Material {
    Held held;
    ui::Kept<Sweep> sweep;
    ui::Kept<Replay> replay;

    void add_recording(const std::string& name);
  };

  [[nodiscard]] Held load(Held held, const std::string& picture, std::optional<Size> size);
  [[nodiscard]] Material load(const Held& held, const Scene& scene);
  void take(const Held& held);
  void take_chosen(const Held& held);
  void take(const Scene& scene, const Material& material);
  template <class Data>
  void offer(ui::Kept<Data>& kept, ui::Kept<Data> Material::* part, const Material& material);
  void await(const std::string& name, std::optional<Stamp> stamp);
  void end_lesson();
  void start_demonstration();
  void end_demonstration();
  [[nodiscard]] std::optional<Size> size_for_a_new_picture() const;

  [[nodiscard]] Work next_work();
  [[nodiscard]] Work open(const std::vector<std::string>& names);
  [[nodiscard]] Work open_pictures(const std::vector<std::string>& names, std::optional<Size> size);
  void take_opened(const std::vector<std::string>& names, const std::vector<std::string>& list,
                   const Held& held);
  [[nodiscard]] Work browse(const std::string& name);
  [[nodiscard]] Work reload();
  [[nodiscard]] Work paste();
  [[nodiscard]] Work resize(std::optional<Size> size);
  [[nodiscard]] Work open_recording(const std::string& name);
  [[nodiscard]] Work open_deck(std::function<Deck()> load_deck, std::size_t index);

  ViewerState* state_;
  Held held_;
  /// What was in the window before the lesson. It has no picture if the lesson's is to stay.
  std::optional<std::pair<Scene, Material>> before_;
  std::optional<Held> put_aside_;  ///< The user's picture, while a built-in lesson shows a sample.
  /// The first screen's settings, and the choice of grid that it has replaced.
  std::optional<std::pair<Settings, std::optional<bool>>> demonstration_;
  bool keeps_view_ = false;
  std::string awaited_;  ///< The folder's picture that was asked for, and could not be opened yet.
  Gallery gallery_;
  Watcher watcher_;
  Progress progress_;
  Background background_;
};

}  // namespace gridlens

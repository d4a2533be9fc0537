#pragma once

#include "app/background.hpp"
#include "app/commands.hpp"
#include "app/io/pictures.hpp"
#include "gpu/core/error.hpp"
#include "ui/state.hpp"

namespace gridlens {

/// Opens and saves the window's pictures, scenes and recordings, one at a time and in the
/// background. Nothing changes until all that a file needs has been loaded.
class Documents {
 public:
  /// `most_side` is the longest that a picture's side may be.
  Documents(ui::State& state, int most_side);

  /// What the command line names. A file that cannot be opened goes to `complain`, which may throw.
  void open_first(const Job& job, const ViewOptions& options,
                  const std::function<void(const Error&)>& complain);

  /// Takes up the state's requests. `result` gives the filtered picture. Throws what failed.
  void advance(const std::function<Image()>& result);
  [[nodiscard]] bool busy() const { return background_.busy(); }
  /// Waits for a save, so that a failure is heard of.
  void finish();

  /// At the size in use.
  [[nodiscard]] const Picture& picture() const { return held_.shown; }

 private:
  using Work = Background::Work;
  using Deck = std::vector<ui::Scene>;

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

  [[nodiscard]] Held load(Held held, const std::string& picture, std::optional<Size> size) const;
  [[nodiscard]] Material load(const Held& held, const ui::Scene& scene) const;
  void take(const Held& held);
  void take(const ui::Scene& scene, const Material& material);
  template <class Data>
  void offer(ui::Kept<Data>& kept, ui::Kept<Data> Material::* part, const Material& material);
  void end_lesson();
  [[nodiscard]] ui::Scene current_scene() const;

  [[nodiscard]] Work next_work(const std::function<Image()>& result);
  [[nodiscard]] Work open(const std::string& name);
  [[nodiscard]] Work open_picture(const std::string& name, std::optional<Size> size);
  [[nodiscard]] Work open_recording(const std::string& name);
  [[nodiscard]] Work open_deck(std::function<Deck()> load_deck, std::size_t index);
  [[nodiscard]] Work save(const ui::SaveRequest& request, const std::function<Image()>& result);
  template <class Data>
  [[nodiscard]] Work save(ui::Kept<Data>& kept, const std::string& path);

  ui::State* state_;
  int most_side_;
  Held held_;
  /// What was in the window before the lesson. It has no picture if the lesson's is to stay.
  std::optional<std::pair<ui::Scene, Material>> before_;
  bool saving_ = false;
  Background background_;
};

}  // namespace gridlens

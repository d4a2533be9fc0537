// How the Opener opens scenes, lessons and recordings.
#include "app/documents/fields.hpp"
#include "app/documents/recordings.hpp"
#include "app/viewer/opening/opener.hpp"
#include "app/viewer/viewer_state.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {

Opener::Material Opener::load(const Held& held, const Scene& scene) {
  Material material;
  const char* key = "recordings";
  try {
    for (const std::string& name : scene.recordings) material.add_recording(name);
    key = scene.picture.empty() ? "size" : "picture";
    material.held = load(held, scene.picture, scene.size);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot open '{}': {}: {}", scene.file, key, error.what()));
  }
  return material;
}

void Opener::Material::add_recording(const std::string& name) {
  Recording recording = load_recording(name);
  if (auto* const swept = std::get_if<Sweep>(&recording)) {
    sweep = ui::keep(std::move(*swept), name);
  } else {
    replay = ui::keep(std::get<Replay>(std::move(recording)), name);
  }
}

/// A measurement that is neither saved nor put by for after the lesson stays.
template <class Data>
void Opener::offer(ui::Kept<Data>& kept, ui::Kept<Data> Material::* part,
                   const Material& material) {
  if (kept.data == (material.*part).data) return;
  const bool put_by = before_ && (before_->second.*part).data == kept.data;
  if (!kept.unsaved() || put_by) {
    kept = material.*part;
  } else if ((material.*part).data) {
    state_->notices.remark("Your measurement is not saved, so no recording has taken its place.");
  }
}

void Opener::take(const Scene& scene, const Material& material) {
  ViewerState& state = *state_;
  take(material.held);
  if (state.results.revision > 0) state.notices.outdate_error();
  offer(state.results.sweep, &Material::sweep, material);
  offer(state.results.replay, &Material::replay, material);
  if (state.results.device_taken) state.commands.push(command::StopMeasuring{});
  state.adopt(scene.settings);
  // Its teaching kernels need bytes, whatever the picture.
  if (scene.settings.teaches()) {
    state.document.settings = for_study(scene.settings, held_.shown.image->samples());
  }
  state.view.layers.cue = scene.cue;
  state.document.pinned = scene.pinned;
  state.view.look = scene.look;
  if (!scene.source.empty()) state.commands.push(command::OpenKernel{scene.source, true});
  if (scene.homework) {
    state.commands.push(
        command::OpenHomework{std::make_shared<const Homework>(*scene.homework), scene.file});
  }
  state.view.wanted_view = ui::WantedView{scene.zoom, scene.centre};
  state.view.trace_step = 0;
  state.view.source_file = {};
  state.view.playback = {};
}

Scene Opener::current_scene() const {
  const ui::State& state = *state_;
  Scene scene{{},
              held_.original.name,
              held_.size,
              {},
              state.document.settings,
              state.document.pinned,
              state.view.look,
              {},
              {},
              {},
              {},
              state.document.settings.own ? state.results.lab.file : ""};
  if (state.lab.homework) {
    scene.homework = *state.lab.homework;
    scene.source.clear();
  }
  scene.look.overlays.grid = state.wants_grid();
  if (state.view.layers.count > 1) {
    scene.cue = {state.view.layers.wanted, state.view.layers.playing};
  }
  if (!held_.original.has_source()) scene.picture.clear();
  if (!state.view.lesson.deck.empty()) {
    scene.words = state.view.lesson.deck[state.view.lesson.index].words;
  }
  for (const std::string& file : {state.results.sweep.file, state.results.replay.file}) {
    if (!file.empty()) scene.recordings.push_back(file);
  }
  if (!state.view.transform.fitted) {
    scene.zoom = state.view.transform.zoom;
    scene.centre = state.view.transform.middle;
  }
  return scene;
}

/// A replay is drawn on the picture, so it brings its settings and its size with it.
Opener::Work Opener::open_recording(const std::string& name) {
  return [this, name, from = held_] {
    Material material;
    material.add_recording(name);
    const auto& replay = material.replay.data;
    material.held = load(from, {}, replay ? replay->origin.image.size : from.size);
    return [this, material] {
      ViewerState& state = *state_;
      take(material.held);
      if (state.results.revision > 0) state.notices.outdate_error();
      state.view.show(material.sweep.data ? Tab::kSweep : Tab::kReplay);
      if (material.sweep.data) {
        state.results.sweep = material.sweep;
        return;
      }
      state.results.replay = material.replay;
      state.adopt(state.results.replay.data->origin);
      state.view.look.model_sms = 0;
      state.view.playback = {};
    };
  };
}

Opener::Work Opener::open_deck(std::function<Deck()> load_deck, std::size_t index) {
  return [this, load_deck = std::move(load_deck), index, held = held_, aside = put_aside_] {
    Deck deck = load_deck();
    const Scene& scene = deck.at(index);
    Material material = load(scene.picture.empty() ? aside.value_or(held) : held, scene);
    return [this, index, deck = std::move(deck), material = std::move(material)] {
      ViewerState& state = *state_;
      const bool lesson = deck.size() > 1 || deck.front().words != SceneWords{};
      if (!lesson) before_.reset();
      if (lesson && !before_) {
        before_.emplace(current_scene(),
                        Material{held_, state.results.sweep, state.results.replay});
        before_->first.look = state.view.look;
        // The student's file is what is gone back to.
        if (std::exchange(before_->first.homework, {})) {
          before_->first.source = state.results.lab.file;
        }
      }
      const bool borrows = deck[index].file.starts_with(kBuiltin) && !deck[index].picture.empty();
      put_aside_ = borrows ? std::optional(put_aside_.value_or(held_)) : std::nullopt;
      take(deck[index], material);
      const auto* const next = state.commands.waiting<command::ShowScene>();
      state.view.lesson = {lesson ? deck : Deck{}, index, next != nullptr ? next->index : index};
    };
  };
}

void Opener::end_lesson() {
  state_->view.lesson = {};
  state_->view.look.controls.reset();
  auto before = std::exchange(before_, {});
  if (!before) return;
  Held& held = before->second.held;
  const Held aside = std::exchange(put_aside_, {}).value_or(Held{});
  const Picture& own = aside.original.image ? aside.original : held_.original;
  if (!held.original.image) held = {own, {}, own};
  take(before->first, before->second);
}

}  // namespace gridlens

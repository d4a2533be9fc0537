#include "app/documents.hpp"

#include "app/io/fields.hpp"
#include "app/io/files.hpp"
#include "app/io/recordings.hpp"
#include "app/io/samples.hpp"
#include "app/io/scenes.hpp"
#include "gpu/core/parse.hpp"
#include "ui/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using ui::Document;
using ui::Scene;

enum class Kind : u8 { kPicture, kScene, kRecording, kFolder };

Kind kind_of(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) return Kind::kFolder;
  if (name.starts_with(kBuiltin)) {
    return name.starts_with("builtin:sweep") || name.starts_with("builtin:replay")
               ? Kind::kRecording
               : Kind::kScene;
  }
  if (extension_of(name) == ".toml") return Kind::kScene;
  return extension_of(name) == ".json" || extension_of(name) == ".csv" ? Kind::kRecording
                                                                       : Kind::kPicture;
}

bool can_save(Document document, const fs::path& path) {
  const std::string ending = extension_of(path);
  if (document == Document::kPicture) return can_save_as(path);
  if (document == Document::kScene) return ending == ".toml";
  return ending == ".json" || (document == Document::kSweep && ending == ".csv");
}

void require_displayable(const std::string& name, Size size, int most_side) {
  checked_size(size.width, size.height);
  if (std::max(size.width, size.height) <= most_side) return;
  throw Error(
      fmt::format("cannot show '{}' at {}×{}: OpenGL here takes at most {} pixels a side; the "
                  "command line can still work on it",
                  name, size.width, size.height, most_side));
}

void save_recording(const Sweep& sweep, const std::string& path) { save_sweep(sweep, path); }
void save_recording(const Replay& replay, const std::string& path) {
  save_text(path, to_recording(replay));
}

/// Flags win over a scene. A block alone does not undo its choice of teaching kernels.
Settings with_flags(const Settings& scene, const std::vector<Assignment>& flags) {
  Settings settings = scene;
  bool kernels_named = false;
  for (const auto& [given, value] : flags) {
    given->parse(settings, value);
    kernels_named = kernels_named || given == &parameter("kernel");
  }
  if (scene.teaches() && !kernels_named) settings.kernels = scene.kernels;
  return settings;
}

std::vector<std::string> inputs_of(const Job& job, Kind kind) {
  std::vector<std::string> names = job.inputs;
  std::erase_if(names, [&](const std::string& name) { return kind_of(name) != kind; });
  return names;
}

}  // namespace

Documents::Documents(ui::State& state, int most_side) : state_(&state), most_side_(most_side) {
  state.dialog.check_save_names_with(can_save);
  for (const Sample& sample : kSamples) state.samples.push_back({sample.name, sample.title});
  for (const Scene& lesson : builtin_lessons()) state.lesson_titles.push_back(lesson.words.title);
  state.builtin_recordings = builtin_names(kRecordingsFolder);
}

void Documents::open_first(const Job& job, const ViewOptions& options,
                           const std::function<void(const Error&)>& complain) {
  ui::State& state = *state_;
  const auto now = [&](const Work& work) {
    try {
      if (work) work()();
      return true;
    } catch (const Error& error) {
      complain(error);
      return false;
    }
  };
  const std::vector<std::string> pictures = inputs_of(job, Kind::kPicture);
  const bool own_picture = !pictures.empty() && now(open_picture(pictures.front(), job.size));

  std::vector<std::string> scenes = inputs_of(job, Kind::kScene);
  scenes.insert(scenes.end(), options.scenes.begin(), options.scenes.end());
  const auto load_deck = [&] {
    Deck deck;
    for (const std::string& name : scenes) {
      std::ranges::move(load_scenes(name), std::back_inserter(deck));
    }
    for (Scene& scene : deck) scene.picture = own_picture ? "" : scene.picture;
    return deck;
  };
  if (!scenes.empty()) now(open_deck(load_deck, 0));
  if (options.lesson) now(open_deck(builtin_lessons, *options.lesson));
  for (const std::string& name : inputs_of(job, Kind::kRecording)) now(open_recording(name));

  if (job.size) now(open_picture({}, job.size));
  if (!held_.shown.image) take(load({}, {}, std::nullopt));
  for (const std::string& folder : inputs_of(job, Kind::kFolder)) state.dialog.choose_in(folder);
  if (pictures.size() > 1) {
    state.notices.remark("One picture is open at a time: this is the first.");
  }

  state.adopt(with_flags(state.settings, job.flags));
  state.look.overlays = options.overlays.value_or(state.look.overlays);
  state.look.tab = options.tab.value_or(state.look.tab);
  if (options.overlays == ui::Overlays{false, false}) state.look.inspector = false;
  if (options.tab) state.look.inspector = true;
  state.requests.size.reset();  // A replay has brought its size, and --size wins over that.
}

void Documents::advance(const std::function<Image()>& result) {
  ui::State& state = *state_;
  if (background_.collect()) state.notices.dismiss_error();
  if (busy()) return;  // A request waits for its turn.
  state.file_work.clear();
  if (!state.requests.size) state.aimed_size = held_.shown.image->size();
  saving_ = state.requests.save.has_value();
  if (Work work = next_work(result)) background_.start(std::move(work));
}

void Documents::finish() {
  if (saving_) background_.wait();
}

Background::Work Documents::next_work(const std::function<Image()>& result) {
  ui::State& state = *state_;
  ui::Requests& requests = state.requests;
  const auto announce = [&](std::string_view verb, const fs::path& path) {
    state.file_work = fmt::format("{} {}…", verb, path.filename().string());
  };
  if (const auto request = std::exchange(requests.save, {})) {
    announce("Saving", request->path);
    return save(*request, result);
  }
  if (const auto name = std::exchange(requests.open, {})) {
    announce("Opening", *name);
    return open(*name);
  }
  if (const auto size = std::exchange(requests.size, {})) {
    return open_picture({}, size->area() > 0 ? size : std::nullopt);
  }
  if (const auto index = std::exchange(requests.lesson, {})) {
    return open_deck(builtin_lessons, *index);
  }
  if (const auto index = std::exchange(requests.scene, {});
      index && *index < state.lesson.deck.size()) {
    return open_deck([deck = state.lesson.deck] { return deck; }, *index);
  }
  if (std::exchange(requests.end_lesson, false)) end_lesson();
  return {};
}

/// With no name it keeps the picture that is held or, at the start, takes the first sample.
Documents::Held Documents::load(Held held, const std::string& picture,
                                std::optional<Size> size) const {
  const bool other = !held.original.image || (!picture.empty() && picture != held.original.name);
  if (!other && size == held.size) return held;
  const Picture original =
      other ? load_picture(picture.empty() ? kSamples.front().name : picture) : held.original;
  require_displayable(original.name, size.value_or(original.image->size()), most_side_);
  return {original, size, resized(original, size)};
}

Documents::Material Documents::load(const Held& held, const Scene& scene) const {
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

void Documents::Material::add_recording(const std::string& name) {
  Recording recording = load_recording(name);
  if (auto* const swept = std::get_if<Sweep>(&recording)) {
    sweep = ui::keep(std::move(*swept), name);
  } else {
    replay = ui::keep(std::get<Replay>(std::move(recording)), name);
  }
}

void Documents::take(const Held& held) {
  const std::string& name = held.original.name;
  if (name != held_.original.name) {
    state_->dialog.follow(is_sample(name) ? name.substr(name.find(':') + 1) : name);
  }
  held_ = held;
  state_->resized = held_.shown.image != held_.original.image;
}

/// A measurement that is neither saved nor put by for after the lesson stays.
template <class Data>
void Documents::offer(ui::Kept<Data>& kept, ui::Kept<Data> Material::* part,
                      const Material& material) {
  if (kept.data == (material.*part).data) return;
  const bool put_by = before_ && (before_->second.*part).data == kept.data;
  if (!kept.unsaved() || put_by) {
    kept = material.*part;
  } else if ((material.*part).data) {
    state_->notices.remark("Your measurement is not saved, so no recording has taken its place.");
  }
}

void Documents::take(const Scene& scene, const Material& material) {
  ui::State& state = *state_;
  take(material.held);
  offer(state.sweep, &Material::sweep, material);
  offer(state.replay, &Material::replay, material);
  state.requests.cancel = state.device_taken;
  state.adopt(scene.settings);
  state.pinned = scene.pinned;
  state.look = scene.look;
  state.wanted_view = ui::WantedView{scene.zoom, scene.centre};
  state.trace_step = 0;
  state.source_file = {};
  state.playback = {};
}

Scene Documents::current_scene() const {
  const ui::State& state = *state_;
  Scene scene{{},           held_.original.name, held_.size, {}, state.settings,
              state.pinned, state.look,          {},         {}, {}};
  if (!state.lesson.deck.empty()) scene.words = state.lesson.deck[state.lesson.index].words;
  for (const std::string& file : {state.sweep.file, state.replay.file}) {
    if (!file.empty()) scene.recordings.push_back(file);
  }
  if (!state.view.fitted) {
    scene.zoom = state.view.zoom;
    scene.centre = state.view.middle;
  }
  return scene;
}

Background::Work Documents::open(const std::string& name) {
  switch (kind_of(name)) {
    case Kind::kFolder: state_->dialog.choose_in(name); return {};
    case Kind::kScene: return open_deck([name] { return load_scenes(name); }, 0);
    case Kind::kRecording: return open_recording(name);
    case Kind::kPicture: break;
  }
  // A lesson's words are about its size.
  return open_picture(name, state_->lesson.deck.empty() ? std::nullopt : held_.size);
}

/// With no name, it only changes the size.
Background::Work Documents::open_picture(const std::string& name, std::optional<Size> size) {
  return [this, name, size, from = name.empty() ? held_ : Held{}] {
    return [this, name, held = load(from, name, size)] {
      take(held);
      if (before_ && !name.empty()) before_->second.held = {};
    };
  };
}

/// A replay is drawn on the picture, so it brings its settings and its size with it.
Background::Work Documents::open_recording(const std::string& name) {
  return [this, name, from = held_] {
    Material material;
    material.add_recording(name);
    const auto& replay = material.replay.data;
    material.held = load(from, {}, replay ? replay->origin.image.size : from.size);
    return [this, material] {
      ui::State& state = *state_;
      take(material.held);
      state.look.inspector = true;
      state.look.tab = material.sweep.data ? ui::Tab::kSweep : ui::Tab::kReplay;
      if (material.sweep.data) {
        state.sweep = material.sweep;
        return;
      }
      state.replay = material.replay;
      state.adopt(state.replay.data->origin);
      state.look.model_sms = 0;
      state.playback = {};
    };
  };
}

Background::Work Documents::open_deck(std::function<Deck()> load_deck, std::size_t index) {
  return [this, load_deck = std::move(load_deck), index, from = held_] {
    Deck deck = load_deck();
    Material material = load(from, deck.at(index));
    return [this, index, deck = std::move(deck), material = std::move(material)] {
      ui::State& state = *state_;
      const bool lesson = deck.size() > 1 || deck.front().words != ui::Words{};
      if (!lesson) before_.reset();
      if (lesson && !before_) {
        before_.emplace(current_scene(), Material{held_, state.sweep, state.replay});
      }
      take(deck[index], material);
      state.lesson = {lesson ? deck : Deck{}, index, state.requests.scene.value_or(index)};
    };
  };
}

void Documents::end_lesson() {
  state_->lesson = {};
  auto before = std::exchange(before_, {});
  if (!before) return;
  Held& held = before->second.held;
  if (!held.original.image) held = {held_.original, {}, held_.original};
  take(before->first, before->second);
}

template <class Data>
Background::Work Documents::save(ui::Kept<Data>& kept, const std::string& path) {
  return [this, &kept, path, data = kept.data] {
    save_recording(*data, path);
    return [this, &kept, path, data] {
      if (kept.data == data && extension_of(path) == ".json") kept.file = path;
      state_->notices.remark(fmt::format("Saved {}", path));
    };
  };
}

Background::Work Documents::save(const ui::SaveRequest& request,
                                 const std::function<Image()>& result) {
  ui::State& state = *state_;
  const std::string& path = request.path;
  if (request.document == Document::kSweep) return save(state.sweep, path);
  if (request.document == Document::kReplay) return save(state.replay, path);
  const auto saved = [&state, path](const std::string& remark) {
    return [&state, path, remark] {
      state.notices.remark(remark.empty() ? fmt::format("Saved {}", path)
                                          : fmt::format("Saved. {}", remark));
    };
  };
  if (request.document == Document::kPicture) {
    const std::string scaled =
        state.resized ? fmt::format(" It is of the picture as scaled to {}.", ui::by(state.source))
                      : "";
    return [saved, path, scaled, image = std::make_shared<const Image>(result())] {
      const std::string lost = save_image(*image, path);
      return saved(lost.empty() ? std::string(trimmed(scaled)) : lost + '.' + scaled);
    };
  }
  const bool unsaved = state.sweep.unsaved() || state.replay.unsaved();
  return [saved, path, unsaved, scene = current_scene()] {
    save_scene(scene, path);
    return saved(
        unsaved ? "A sweep or replay is part of a scene only once it has a file of its own." : "");
  };
}

}  // namespace gridlens

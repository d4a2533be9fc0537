#include "app/viewer/opening/opener.hpp"

#include "app/documents/fields.hpp"
#include "app/documents/recordings.hpp"
#include "app/documents/scene_file.hpp"
#include "app/io/clipboard.hpp"
#include "app/io/facts.hpp"
#include "app/io/folders.hpp"
#include "app/io/kernel_file.hpp"
#include "app/io/samples/samples.hpp"
#include "app/io/saving/animation.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/parameters.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using ui::FileKind;

/// A folder stands for its pictures.
enum class Kind : u8 { kPicture, kScene, kRecording, kKernel };

Kind kind_of(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) return Kind::kPicture;
  if (name.starts_with(kBuiltin)) {
    return name.starts_with("builtin:sweep") || name.starts_with("builtin:replay")
               ? Kind::kRecording
               : Kind::kScene;
  }
  if (names_a_kernel(name)) return Kind::kKernel;
  const std::string ending = extension_of(name);
  if ((ending != ".toml" && ending != ".json" && ending != ".csv") || begins_as_picture(name)) {
    return Kind::kPicture;
  }
  return ending == ".toml" ? Kind::kScene : Kind::kRecording;
}

bool can_save(FileKind document, const fs::path& path) {
  const std::string ending = extension_of(path);
  if (document == FileKind::kPicture) return can_save_as(path);
  if (document == FileKind::kFigure || document == FileKind::kDiagram) {
    return can_save_as(path) || can_animate(path);
  }
  if (document == FileKind::kScene) return ending == ".toml";
  if (document == FileKind::kKernel) return names_a_kernel(path);
  return ending == ".json" || (document == FileKind::kSweep && ending == ".csv");
}

bool looks_openable(const fs::path& path) {
  return looks_like_picture(path) || names_a_kernel(path) || extension_of(path) == ".toml" ||
         extension_of(path) == ".json";
}

void apply_flags(ViewerState& state, const Job& job, const ViewOptions& options, bool from_scene) {
  state.adopt(with_flags(state.document.settings, job.flags));
  state.view.look.overlays = options.overlays.value_or(state.view.look.overlays);
  state.view.look.tab = options.tab.value_or(state.view.look.tab);
  if (options.overlays == Overlays{false, false}) state.view.look.inspector = false;
  if (options.errors) state.view.look.errors = options.errors;
  const bool numbers = options.errors ||
                       (!from_scene && (state.document.settings.steps.end_in_codec() ||
                                        state.document.settings.steps.last_measuring() != nullptr));
  if (numbers && !options.tab) state.view.suggest(Tab::kNumbers);
  if (options.tab || (options.errors && options.overlays != Overlays{false, false}) ||
      options.diagram) {
    state.view.enter(options.tab == Tab::kLab ? Workspace::kLab : Workspace::kInspect);
  }
  if (options.workspace) state.view.enter(*options.workspace);
  if (job.layer) state.view.layers.cue = {job.layer, false};
  if (options.unattended()) state.view.layers.cue.playing = false;
}

bool asks_for_nothing(const Job& job, const ViewOptions& options) {
  return job.inputs.empty() && job.flags.empty() && job.source.empty() && job.exercise == nullptr &&
         options.scenes.empty() && !options.lesson && !options.tab && options.result.empty() &&
         options.against.empty();
}

void remark_on_hidden(const Picture& picture, ui::Notices& notices) {
  const FileTraits& traits = *picture.traits;
  if (traits.matte) {
    notices.remark("It has light where its alpha is 0, so it is shown over black.");
  } else if (traits.integers && traits.integers->is_signed) {
    notices.remark(
        "Its values are signed: those below zero show as black, and are kept in a TIFF.");
  } else if (!traits.extras.empty() && picture.format != "raw") {
    notices.remark(
        fmt::format("The file also holds {}, which cannot be shown.", listed(traits.extras)));
  }
}

std::vector<std::string> those_of(Kind kind, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return kind_of(name) != kind; });
  return names;
}

}  // namespace

Opener::Opener(ViewerState& state) : state_(&state), gallery_(state) {
  progress_.accepts_part = true;
  state.dialog.judge_names_with(looks_openable, can_save);
  for (const Sample& sample : kSamplePictures) {
    state.results.samples.push_back({sample.name, sample.title});
  }
  for (const Scene& lesson : builtin_lessons()) {
    state.results.lessons.push_back(lesson.words);
  }
  state.results.builtin_recordings = builtin_names(kRecordingsFolder);
}

void Opener::open_first(const Job& job, const ViewOptions& options, const std::stop_token& stop,
                        const std::function<void(const Error&)>& complain) {
  ViewerState& state = *state_;
  progress_.stop = stop;
  const auto now = [&](const Work& work) {
    try {
      work()();
    } catch (const Error& error) {
      complain(error);
    }
  };
  const std::vector<std::string> pictures = those_of(Kind::kPicture, job.inputs);
  std::error_code ignored;
  const bool one_file = pictures.size() == 1 && fs::is_regular_file(pictures.front(), ignored);
  const std::optional<Stamp> stamp = one_file ? stamp_of(pictures.front()) : std::nullopt;
  if (!pictures.empty()) now(open_pictures(pictures, job.size));
  const bool own_picture = held_.shown.image != nullptr;
  // A screenshot of one file does not give its neighbours away.
  if (options.screenshot && (one_file || pictures.empty())) state.view.strip = false;

  std::vector<std::string> scenes = those_of(Kind::kScene, job.inputs);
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
  for (const std::string& name : those_of(Kind::kRecording, job.inputs)) now(open_recording(name));

  if (job.size) now(resize(job.size));
  if (!held_.shown.image) take(load({}, {}, std::nullopt));
  if (one_file && !own_picture) {
    gallery_.choose(pictures_beside(pictures.front()), folder_of(pictures.front()));
    state.view.folder.point_at(pictures.front());
    await(pictures.front(), stamp);
  }

  state.results.aimed_size = held_.shown.image->size();
  apply_flags(state, job, options, !scenes.empty() || options.lesson);
  if (asks_for_nothing(job, options)) start_demonstration();
  state.commands
      .take<command::ScalePicture>();  // A replay has brought its size, and --size wins over that.
}

/// With no file, the first screen shows what the program is.
void Opener::start_demonstration() {
  ViewerState& state = *state_;
  const Settings settings = from_flags(kDemonstration);
  state.adopt(settings);
  std::optional<bool>& grid = state.view.look.overlays.grid;
  demonstration_.emplace(settings, std::exchange(grid, grid.value_or(true)));
}

/// The user's first picture comes up clean, unless they have taken the settings over.
void Opener::end_demonstration() {
  const auto ended = std::exchange(demonstration_, {});
  if (!ended) return;
  if (state_->document.settings == ended->first) state_->adopt(Settings{});
  if (state_->view.look.overlays.grid == true) state_->view.look.overlays.grid = ended->second;
}

void Opener::advance() {
  constexpr float kPatienceMs = 300;
  ViewerState& state = *state_;
  ui::Commands& commands = state.commands;
  if (commands.waiting<command::Open>() != nullptr) commands.take<command::Browse>();
  const bool browsing = commands.waiting<command::Browse>() != nullptr;
  // A short load is left to finish, or a held key would never show anything.
  const bool overtaken = (browsing || commands.waiting<command::Open>() != nullptr) &&
                         state.results.opening && background_.milliseconds() > kPatienceMs;
  if (commands.take<command::StopOpening>() || overtaken) {
    background_.stop();
    if (!browsing) state.view.folder.point_at(held_.original.name);
  }
  const std::optional<ui::Task> running = std::exchange(state.results.opening, {});
  background_.collect();
  if (background_.busy()) {  // A command waits for its turn.
    state.results.opening = running;
  } else {
    if (commands.waiting<command::ScalePicture>() == nullptr) {
      state.results.aimed_size = held_.shown.image->size();
    }
    progress_.fraction = 0;
    progress_.accepts_part = true;
    if (Work work = next_work()) {
      background_.start([this, work = std::move(work)](const std::stop_token& stop) {
        progress_.stop = stop;
        return work();
      });
    }
  }
  gallery_.advance(!background_.busy() && state.results.up_to_date);
}

Opener::Work Opener::next_work() {
  ViewerState& state = *state_;
  const auto announce = [&](const fs::path& path) {
    state.results.opening =
        ui::Task{"Opening " + path.filename().string(), &progress_.fraction, {}};
  };
  using namespace command;
  Work work;
  bool reloads = false;
  const auto serve_next = [&] {
    return state.commands
        .serve_next<Open, Browse, Paste, ScalePicture, StartLesson, ShowScene, EndLesson, Reload>(
            [&](const Open& wanted) {
              announce(wanted.names.front());
              work = open(wanted.names);
            },
            [&](const Browse& wanted) {
              announce(wanted.path);
              work = browse(wanted.path);
            },
            [&](Paste) {
              announce("the clipboard");
              work = paste();
            },
            [&](ScalePicture wanted) {
              if (wanted.size.area() > 0) state.results.aimed_size = wanted.size;
              work = resize(wanted.size.area() > 0 ? std::optional(wanted.size) : std::nullopt);
            },
            [&](StartLesson wanted) { work = open_deck(builtin_lessons, wanted.index); },
            [&](ShowScene wanted) {
              const Deck& deck = state.view.lesson.deck;
              if (wanted.index < deck.size()) {
                work = open_deck([deck] { return deck; }, wanted.index);
              }
            },
            [&](EndLesson) { end_lesson(); }, [&](Reload) { reloads = true; });
  };
  while (!work && !reloads && serve_next()) continue;
  if (work || (!reloads && !watcher_.take_change())) return work;
  if (awaited_.empty() && !held_.original.stamp) return {};
  state.thumbnails.recheck = true;
  announce(awaited_.empty() ? held_.original.name : awaited_);
  if (awaited_.empty()) return reload();
  return browse(awaited_);
}

/// With no name it keeps the picture that is held or, at the start, takes the first sample.
Opener::Held Opener::load(Held held, const std::string& picture, std::optional<Size> size) {
  const bool other = !held.original.image || (!picture.empty() && picture != held.original.name);
  if (!other && size == held.size) return held;
  const Picture original =
      other ? gallery_.load(picture.empty() ? kSamplePictures.front().name : picture, progress_)
            : held.original;
  return {original, size, resized(original, size)};
}

void Opener::take(const Held& held) {
  const Picture& picture = held.original;
  const std::string& name = picture.name;

  if (!std::exchange(awaited_, {}).empty() || picture.image != held_.original.image) {
    watcher_.watch(picture.stamp ? name : "", picture.stamp);
    state_->results.kept_back =
        picture.traits->cut_short ? "The file is cut short: this is what it has." : "";
    if (name != held_.original.name) remark_on_hidden(picture, state_->notices);
    gallery_.follow(picture);
  }
  if (held.shown.image != held_.shown.image) keeps_view_ = false;
  held_ = held;
  state_->results.resized = held_.shown.image != held_.original.image;
}

/// One that the user has chosen, which also outlasts a lesson.
void Opener::take_chosen(const Held& held) {
  const auto file_of = [](const Picture& picture) {
    std::error_code no_current_folder;
    return picture.stamp
               ? (fs::current_path(no_current_folder) / picture.name).lexically_normal().string()
               : "";
  };
  const std::string to = file_of(held.original);
  if (state_->results.revision > 0 && (to.empty() || to != file_of(held_.original))) {
    state_->change_picture(file_of(held_.original), to);
  }
  take(held);
  if (!is_sample(held.original.name) && state_->view.lesson.deck.empty()) end_demonstration();
  keeps_view_ = state_->view.keep_view;
  if (before_) before_->second.held = {};
  put_aside_.reset();
  if (state_->results.revision > 0) state_->notices.outdate_error();
}

void Opener::await(const std::string& name, std::optional<Stamp> stamp) {
  awaited_ = name;
  watcher_.watch(name, stamp);
  state_->view.folder.away = true;
  state_->results.kept_back = fmt::format("This is not {}, which cannot be opened as it is.",
                                          fs::path(name).filename().string());
}

/// A lesson's words are about its size.
std::optional<Size> Opener::size_for_a_new_picture() const {
  return state_->view.lesson.deck.empty() ? std::nullopt : held_.size;
}

/// Of several names, the pictures count or, with none, the first.
Opener::Work Opener::open(const std::vector<std::string>& names) {
  const std::vector<std::string> pictures = those_of(Kind::kPicture, names);
  if (!pictures.empty()) return open_pictures(pictures, size_for_a_new_picture());
  const std::string& name = names.front();
  if (kind_of(name) == Kind::kRecording) return open_recording(name);
  if (kind_of(name) == Kind::kKernel) {
    return
        [this, name] { return [this, name] { state_->commands.push(command::OpenKernel{name}); }; };
  }
  return open_deck([name] { return load_scenes(name); }, 0);
}

/// The first that can be opened is. A folder with no pictures goes to the dialog.
Opener::Work Opener::open_pictures(const std::vector<std::string>& names,
                                   std::optional<Size> size) {
  return [this, names, size, by_date = state_->view.sorts_by_date]() -> Background::Finish {
    const std::vector<std::string> given = with_folders_opened(names);
    std::vector<std::string> paths = given;
    if (by_date) sort_by_date(paths, progress_.stop);
    if (paths.empty()) return [this, names] { state_->dialog.choose_in(names.front()); };
    Held held;
    std::string first_failure;
    for (std::size_t i = 0; i < paths.size() && !held.shown.image; ++i) {
      try {
        held = load({}, paths[i], size);
      } catch (const Error& error) {
        if (i == 0) first_failure = error.what();
      }
    }
    if (!held.shown.image) throw Error(first_failure);
    const bool one_file = paths.size() == 1 && paths == names;
    const std::vector list =
        one_file && held.original.stamp ? pictures_beside(names.front()) : given;
    return [this, names, list, held, first_failure] {
      take_opened(names, list, held);
      if (!first_failure.empty()) throw Error(first_failure);
    };
  };
}

void Opener::take_opened(const std::vector<std::string>& names,
                         const std::vector<std::string>& list, const Held& held) {
  const Picture& picture = held.original;
  const bool alone = names.size() == 1;
  gallery_.choose(list, alone && picture.stamp ? folder_of(picture.name) : "");
  take_chosen(held);
  gallery_.follow(picture);
  if (!picture.stamp) return;
  state_->preferences.note_recent(
      fs::absolute(alone ? names.front() : picture.name).lexically_normal());
}

Opener::Work Opener::browse(const std::string& name) {
  return [this, name, size = size_for_a_new_picture()]() -> Background::Finish {
    const std::optional<Stamp> stamp = stamp_of(name);
    try {
      return [this, held = load({}, name, size)] { take_chosen(held); };
    } catch (const Error& error) {
      return [this, name, stamp, error] {
        await(name, stamp);
        throw Error(error.what());
      };
    }
  };
}

/// A file that is half written fails here, and is tried again when more of it has come.
Opener::Work Opener::reload() {
  progress_.accepts_part = held_.original.traits->cut_short;
  return [this, name = held_.original.name, size = held_.size]() -> Background::Finish {
    try {
      return [this, held = load({}, name, size)] {
        take(held);
        keeps_view_ = true;
      };
    } catch (const Error& error) {
      return [this, cause = std::string(error.what())] {
        state_->results.kept_back = "The last good picture stays: " + cause;
      };
    }
  };
}

Opener::Work Opener::paste() {
  return [this, size = size_for_a_new_picture()]() -> Background::Finish {
    const Pasted pasted = gridlens::paste();
    if (!pasted.files.empty()) {
      return [this, files = pasted.files] { state_->commands.push(command::Open{files}); };
    }
    const Picture picture = decode_picture("pasted picture", pasted.picture, progress_);
    return [this, held = Held{picture, size, resized(picture, size)}] { take_chosen(held); };
  };
}

Opener::Work Opener::resize(std::optional<Size> size) {
  return [this, size, from = held_] { return [this, held = load(from, {}, size)] { take(held); }; };
}

}  // namespace gridlens

#include "app/viewer/jobs/exports.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "app/documents/recordings.hpp"
#include "app/documents/scene_file.hpp"
#include "app/io/clipboard.hpp"
#include "app/io/samples/samples.hpp"
#include "app/saving_rules.hpp"
#include "app/viewer/jobs/figures.hpp"
#include "gpu/core/support/glib_text.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using ui::FileKind;

void save_recording(const Sweep& sweep, const std::string& path) { save_sweep(sweep, path); }
void save_recording(const Replay& replay, const std::string& path) {
  save_text(path, to_recording(replay));
}

std::string shell_word(const std::string& text) {
  return GlibText(g_shell_quote(text.c_str())).get();
}

/// The source's own format or, where that cannot be written, the nearest.
std::string ending_for(const Picture& picture) {
  const SavedFormat* const format =
      saved_format(picture.format == "heic" ? ".jpg" : '.' + picture.format);
  if (format == nullptr) return lossless_ending(picture.saved_depth());
  return format->ending;
}

}  // namespace

std::string render_line(const Picture& picture, std::optional<Size> size,
                        const Settings& settings) {
  const std::string& file = picture.name;
  const bool sample = is_sample(file);
  std::string stem = naming_path(file).stem();
  if (stem.starts_with('-')) stem.insert(0, "./");
  std::error_code no_current_folder;
  const fs::path whole = fs::absolute(file, no_current_folder);
  std::string line = fmt::format(
      "gridlens render {} -o {}", shell_word(sample || no_current_folder ? file : whole.string()),
      shell_word(stem + "-filtered" + lossless_ending(picture.saved_depth())));
  if (size) line += fmt::format(" --size {}x{}", size->width, size->height);
  if (picture.layer > 0) line += fmt::format(" --layer {}", picture.layer);
  const std::string flags = to_flags(settings);
  return flags.empty() ? line : line + ' ' + flags;
}

void Exports::follow(const Picture& shown) {
  if (state_->dialog.is_open() || state_->commands.waiting<command::Save>() != nullptr) return;
  sweep_ = state_->results.sweep.data;
  replay_ = state_->results.replay.data;
  if (shown.image == subject_.image) return;
  subject_ = shown;
  subject_resized_ = state_->results.resized;
  state_->dialog.follow({naming_path(shown.name), ending_for(shown), kSavedEndings,
                         std::bind_front(&Exports::foresee, this)});
}

ui::SaveOutlook Exports::foresee(const fs::path& path, bool keeps_location) const {
  const SavedFormat* const format = saved_format(extension_of(path));
  if (format == nullptr) return {};
  SaveOptions options = save_options(subject_, state_->document.settings, path);
  ui::SaveOutlook outlook;
  outlook.offers_location = format->has(SavedFormat::kTags) &&
                            options.metadata != KeptMetadata::kAll && options.traits.has_location();
  if (keeps_location) options.metadata = KeptMetadata::kAll;
  std::vector<std::string> names =
      left_out(*format, !state_->results.plan.source().opaque, options);
  if (subject_.layers > 1) {
    names.insert(names.begin(), fmt::format("all but layer {}", subject_.layer));
  }
  if (!names.empty()) outlook.left_out = fmt::format("This file will leave out {}.", listed(names));
  if (format->has(SavedFormat::kQuality)) outlook.usual_quality = options.quality_in(*format);
  if (const std::string why = why_irreplaceable(subject_, path); !why.empty()) {
    outlook.refusal =
        fmt::format("The open file cannot be replaced: {}. Choose another name.", why);
  }
  return outlook;
}

void Exports::advance(const Session& session, const Opener& opener) {
  ui::Commands& commands = state_->commands;
  if (const auto request = commands.take<command::Save>()) {
    queue_save(*request, session, opener);
  }
  if (commands.take<command::CopyResult>()) {
    const Picture& shown = session.shown();
    auto result = session.result(shown, state_->document.settings);
    SaveOptions options{.metadata = KeptMetadata::kNone};
    options.traits.colour_space = shown.traits->colour_space;
    options.traits.pixel_height = state_->view.transform.pixel_height;
    copy_image("filtered picture", [result] { return result().image; }, options);
  }
  if (commands.take<command::CopyCommandLine>()) copy_command(session.shown());

  const std::optional<ui::Task> running = std::exchange(state_->results.saving, {});
  background_.collect();
  if (background_.busy()) {
    state_->results.saving = running;
  } else if (!queue_.empty()) {
    progress_.fraction = 0;
    state_->results.saving = ui::Task{queue_.front().first, &progress_.fraction, {}};
    background_.start(
        [work = std::move(queue_.front().second)](const std::stop_token&) { return work(); });
    queue_.pop_front();
  }
}

Background::Finish Exports::remark(const std::string& text) const {
  return [state = state_, text] { state->notices.remark(text); };
}

void Exports::queue_save(const ui::SaveRequest& request, const Session& session,
                         const Opener& opener) {
  const std::string& path = request.path;
  const auto add = [&](Work work) {
    state_->notices.dismiss_error();
    queue_.emplace_back("Saving " + fs::path(path).filename().string(), std::move(work));
  };
  switch (request.document) {
    case FileKind::kPicture: add(save_picture(request, session)); break;
    case FileKind::kScene: add(save_scene(path, opener.current_scene())); break;
    case FileKind::kSweep: add(save(state_->results.sweep, sweep_, path)); break;
    case FileKind::kReplay: add(save(state_->results.replay, replay_, path)); break;
    case FileKind::kFigure:
    case FileKind::kDiagram:
      if (is_same_file(session.shown().name, path) || is_same_file(state_->view.other_file, path)) {
        throw Error(
            fmt::format("cannot save '{}': a figure never replaces a picture that is open", path));
      }
      state_->commands.push(command::Figure{path, request.document == FileKind::kDiagram});
      break;
    case FileKind::kKernel: state_->commands.push(command::SaveKernel{path}); break;
  }
}

Exports::Work Exports::save_picture(const ui::SaveRequest& request, const Session& session) {
  const std::string& path = request.path;
  const SavedFormat format = require_save_format(path);
  std::string notes;
  if (subject_resized_) {
    notes = fmt::format(" It is of the picture as scaled to {}.", ui::by(subject_.image->size()));
  }
  if (state_->document.settings.filters() && is_same_file(session.shown().name, path)) {
    notes += " It is the open picture, so the filters now act on their own result: R resets them.";
  }
  const Settings settings = for_saving(state_->document.settings, format);
  if (subject_.layers > 1) notes += fmt::format(" It holds only layer {}.", subject_.layer);
  if (settings.steps.end_in_codec() && !state_->results.plan.source().opaque) {
    notes += fmt::format(" {}.", kBc1DropsAlpha);
  }
  SaveOptions options = save_options(subject_, settings, path);
  options.quality = request.quality;
  if (request.keeps_location) options.metadata = KeptMetadata::kAll;
  return [this, path, notes, settings, options,
          result = session.result(source_for(subject_, format), settings)]() mutable {
    const auto [image, blocks] = naming("save", path, std::cref(result));
    options.blocks = blocks;
    filter_matte(options.traits, settings);
    const std::vector<std::string> lost = save_image(*image, path, options, progress_);
    if (!lost.empty()) notes.insert(0, fmt::format(" It leaves out {}.", listed(lost)));
    return remark(notes.empty() ? "Saved " + path : "Saved." + notes);
  };
}

Exports::Work Exports::save_scene(const std::string& path, const Scene& scene) const {
  const bool unsaved = state_->results.sweep.unsaved() || state_->results.replay.unsaved();
  return [this, path, unsaved, scene] {
    gridlens::save_scene(scene, path);
    return remark(
        unsaved ? "Saved. A sweep or replay is part of a scene only once it has a file of its own."
                : "Saved " + path);
  };
}

template <class Data>
Exports::Work Exports::save(ui::Kept<Data>& kept, std::shared_ptr<const Data> data,
                            const std::string& path) {
  if (!data) throw Error("there is no measurement to save");
  return [this, &kept, path, data = std::move(data)] {
    save_recording(*data, path);
    return [this, &kept, path, data] {
      if (kept.data == data && extension_of(path) == ".json") kept.file = path;
      state_->notices.remark("Saved " + path);
    };
  };
}

void Exports::save_screenshot(Image window) {
  const std::string wanted =
      fmt::format("gridlens-{:%Y%m%d-%H%M%S}.png", fmt::localtime(std::time(nullptr)));
  queue_.emplace_back(
      "Saving " + wanted, [this, wanted, image = std::make_shared<const Image>(std::move(window))] {
        const fs::path path =
            naming("save", wanted, [&] { return fs::absolute(claim_new_file(wanted)); });
        try {
          save_image(*image, path, {.mark = kScreenshotMark}, progress_);
        } catch (const Error&) {
          std::error_code ignored;
          fs::remove(path, ignored);
          throw;
        }
        return remark("Saved " + path.string());
      });
}

void Exports::copy_screenshot(Image window) {
  copy_image("screenshot",
             [image = std::make_shared<const Image>(std::move(window))] { return image; }, {});
}

void Exports::export_figure(std::vector<Image> frames, const std::string& path) {
  const auto kept = std::make_shared<const std::vector<Image>>(std::move(frames));
  if (path.empty()) {
    copy_image("figure", [kept] { return std::shared_ptr<const Image>(kept, kept->data()); }, {});
    return;
  }
  queue_.emplace_back("Saving " + fs::path(path).filename().string(), [this, kept, path] {
    save_figure(*kept, path);
    return remark("Saved " + path);
  });
}

void Exports::copy_image(const char* what, std::function<std::shared_ptr<const Image>()> image,
                         SaveOptions options) {
  queue_.emplace_back(fmt::format("Copying the {}", what), [this, what, image = std::move(image),
                                                            options = std::move(options)] {
    naming("copy", what, [&] {
      copy_png(encode_image(*image(), *saved_format(".png"), options, progress_).bytes);
    });
    return remark(fmt::format("Copied the {}", what));
  });
}

void Exports::copy_command(const Picture& picture) {
  if (!picture.has_source()) {
    state_->notices.error(
        "a pasted or piped picture has no file for a command to name: save it first");
    return;
  }
  const std::optional<Size> size =
      state_->results.resized ? std::optional(state_->results.source) : std::nullopt;
  std::string line = render_line(picture, size, state_->document.settings);
  if (state_->document.settings.own) {
    line += " --source " + shell_word(state_->results.lab.file);
    KernelFlags flags = state_->lab.flags;
    flags.block.reset();  // The settings have it.
    for (const std::string& word : flags.words()) line += ' ' + shell_word(word);
  }
  queue_.emplace_back("Copying the command", [this, line] {
    copy_text(line);
    return remark("Copied: " + line);
  });
}

}  // namespace gridlens

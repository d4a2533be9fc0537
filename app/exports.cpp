#include "app/exports.hpp"

#include <fmt/chrono.h>

#include <ctime>

#include "app/io/clipboard.hpp"
#include "app/io/recordings.hpp"
#include "app/io/samples.hpp"
#include "app/io/saving.hpp"
#include "app/io/scenes.hpp"
#include "ui/glib_text.hpp"
#include "ui/saved_formats.hpp"
#include "ui/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using ui::Document;

void save_recording(const Sweep& sweep, const std::string& path) { save_sweep(sweep, path); }
void save_recording(const Replay& replay, const std::string& path) {
  save_text(path, to_recording(replay));
}

std::string shell_word(const std::string& text) {
  return GlibText(g_shell_quote(text.c_str())).get();
}

}  // namespace

std::string render_line(const Picture& picture, std::optional<Size> size,
                        const Settings& settings) {
  const std::string& file = picture.name;
  const bool sample = is_sample(file);
  std::string stem = naming_path(file).stem();
  if (stem.starts_with('-')) stem.insert(0, "./");
  std::string line = fmt::format("gridlens render {} -o {}",
                                 shell_word(sample ? file : fs::absolute(file).string()),
                                 shell_word(stem + "-filtered" + usual_ending(picture.depth)));
  if (size) line += fmt::format(" --size {}x{}", size->width, size->height);
  if (picture.layer > 0) line += fmt::format(" --layer {}", picture.layer);
  const std::string flags = to_flags(settings);
  return flags.empty() ? line : line + ' ' + flags;
}

void Exports::follow(const Picture& shown) {
  if (state_->dialog.is_open() || state_->requests.save || shown.image == subject_.image) return;
  subject_ = shown;
  subject_resized_ = state_->resized;
  state_->dialog.follow(naming_path(shown.name), shown.depth);
}

void Exports::advance(const Session& session, const Documents& documents) {
  ui::Requests& requests = state_->requests;
  if (const auto request = std::exchange(requests.save, {})) {
    queue_save(*request, session, documents);
  }
  if (std::exchange(requests.copy_result, false)) {
    copy_image("filtered picture", [result = session.result(session.shown(), state_->settings)] {
      return result().image;
    });
  }
  if (std::exchange(requests.copy_command, false)) copy_command(session.shown());

  const std::optional<ui::Task> running = std::exchange(state_->saving, {});
  background_.collect();
  if (background_.busy()) {
    state_->saving = running;
  } else if (!queue_.empty()) {
    progress_.fraction = 0;
    state_->saving = ui::Task{queue_.front().first, &progress_.fraction, {}};
    background_.start(std::move(queue_.front().second));
    queue_.pop_front();
  }
}

Background::Finish Exports::remark(const std::string& text) const {
  return [state = state_, text] { state->notices.remark(text); };
}

void Exports::queue_save(const ui::SaveRequest& request, const Session& session,
                         const Documents& documents) {
  const std::string& path = request.path;
  const auto add = [&](Work work) {
    state_->notices.dismiss_error();
    queue_.emplace_back("Saving " + fs::path(path).filename().string(), std::move(work));
  };
  switch (request.document) {
    case Document::kPicture: add(save_picture(path, session)); break;
    case Document::kScene: add(save_scene(path, documents.current_scene())); break;
    case Document::kSweep: add(save(state_->sweep, path)); break;
    case Document::kReplay: add(save(state_->replay, path)); break;
    case Document::kKernel: state_->lab.requests.save_as = path; break;
  }
}

Background::Work Exports::save_picture(const std::string& path, const Session& session) {
  std::string notes;
  if (subject_resized_) {
    notes = fmt::format(" It is of the picture as scaled to {}.", ui::by(subject_.image->size()));
  }
  std::error_code ignored;
  if (state_->settings.filters() && fs::equivalent(path, session.shown().name, ignored)) {
    notes += " It is the open picture, so the filters now act on their own result: R resets them.";
  }
  const Settings settings = for_saving(state_->settings, path);
  if (state_->settings.exposure != 0) {
    notes += " The exposure is only for viewing, and is not in the file.";
  }
  if (subject_.layers > 1) notes += fmt::format(" It holds only layer {}.", subject_.layer);
  if (settings.bc1 && !state_->plan.source().opaque) notes += fmt::format(" {}.", kBc1DropsAlpha);
  return [this, path, notes, depth = settings.own ? 8 : subject_.depth,
          rounding = settings.rounding, result = session.result(subject_, settings)] {
    const auto [image, blocks] = naming("save", path, std::cref(result));
    const std::string lost = save_image(*image, path, {depth, rounding, blocks}, progress_);
    if (lost.empty() && notes.empty()) return remark("Saved " + path);
    return remark(fmt::format("Saved.{}{}", lost.empty() ? "" : ' ' + lost + '.', notes));
  };
}

Background::Work Exports::save_scene(const std::string& path, const ui::Scene& scene) const {
  const bool unsaved = state_->sweep.unsaved() || state_->replay.unsaved();
  return [this, path, unsaved, scene] {
    gridlens::save_scene(scene, path);
    return remark(
        unsaved ? "Saved. A sweep or replay is part of a scene only once it has a file of its own."
                : "Saved " + path);
  };
}

template <class Data>
Background::Work Exports::save(ui::Kept<Data>& kept, const std::string& path) {
  return [this, &kept, path, data = kept.data] {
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
            naming("save", wanted, [&] { return claim_new_file(fs::absolute(wanted)); });
        try {
          save_image(*image, path, {}, progress_);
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
             [image = std::make_shared<const Image>(std::move(window))] { return image; });
}

void Exports::copy_image(const char* what, std::function<std::shared_ptr<const Image>()> image) {
  queue_.emplace_back(fmt::format("Copying the {}", what), [this, what, image = std::move(image)] {
    naming("copy", what, [&] { copy_png(to_png(*image(), progress_)); });
    return remark(fmt::format("Copied the {}", what));
  });
}

void Exports::copy_command(const Picture& picture) {
  if (!picture.has_source()) {
    state_->notices.error("a pasted picture has no file for a command to name: save it first");
    return;
  }
  const std::optional<Size> size = state_->resized ? std::optional(state_->source) : std::nullopt;
  std::string line = render_line(picture, size, state_->settings);
  if (state_->settings.own) line += " --source " + shell_word(state_->lab.file);
  queue_.emplace_back("Copying the command", [this, line] {
    copy_text(line);
    return remark("Copied: " + line);
  });
}

}  // namespace gridlens

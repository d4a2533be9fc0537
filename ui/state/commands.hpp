// What the interface asks the program to do. Each command carries its own data.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/documents/scene.hpp"
#include "gpu/analysis/exercises.hpp"
#include "ui/panels/file_dialog.hpp"

namespace gridlens::ui {

enum class Shot : u8 { kFile, kClipboard };

namespace command {

// For the Opener.
struct Open {
  std::vector<std::string> names;
};
struct Browse {
  std::string path;  ///< One of the folder's pictures.
};
struct Paste {};
struct Reload {};
struct StopOpening {};
struct ScalePicture {
  Size size;  ///< 0 × 0 for its own.
};
struct StartLesson {
  std::size_t index;  ///< Among the built-in ones.
};
struct ShowScene {
  std::size_t index;  ///< In the deck that is open.
};
struct EndLesson {};

// For the Exports.
using Save = SaveRequest;
struct CopyResult {};
struct CopyCommandLine {};

// For the Measurements.
struct SweepBlocks {};
struct RecordLaunch {};
struct StopMeasuring {};

// For the Workbench.
struct OpenKernel {
  std::string path;
  bool from_scene = false;
};
struct OpenHomework {
  std::shared_ptr<const Homework> homework;
  std::string scene;  ///< Its file, after which the student's is named.
};
struct OpenExercise {
  const Exercise* exercise;
};
struct SaveKernel {
  std::string path;
};
struct StartOver {};
struct RunKernel {};
struct StopProgram {};
/// The teaching kernel of the studied pass, as a start.
struct OpenRung {};

// For the frame loop.
struct Screenshot {
  Shot where;
};
struct Figure {
  std::string path;      ///< Empty for the clipboard.
  bool diagram = false;  ///< Of the inspector's tab, and not of the picture.
};
struct SwitchBackend {};
struct Quit {};

using Any =
    std::variant<Open, Browse, Paste, Reload, StopOpening, ScalePicture, StartLesson, ShowScene,
                 EndLesson, Save, CopyResult, CopyCommandLine, SweepBlocks, RecordLaunch,
                 StopMeasuring, OpenKernel, OpenHomework, OpenExercise, SaveKernel, StartOver,
                 RunKernel, StopProgram, OpenRung, Screenshot, Figure, SwitchBackend, Quit>;

}  // namespace command

/// The one queue. Each part of the program takes its own kinds out, in order, when it is free.
class Commands {
 public:
  /// It replaces a waiting one of its kind, so that a held key does not pile up work.
  void push(command::Any added) {
    std::erase_if(queue_,
                  [&](const command::Any& other) { return other.index() == added.index(); });
    queue_.push_back(std::move(added));
  }

  /// Null if none of that kind waits.
  template <class Kind>
  [[nodiscard]] const Kind* waiting() const {
    const auto found = first_of<Kind>();
    return found == queue_.end() ? nullptr : std::get_if<Kind>(&*found);
  }

  template <class Kind>
  std::optional<Kind> take() {
    std::optional<Kind> taken;
    serve_next<Kind>([&](const Kind& found) { taken = found; });
    return taken;
  }

  /// Takes the first command of one of these kinds, and calls the handler that accepts it. Returns
  /// whether there was any.
  template <class... Kinds, class... Handlers>
  bool serve_next(Handlers... handlers) {
    const auto found = first_of<Kinds...>();
    if (found == queue_.end()) return false;
    const auto place = queue_.begin() + (found - queue_.cbegin());
    const command::Any taken = std::move(*place);
    queue_.erase(place);
    const Overloads<Handlers...> handle{handlers...};
    ((std::holds_alternative<Kinds>(taken) ? void(handle(std::get<Kinds>(taken))) : void()), ...);
    return true;
  }

 private:
  template <class... Handlers>
  struct Overloads : Handlers... {
    using Handlers::operator()...;
  };

  template <class... Kinds>
  [[nodiscard]] std::vector<command::Any>::const_iterator first_of() const {
    return std::ranges::find_if(queue_, [](const command::Any& any) {
      return (std::holds_alternative<Kinds>(any) || ...);
    });
  }

  std::vector<command::Any> queue_;
};

}  // namespace gridlens::ui

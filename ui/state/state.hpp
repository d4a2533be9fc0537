// What a panel is a function of. It changes the document and the view, reads the results, and asks
// for anything else by a command.
#pragma once

#include <map>
#include "app/documents/preferences.hpp"
#include "ui/lab/program_view.hpp"
#include "ui/platform/thumbnails.hpp"
#include "ui/state/commands.hpp"
#include "ui/state/frame.hpp"
#include "ui/state/notices.hpp"
#include "ui/state/results.hpp"
#include "ui/state/undo.hpp"
#include "ui/state/view.hpp"

namespace gridlens::ui {

/// What the user is making.
struct Document {
  Settings settings;
  std::optional<Settings> pinned;  ///< For the Compare tab.
  Undo undo;
  std::map<std::string, Steps>
      left_behind;  ///< The steps of each picture that had a crop or a region.
};

struct State {
  explicit State(const Results& reported) : results(reported) {}

  /// Takes up settings that the controls did not make.
  void adopt(const Settings& wanted);
  /// Takes up a recording's settings, pass and size.
  void adopt(const Origin& origin);
  /// Takes up steps that the controls have made or, if they are impossible, says why.
  void take_steps(const Steps& steps);
  /// Crops and regions stay behind with their picture, unless they are to be kept. A picture that
  /// has some gets its steps back.
  void change_picture(const std::string& from, const std::string& to);
  /// Gives the study a pass with a teaching kernel, if it has none.
  void use_teaching_kernel();

  [[nodiscard]] const Settings& settings_to_show() const {
    return frame.preview ? *frame.preview : document.settings;
  }

  // These need a picture on the screen.
  [[nodiscard]] std::size_t studied_index() const {
    return results.launches.main_pass(view.look.pass);
  }
  [[nodiscard]] const Pass& studied() const { return results.launches.passes()[studied_index()]; }
  /// The look's warp, or the nearest that the studied grid has.
  [[nodiscard]] WarpId chosen_warp() const;

  [[nodiscard]] bool shows(Tab tab) const {
    return results.revision > 0 && view.look.inspector && view.look.tab == tab;
  }

  /// Whether a whole program's buffers stand in the picture's place.
  [[nodiscard]] bool shows_program() const { return shows(Tab::kLab) && results.lab.program; }

  /// With no filter on, nothing is launched that would be worth a grid or a time.
  [[nodiscard]] bool has_launch() const {
    return results.revision > 0 && (results.shown.own || results.shown.filters());
  }
  /// Whether a launch gets its grid drawn, if the user has not said.
  [[nodiscard]] bool grid_is_usual() const {
    return view.look.inspector || document.settings.teaches();
  }
  [[nodiscard]] bool wants_grid() const {
    return view.look.overlays.grid.value_or(grid_is_usual());
  }
  /// Not where a later step has slanted it.
  [[nodiscard]] bool shows_grid() const {
    return shows_launch() && wants_grid() && !results.launches.placement(studied_index()).slanted;
  }
  [[nodiscard]] bool shows_timing() const { return shows_launch() && view.look.overlays.timing; }
  /// Not where ours would be taken for the user's: while the original stands in for their kernel's
  /// picture, or their program's is shown.
  [[nodiscard]] bool shows_launch() const;

  Document document;
  ViewState view;
  const Results& results;
  Commands commands;

  // Parts that keep their own state.
  Lab lab;
  ProgramView program;
  FileDialog dialog;
  Notices notices;
  Thumbnails thumbnails;
  Preferences preferences;
  Frame frame;
};

}  // namespace gridlens::ui

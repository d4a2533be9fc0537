#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ui/panels/file_list.hpp"

namespace gridlens::ui {

struct State;

enum class FileKind : unsigned char {
  kPicture,
  kScene,
  kSweep,
  kReplay,
  kKernel,
  kFigure,
  kDiagram
};
/// What a file is opened for: to be shown, to be checked by the Lab, or to be compared with.
enum class Opening : unsigned char { kDocument, kLabResult, kOtherFile };

struct SaveRequest {
  FileKind document;
  std::string path;
  std::optional<int> quality;
  bool keeps_location = false;
};

/// What saving the picture under a name would do.
struct SaveOutlook {
  std::string refusal;
  std::string left_out;
  std::optional<int> usual_quality;  ///< For a format that has a quality; 0 is lossless.
  bool offers_location = false;      ///< A copy would leave it out, and has room for it.
};

/// The picture that a dialog would save.
struct SaveSubject {
  std::filesystem::path picture;  ///< Dialogs start beside it, and suggest a name after it.
  std::string ending;
  std::span<const char* const> endings;
  std::function<SaveOutlook(const std::filesystem::path&, bool keeps_location)> outlook;
};

/// Lets the user pick a file to open or name one to save, and makes a command of it.
class FileDialog {
 public:
  void follow(SaveSubject subject);

  using NameCheck = bool (*)(FileKind, const std::filesystem::path&);
  void judge_names_with(FileList::Filter looks_openable, NameCheck can_save) {
    list_.filter_with(looks_openable);
    can_save_ = can_save;
  }

  void ask_to_open(Opening purpose = Opening::kDocument);
  void ask_to_save(FileKind document);
  void choose_in(const std::filesystem::path& folder);
  void cancel() { mode_ = Mode::kClosed; }
  /// The arrow keys, in the list.
  void move(int by);
  /// To replacing a file, if that is being asked.
  void agree(State& state) {
    if (is_open() && confirming_) accept(state, true);
  }
  [[nodiscard]] bool is_open() const { return mode_ != Mode::kClosed; }
  /// That takes Dear ImGui several frames.
  [[nodiscard]] bool taking_focus() const { return is_open() && focus_; }

  /// What the dialog says that the file will lack.
  [[nodiscard]] const std::string& left_out() const { return outlook_.left_out; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

  void draw(State& state);

 private:
  enum class Mode : unsigned char { kClosed, kOpen, kSave };

  [[nodiscard]] const char* ending() const;
  [[nodiscard]] std::string suggestion() const;
  [[nodiscard]] std::filesystem::path named_path() const;
  [[nodiscard]] std::filesystem::path saved_path() const;
  [[nodiscard]] bool saves_picture() const {
    return mode_ == Mode::kSave && document_ == FileKind::kPicture;
  }
  [[nodiscard]] bool saves_figure() const {
    return mode_ == Mode::kSave &&
           (document_ == FileKind::kFigure || document_ == FileKind::kDiagram);
  }
  void foresee();
  void start(Mode mode);
  void enter(const std::filesystem::path& folder);
  void set_name(std::string name);
  void accept(State& state, bool may_replace);
  void draw_top();
  void draw_places(State& state, float height);
  void draw_name(State& state);
  void draw_formats(State& state);
  void draw_quality(State& state);
  void draw_figure_size(State& state);
  void draw_buttons(State& state);

  NameCheck can_save_ = nullptr;
  std::filesystem::path folder_ = ".";
  std::vector<std::pair<std::string, std::filesystem::path>> places_;
  FileList list_;
  SaveSubject subject_;
  SaveOutlook outlook_;
  std::filesystem::path foreseen_;  ///< The name that the outlook is for.
  std::optional<int> quality_;
  std::string name_;
  std::string problem_;
  int name_field_ = 0;  ///< Dear ImGui keeps its own copy of a text while its field is the same.
  Mode mode_ = Mode::kClosed;
  FileKind document_ = FileKind::kPicture;
  bool keeps_location_ = false;
  Opening purpose_ = Opening::kDocument;
  bool all_files_ = false;
  bool confirming_ = false;  ///< The named file exists, and the user is asked about it.
  bool focus_ = false;
};

}  // namespace gridlens::ui

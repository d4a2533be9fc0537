#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ui/file_list.hpp"

namespace gridlens::ui {

struct State;

enum class Document : unsigned char { kPicture, kScene, kSweep, kReplay, kKernel };

struct SaveRequest {
  Document document;
  std::string path;
};

/// Lets the user pick a file to open or name one to save, and puts it in the state's requests.
class FileDialog {
 public:
  /// Starts later dialogs beside this picture, and suggests a name after it.
  void follow(const std::filesystem::path& picture, int depth);

  using NameCheck = bool (*)(Document, const std::filesystem::path&);
  void judge_names_with(FileList::Filter looks_openable, NameCheck can_save) {
    list_.filter_with(looks_openable);
    can_save_ = can_save;
  }

  void ask_to_open();
  /// For a picture that the Lab is to check.
  void ask_for_result();
  void ask_to_save(Document document);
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

  void draw(State& state);

 private:
  enum class Mode : unsigned char { kClosed, kOpen, kSave };

  [[nodiscard]] const char* ending() const;
  [[nodiscard]] std::string suggestion() const;
  [[nodiscard]] std::filesystem::path named_path() const;
  [[nodiscard]] const char* hint(const State& state) const;
  void start(Mode mode);
  void enter(const std::filesystem::path& folder);
  void set_name(std::string name);
  void accept(State& state, bool may_replace);
  void draw_top();
  void draw_places(State& state, float height);
  void draw_name(State& state);
  void draw_formats(State& state);
  void draw_buttons(State& state);

  NameCheck can_save_ = nullptr;
  std::filesystem::path folder_ = ".";
  std::vector<std::pair<std::string, std::filesystem::path>> places_;
  FileList list_;
  std::string stem_;
  std::string name_;
  std::string problem_;
  int depth_ = 8;
  int name_field_ = 0;  ///< Dear ImGui keeps its own copy of a text while its field is the same.
  Mode mode_ = Mode::kClosed;
  Document document_ = Document::kPicture;
  bool for_result_ = false;
  bool all_files_ = false;
  bool confirming_ = false;  ///< The named file exists, and the user is asked about it.
  bool focus_ = false;
};

}  // namespace gridlens::ui

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridlens::ui {

struct State;

enum class Document : unsigned char { kPicture, kScene, kSweep, kReplay };

struct SaveRequest {
  Document document;
  std::string path;
};

/// Lets the user pick a file to open or name one to save, and puts it in the state's requests.
class FileDialog {
 public:
  /// Starts later dialogs beside this picture, and suggests a name after it.
  void follow(const std::filesystem::path& picture);

  using NameCheck = bool (*)(Document, const std::filesystem::path&);
  void check_save_names_with(NameCheck can_save) { can_save_ = can_save; }

  void ask_to_open();
  void ask_to_save(Document document);
  void choose_in(const std::filesystem::path& folder);
  void cancel() { mode_ = Mode::kClosed; }
  [[nodiscard]] bool is_open() const { return mode_ != Mode::kClosed; }
  /// That takes Dear ImGui several frames.
  [[nodiscard]] bool taking_focus() const { return is_open() && focus_; }

  void draw(State& state);

 private:
  enum class Mode : unsigned char { kClosed, kOpen, kSave };

  struct Entry {
    std::string name;
    bool folder = false;
  };

  [[nodiscard]] std::string suggestion() const;
  void start(Mode mode);
  void enter(const std::filesystem::path& folder);
  void accept(State& state, bool may_replace);
  bool draw_entry(const Entry& entry);
  void draw_entries(State& state);
  void draw_buttons(State& state);

  NameCheck can_save_ = nullptr;
  Mode mode_ = Mode::kClosed;
  std::filesystem::path folder_ = ".";
  Document document_ = Document::kPicture;
  std::string stem_;
  std::vector<Entry> entries_;
  std::string clicked_;
  std::string name_;
  std::string problem_;
  bool confirming_ = false;  ///< The named file exists, and the user is asked about it.
  bool focus_ = false;
};

}  // namespace gridlens::ui

#include "ui/panels/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/parse.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPopup = "###files";

struct Saving {
  const char* title;
  const char* suffix;
  const char* ending;  ///< A picture's follows its source.
  const char* rule;
};

/// In the order of FileKind.
constexpr std::array kSavings{
    Saving{"Save the filtered picture at full size", "-filtered", nullptr,
           "The name must end in one of the formats below."},
    Saving{"Save the scene", "", ".toml", "The name must end in .toml."},
    Saving{"Save the sweep", "-sweep", ".json",
           "The name must end in .json, which opens here, or .csv."},
    Saving{"Save the replay", "-replay", ".json", "The name must end in .json."},
    Saving{"Save the kernel", "-kernel", ".cu", "The name must end in .cu."},
    Saving{"Save a figure", "-figure", ".png",
           "End the name in .png or .jpg; for a replay, .gif or .webp."},
    Saving{"Save the diagram", "-diagram", ".png",
           "End the name in .png or .jpg; for a replay, .gif or .webp."}};

/// In the order of Opening.
constexpr std::array kOpeningHints{
    "With nothing chosen, Open takes the whole folder.",
    "It is checked against the open picture, again whenever it changes.",
    "It is shown beside the open picture, with their PSNR."};

const Saving& saving(FileKind document) { return kSavings.at(static_cast<std::size_t>(document)); }

fs::path home() { return g_get_home_dir(); }

/// A path as people type or paste it: with ~ for home, in a file manager's quotes, or as a URI.
fs::path typed_path(const fs::path& folder, std::string_view text) {
  std::error_code ignored;
  if (fs::exists(folder / text, ignored)) return folder / text;
  const auto first = text.find_first_not_of(" \t\"'");
  text = first == std::string_view::npos
             ? ""
             : text.substr(first, text.find_last_not_of(" \t\"'") + 1 - first);
  if (text == "~") return home();
  return text.starts_with("~/") ? home() / text.substr(2) : folder / without_uri(std::string(text));
}

/// The user's own folders, the drives that are plugged in, and the root.
std::vector<std::pair<std::string, fs::path>> find_places() {
  std::vector<std::pair<std::string, fs::path>> places{{"Home", home()}};
  std::error_code error;
  for (const auto& [kind, name] : {std::pair(G_USER_DIRECTORY_PICTURES, "Pictures"),
                                   {G_USER_DIRECTORY_DESKTOP, "Desktop"},
                                   {G_USER_DIRECTORY_DOWNLOAD, "Downloads"},
                                   {G_USER_DIRECTORY_DOCUMENTS, "Documents"}}) {
    const char* const chosen = g_get_user_special_dir(kind);
    const fs::path folder = chosen != nullptr ? chosen : home() / name;
    if (fs::is_directory(folder, error) && !fs::equivalent(folder, home(), error)) {
      places.emplace_back(name, folder);
    }
  }
  if (const fs::path current = fs::current_path(error); !error && current != home()) {
    places.emplace_back("Started in", current);
  }
  for (const fs::path drives : {"/media", "/run/media"}) {
    for (fs::directory_iterator next(drives / g_get_user_name(), error);
         next != fs::directory_iterator(); next.increment(error)) {
      places.emplace_back(next->path().filename(), *next);
    }
  }
  places.emplace_back("Computer", "/");
  return places;
}

}  // namespace

void FileDialog::follow(SaveSubject subject) {
  subject_ = std::move(subject);
  if (subject_.picture.has_parent_path()) folder_ = subject_.picture.parent_path();
}

const char* FileDialog::ending() const {
  return document_ == FileKind::kPicture ? subject_.ending.c_str() : saving(document_).ending;
}

std::string FileDialog::suggestion() const {
  return mode_ == Mode::kSave
             ? subject_.picture.stem().string() + saving(document_).suffix + ending()
             : "";
}

void FileDialog::ask_to_open(Opening purpose) {
  purpose_ = purpose;
  start(Mode::kOpen);
}

void FileDialog::ask_to_save(FileKind document) {
  document_ = document;
  start(Mode::kSave);
}

void FileDialog::choose_in(const fs::path& folder) {
  folder_ = folder;
  ask_to_open();
}

void FileDialog::start(Mode mode) {
  mode_ = mode;

  foreseen_.clear();
  outlook_ = {};
  quality_.reset();
  keeps_location_ = false;
  places_ = find_places();
  set_name(suggestion());
  enter(folder_);
}

void FileDialog::set_name(std::string name) {
  name_ = std::move(name);
  ++name_field_;
  confirming_ = false;
  focus_ = true;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  if (!error) error = list_.read(real, all_files_);
  problem_ = error ? fmt::format("cannot read '{}': {}", folder.string(), error.message()) : "";
  if (!error) folder_ = std::move(real);
  set_name(mode_ == Mode::kSave ? name_ : "");
}

void FileDialog::move(int by) {
  if (is_open()) list_.move(by);
}

/// What is selected wins over what was typed, since typing selects nothing.
fs::path FileDialog::named_path() const {
  if (const auto* const entry = list_.selected()) return entry->path;
  if (mode_ == Mode::kOpen && (name_.starts_with("sample:") || name_.starts_with("builtin:"))) {
    return name_;
  }
  const fs::path typed = typed_path(folder_, name_);
  std::error_code ignored;
  const auto* const match = list_.only_match();
  return match != nullptr && !fs::exists(typed, ignored) ? match->path : typed;
}

fs::path FileDialog::saved_path() const {
  fs::path path = named_path();
  // A name such as "holiday 12.5" has no ending.
  const std::string typed = path.extension();
  return typed.size() > 1 && std::isalpha(static_cast<u8>(typed[1])) != 0 ? path : path += ending();
}

void FileDialog::foresee() {
  const fs::path path = saved_path();
  if (!saves_picture() || !subject_.outlook || std::exchange(foreseen_, path) == path) return;
  const std::optional<int> usual = outlook_.usual_quality;
  outlook_ = subject_.outlook(path, keeps_location_);
  if (outlook_.usual_quality && usual && outlook_.usual_quality != usual) quality_.reset();
}

void FileDialog::accept(State& state, bool may_replace) {
  fs::path path = named_path();
  std::error_code ignored;
  const bool whole_folder = mode_ == Mode::kOpen && name_.empty() && list_.selected() == nullptr;
  if (fs::is_directory(path, ignored) && !whole_folder) {
    if (list_.selected() == nullptr) name_ = suggestion();
    enter(path);
    return;
  }
  if (mode_ == Mode::kSave) {
    path = saved_path();
    foresee();
    problem_ = can_save_(document_, path) ? outlook_.refusal : saving(document_).rule;
    if (!fs::is_directory(path.parent_path(), ignored)) {
      problem_ = fmt::format("There is no folder '{}'.", path.parent_path().string());
    }
    confirming_ = problem_.empty() && !may_replace && fs::exists(path, ignored);
    focus_ = true;
    if (confirming_ || !problem_.empty()) return;
    state.commands.push(SaveRequest{document_, path, quality_, keeps_location_});
  } else if (purpose_ != Opening::kDocument) {
    if (whole_folder) return;
    purpose_ == Opening::kOtherFile ? state.view.compare_with(path)
                                    : void(state.lab.result_file = path);
  } else {
    state.commands.push(command::Open{{whole_folder ? folder_ : path}});
  }
  mode_ = Mode::kClosed;
}

void FileDialog::draw_top() {
  if (ImGui::Button("↑ Up")) enter(folder_.parent_path());
  ImGui::SameLine();
  const float box = em(5.5F);
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  path_line(folder_.native(), ImGui::GetContentRegionAvail().x - box - em(0.5F), kPlain);
  ImGui::SameLine(right - box);
  if (ImGui::Checkbox("All files", &all_files_)) enter(folder_);
  explain("Also hidden ones, and those of any ending. Content decides what opens.");
}

void FileDialog::draw_places(State& state, float height) {
  ImGui::BeginChild("places", {em(6), height});
  if (mode_ == Mode::kOpen && ImGui::Selectable("Recent")) {
    list_.show(state.preferences.recent);
    set_name("");
  }
  if (mode_ == Mode::kOpen) mark(state, "Recent");
  for (const auto& [name, folder] : places_) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(&name);
    if (ImGui::Selectable("##place", folder == folder_)) enter(folder);
    ImGui::PopID();
    mark(state, name.c_str());
    ImGui::GetWindowDrawList()->AddText(at, kPlain, shortened(legible(name).c_str(), em(6)));
  }
  ImGui::EndChild();
  ImGui::SameLine();
}

void FileDialog::draw_name(State& state) {
  label("Name");
  need_letters(name_);
  if (focus_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    ImGui::SetWindowFocus();  // A click may have given it to a child window.
    ImGui::SetKeyboardFocusHere();
  }
  const std::string before = name_;
  ImGui::PushID(name_field_);
  const bool entered = ImGui::InputTextWithHint(
      "##name", mode_ == Mode::kOpen ? "Type to search, or a path; ↑ and ↓ choose" : "", &name_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopID();
  if (ImGui::IsItemActive()) {
    focus_ = false;
    mark(state, "name");
  }
  if (name_ != before) {
    problem_.clear();
    confirming_ = false;
    list_.search(mode_ == Mode::kOpen && name_.find('/') == std::string::npos ? name_ : "");
  }
  if (entered && is_open()) accept(state, false);
}

void FileDialog::draw_formats(State& state) {
  label("Format");
  const float width = share_of_line(static_cast<int>(subject_.endings.size()));
  fs::path name = name_;
  for (const char* const format : subject_.endings) {
    if (format != subject_.endings.front()) ImGui::SameLine();
    if (choice_button(format, normalised(name.extension().native()) == format, width)) {
      set_name(can_save_(document_, name) ? name.replace_extension(format) : name += format);
      problem_.clear();
      list_.search({});
    }
    mark(state, format);
  }
}

void FileDialog::draw_quality(State& state) {
  label("Quality");
  if (!outlook_.usual_quality) {
    coloured(kQuiet, "Only for JPEG, WebP and AVIF");
    return;
  }
  constexpr int kLossless = 101;
  const int usual = *outlook_.usual_quality;
  int position = quality_.value_or(usual) == 0 ? kLossless : quality_.value_or(usual);
  const Text words = position == kLossless ? Text("lossless") : Text("{}", position);
  if (worded_slider("##quality", position, usual == 0 ? kLossless : 100, words)) {
    quality_ = position % kLossless;
  }
  if (ImGui::IsItemDeactivated()) focus_ = true;
  mark(state, "quality");
  explain(
      "Higher keeps more detail, in a larger file. A JPEG starts at about its source's quality.");
}

void FileDialog::draw_figure_size(State& state) {
  constexpr std::array kSizes{Size{960, 540}, Size{1280, 720}, kFigureSize, Size{2560, 1440},
                              Size{3840, 2160}};
  label("At most");
  const float width = share_of_line(kSizes.size());
  for (const Size& size : kSizes) {
    if (&size != kSizes.data()) ImGui::SameLine();
    if (choice_button(by(size), state.view.figure_size == size, width)) {
      state.view.figure_size = size;
      focus_ = true;
    }
    mark(state, Text("{}x{}", size.width, size.height));
    explain(
        "The box that the figure is fitted into, in pixels. Figures that are copied take it too.");
  }
}

void FileDialog::draw_buttons(State& state) {
  const ImVec2 size{em(5.5F), 0};
  const float room =
      ImGui::GetContentRegionAvail().x - (2 * (size.x + ImGui::GetStyle().ItemSpacing.x));
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  if (confirming_) {
    elided("A file of that name exists. Replace it? (Ctrl+Enter)", room, kWarning);
  } else if (outlook_.offers_location) {
    if (switch_control(state, "Keep the location", "keep location", keeps_location_,
                       "Anyone who gets the file can then see where it was taken.")) {
      foreseen_.clear();
      focus_ = true;
    }
  } else if (mode_ == Mode::kOpen) {
    elided(kOpeningHints.at(static_cast<std::size_t>(purpose_)), room, kQuiet);
  } else {
    elided(saves_picture() ? "" : saving(document_).rule, room, kQuiet);
  }
  ImGui::SameLine(left + room + ImGui::GetStyle().ItemSpacing.x);
  if (ImGui::Button("Cancel", size)) cancel();
  ImGui::SameLine();
  const char* const verb = mode_ == Mode::kSave ? "Save" : "Open";
  const char* const title = confirming_ ? "Replace" : verb;
  if (choice_button(title, true, size.x)) accept(state, confirming_);
  mark(state, title);
}

void FileDialog::draw(State& state) {
  if (is_open() && !ImGui::IsPopupOpen(kPopup)) ImGui::OpenPopup(kPopup);
  if (!ImGui::IsPopupOpen(kPopup)) return;
  const Text title("{}{}", mode_ == Mode::kSave ? saving(document_).title : "Open", kPopup);
  if (!begin_dialog(title, {em(50), em(36)})) return;

  draw_top();
  foresee();
  const std::string& warning = problem_.empty() ? outlook_.refusal : problem_;
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const std::string note =
      warning.empty() ? outlook_.left_out : shortened(warning.c_str(), 2 * room.x).c_str();
  const float rows = (2 + (saves_picture() ? 2.F : 0) + (saves_figure() ? 1.F : 0)) *
                     ImGui::GetFrameHeightWithSpacing();
  // A picture's note keeps its line when it is empty, so that the formats' buttons stay put.
  const bool noted = saves_picture() || !note.empty();
  const float note_height =
      ImGui::CalcTextSize(note.c_str(), nullptr, false, room.x).y + ImGui::GetStyle().ItemSpacing.y;
  const float height = std::max(em(2), room.y - rows - (noted ? note_height : 0));
  draw_places(state, height);
  const FileList::Click click = list_.draw(state, height);
  if (click != FileList::Click::kNone) focus_ = true;
  // When saving, a file that is selected lends its name.
  if (const auto* const entry = list_.selected(); mode_ == Mode::kSave && entry != nullptr &&
                                                  !entry->folder &&
                                                  entry->path.filename() != name_) {
    set_name(entry->path.filename());
  }
  if (click == FileList::Click::kTwice) accept(state, false);
  draw_name(state);
  if (saves_picture()) {
    draw_formats(state);
    draw_quality(state);
  }
  if (saves_figure()) draw_figure_size(state);
  if (noted) paragraph(kWarning, note.c_str());
  draw_buttons(state);

  if (!is_open()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace gridlens::ui

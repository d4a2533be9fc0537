#include "ui/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "gpu/core/parse.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

namespace fs = std::filesystem;

#if IMGUI_VERSION_NUM < 19000
constexpr bool kBordered = true;
#else
constexpr ImGuiChildFlags kBordered = 1;  // Its name has changed; its value has not.
#endif

constexpr const char* kPopup = "###files";

struct Saving {
  const char* title;
  const char* suffix;
  const char* ending;
  const char* rule;
};

/// In the order of Document.
constexpr std::array kSavings{
    Saving{"Save the filtered picture at full size", "-filtered", ".png",
           "The name must end in .png, .jpg, .bmp or .ppm."},
    Saving{"Save the scene", "", ".toml", "The name must end in .toml."},
    Saving{"Save the sweep", "-sweep", ".json",
           "The name must end in .json, which opens here, or .csv."},
    Saving{"Save the replay", "-replay", ".json", "The name must end in .json."}};

const Saving& saving(Document document) { return kSavings.at(static_cast<std::size_t>(document)); }

bool looks_openable(const fs::path& path) {
  constexpr std::array kExtensions{".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp",
                                   ".ppm", ".pgm", ".pbm",  ".pnm", ".toml", ".json"};
  return std::ranges::count(kExtensions, normalised(path.extension().string())) > 0;
}

fs::path home() {
  const char* const folder = std::getenv("HOME");
  return folder != nullptr ? folder : "/";
}

/// A path as people type or paste it: with ~ for home, or in a file manager's quotes.
fs::path typed_path(const fs::path& folder, std::string_view text) {
  std::error_code ignored;
  if (fs::exists(folder / text, ignored)) return folder / text;
  const auto first = text.find_first_not_of(" \t\"'");
  text = first == std::string_view::npos
             ? ""
             : text.substr(first, text.find_last_not_of(" \t\"'") + 1 - first);
  if (text == "~") return home();
  return text.starts_with("~/") ? home() / text.substr(2) : folder / text;
}

/// A path that is too long loses its first folders.
void draw_folder(std::string_view path) {
  const float room = ImGui::GetContentRegionAvail().x;
  Text shown("{}", path);
  for (auto slash = path.find('/', 1);
       slash != std::string_view::npos && ImGui::CalcTextSize(shown).x > room;
       slash = path.find('/', slash + 1)) {
    shown = Text("…{}", path.substr(slash));
  }
  elided(shown, room, kQuiet);
}

}  // namespace

void FileDialog::follow(const fs::path& picture) {
  if (picture.has_parent_path()) folder_ = picture.parent_path();
  stem_ = picture.stem();
}

std::string FileDialog::suggestion() const {
  return mode_ == Mode::kSave ? stem_ + saving(document_).suffix + saving(document_).ending : "";
}

void FileDialog::ask_to_open() { start(Mode::kOpen); }

void FileDialog::ask_to_save(Document document) {
  document_ = document;
  start(Mode::kSave);
}

void FileDialog::choose_in(const fs::path& folder) {
  folder_ = folder;
  ask_to_open();
}

void FileDialog::start(Mode mode) {
  mode_ = mode;
  name_ = suggestion();
  enter(folder_);
}

void FileDialog::enter(const fs::path& folder) {
  confirming_ = false;
  focus_ = true;
  std::error_code error;
  fs::path real = fs::canonical(folder, error);
  fs::directory_iterator next =
      error ? fs::directory_iterator() : fs::directory_iterator(real, error);
  problem_ = error ? fmt::format("cannot read '{}': {}", folder.string(), error.message()) : "";
  if (error) return;

  folder_ = std::move(real);
  entries_.clear();
  for (; next != fs::directory_iterator(); next.increment(error)) {
    const Entry entry{next->path().filename(), next->is_directory(error)};
    if (!entry.name.starts_with('.') && (entry.folder || looks_openable(entry.name))) {
      entries_.push_back(entry);
    }
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    if (a.folder != b.folder) return a.folder;
    return strverscmp(normalised(a.name).c_str(), normalised(b.name).c_str()) < 0;
  });
}

void FileDialog::accept(State& state, bool may_replace) {
  const bool built_in =
      mode_ == Mode::kOpen && (name_.starts_with("sample:") || name_.starts_with("builtin:"));
  fs::path path = built_in ? fs::path(name_) : typed_path(folder_, name_);
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    name_ = suggestion();
    enter(path);
    return;
  }
  if (mode_ == Mode::kSave) {
    if (!path.has_extension()) path += saving(document_).ending;
    problem_ = can_save_(document_, path) ? "" : saving(document_).rule;
    confirming_ = problem_.empty() && !may_replace && fs::exists(path, ignored);
    focus_ = true;
    if (confirming_ || !problem_.empty()) return;
    state.requests.save = SaveRequest{document_, path};
  } else {
    state.requests.open = path;
  }
  mode_ = Mode::kClosed;
}

/// Returns whether it was double-clicked.
bool FileDialog::draw_entry(const Entry& entry) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const bool clicked =
      ImGui::Selectable("##entry", entry.name == clicked_, ImGuiSelectableFlags_AllowDoubleClick);
  ImGui::GetWindowDrawList()->AddText(at,
                                      entry.folder ? kAccent : ImGui::GetColorU32(ImGuiCol_Text),
                                      Text("{}{}", entry.name, entry.folder ? "/" : ""));
  if (!clicked) return false;
  clicked_ = entry.name;
  if (!entry.folder) name_ = entry.name;
  confirming_ = false;
  focus_ = true;
  return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

void FileDialog::draw_entries(State& state) {
  const float below = (2 * ImGui::GetFrameHeightWithSpacing()) +
                      (problem_.empty() ? 0 : ImGui::GetTextLineHeightWithSpacing());
  ImGui::BeginChild("entries", {0, -below}, kBordered);
  if (entries_.empty()) coloured(kQuiet, "No pictures, scenes, recordings or folders here.");
  const Entry* chosen = nullptr;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[static_cast<std::size_t>(i)];
      ImGui::PushID(i);
      if (draw_entry(entry)) chosen = &entry;
      ImGui::PopID();
      if (i == 0) mark(state, "first entry");
    }
  }
  ImGui::EndChild();
  if (chosen != nullptr) chosen->folder ? enter(folder_ / chosen->name) : accept(state, false);
}

void FileDialog::draw_buttons(State& state) {
  const ImVec2 size{em(5.5F), 0};
  const float room =
      ImGui::GetContentRegionAvail().x - (2 * (size.x + ImGui::GetStyle().ItemSpacing.x));
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  if (confirming_) {
    elided("A file of that name exists. Replace it?", room, kWarning);
  } else {
    elided(mode_ == Mode::kSave ? saving(document_).rule
                                : "PNG, JPEG, BMP, PPM, a scene or a recording.",
           room, kQuiet);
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
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(em(40), window.x - em(1)), std::min(em(30), window.y - em(1))});
  const Text title("{}{}", mode_ == Mode::kSave ? saving(document_).title : "Open", kPopup);
  if (!ImGui::BeginPopupModal(title, nullptr,
                              ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
    return;
  }

  if (ImGui::Button("↑ Up")) enter(folder_.parent_path());
  ImGui::SameLine();
  if (ImGui::Button("Home")) enter(home());
  ImGui::SameLine();
  draw_folder(folder_.native());
  draw_entries(state);
  if (!problem_.empty()) elided(problem_.c_str(), ImGui::GetContentRegionAvail().x, kWarning);

  label("Name");
  if (focus_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
  const bool entered = ImGui::InputText(
      "##name", &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) {
    focus_ = false;
    mark(state, "name");
  }
  if (ImGui::IsItemEdited()) confirming_ = false;
  if (entered) accept(state, false);
  draw_buttons(state);

  if (!is_open()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace gridlens::ui

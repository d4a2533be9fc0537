#include "ui/panels/file_list.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <utility>

#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/parse.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

namespace fs = std::filesystem;
std::string details_of(const FileList::Entry& entry) {
  struct stat status{};
  if (stat(entry.path.c_str(), &status) != 0) return "missing";
  const GlibText size(g_format_size(static_cast<u64>(status.st_size)));
  return fmt::format("{}    {:%Y-%m-%d %H:%M}", entry.folder ? "" : size.get(),
                     fmt::localtime(status.st_mtime));
}

std::string folded(const std::string& text) {
  const GlibText valid(g_utf8_make_valid(text.c_str(), -1));
  const GlibText lower(g_utf8_casefold(valid.get(), -1));
  return GlibText(g_utf8_normalize(lower.get(), -1, G_NORMALIZE_ALL)).get();
}

float row_height() { return std::round(em(2)); }

}  // namespace

std::error_code FileList::read(const fs::path& folder, bool all_files) {
  std::error_code error;
  fs::directory_iterator next(folder, error);
  if (error) return error;
  std::map<std::pair<bool, std::string>, Entry> sorted;
  for (; next != fs::directory_iterator(); next.increment(error)) {
    const Entry entry{next->path(), next->is_directory(error), {}};
    const std::string name = entry.path.filename();
    if (all_files || (!name.starts_with('.') && (entry.folder || looks_openable_(entry.path)))) {
      sorted[{!entry.folder, natural_key(name)}] = entry;
    }
  }
  entries_.clear();
  for (auto& [key, entry] : sorted) entries_.push_back(std::move(entry));
  search({});
  return {};
}

void FileList::show(const std::vector<std::string>& paths) {
  entries_.clear();
  std::error_code ignored;
  for (const std::string& path : paths) {
    entries_.push_back({path, fs::is_directory(path, ignored), {}});
  }
  search({});
}

void FileList::search(std::string_view text) {
  const std::string part = folded(std::string(trimmed(text)));
  searching_ = !part.empty();
  rows_.clear();
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (!searching_ || folded(entries_[i].path.filename()).find(part) != std::string::npos) {
      rows_.push_back(i);
    }
  }
  selected_ = -1;
  scrolls_ = true;
}

void FileList::move(int by) {
  if (rows_.empty()) return;
  selected_ = std::clamp(selected_ + by, 0, static_cast<int>(rows_.size()) - 1);
  scrolls_ = true;
}

const FileList::Entry* FileList::selected() const {
  return selected_ < 0 ? nullptr : &entries_[rows_[static_cast<std::size_t>(selected_)]];
}

const FileList::Entry* FileList::only_match() const {
  return searching_ && rows_.size() == 1 ? &entries_[rows_.front()] : nullptr;
}

FileList::Click FileList::draw_row(State& state, int row) {
  Entry& entry = entries_[rows_[static_cast<std::size_t>(row)]];
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float right = at.x + ImGui::GetContentRegionAvail().x;
  ImGui::PushID(row);
  const bool clicked = ImGui::Selectable("##entry", row == selected_,
                                         ImGuiSelectableFlags_AllowDoubleClick, {0, row_height()});
  ImGui::PopID();
  if (row == 0) mark(state, "first entry");

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const Rect icon{at.x, at.y, at.x + em(2.7F), at.y + row_height()};
  const ImVec2 middle = to_vec(icon.centre());
  const std::string ending = normalised(entry.path.extension().native());
  if (entry.folder) {
    draw.AddRectFilled({middle.x - em(0.8F), middle.y - em(0.6F)}, middle, kAccent, em(0.12F));
    draw.AddRectFilled({middle.x - em(0.8F), middle.y - em(0.4F)},
                       {middle.x + em(0.8F), middle.y + em(0.6F)}, kAccent, em(0.12F));
  } else if (ending == ".toml" || ending == ".json") {
    centred_text(middle, kQuiet, ending.substr(1).c_str());
  } else {
    state.thumbnails.draw(entry.path, icon);
  }

  if (!entry.details) entry.details = details_of(entry);
  const float top = std::round(middle.y - em(0.5F));
  const float left = at.x + em(3.3F);
  float end = right;
  if (right - left > em(24)) {
    end -= ImGui::CalcTextSize(entry.details->c_str()).x;
    draw.AddText({end, top}, kQuiet, entry.details->c_str());
  }
  const std::string name = legible(entry.path.filename().native());
  const Text shown = shortened(name.c_str(), end - left - em(1));
  draw.AddText({left, top}, kPlain, shown);
  if (name != shown.c_str()) explain(name.c_str());

  if (!clicked) return Click::kNone;
  selected_ = row;
  return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? Click::kTwice : Click::kOnce;
}

FileList::Click FileList::draw(State& state, float height) {
  begin_box("entries", {0, height});
  if (rows_.empty()) {
    paragraph(kQuiet, searching_ ? "No name here holds that."
                                 : "No pictures, scenes, recordings or folders here.");
  }
  const float step = row_height() + ImGui::GetStyle().ItemSpacing.y;
  if (std::exchange(scrolls_, false)) {
    const float top = static_cast<float>(std::max(selected_, 0)) * step;
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top + (1.5F * step) - height), top));
  }
  Click click = Click::kNone;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(rows_.size()), step);
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      click = std::max(click, draw_row(state, row));
    }
  }
  ImGui::EndChild();
  return click;
}

}  // namespace gridlens::ui

#include "app/viewer/opening/gallery.hpp"

#include "app/io/facts.hpp"
#include "app/io/folders.hpp"

namespace gridlens {

void Gallery::choose(std::vector<std::string> paths, const std::filesystem::path& folder) {
  given_ = folder.empty() ? paths : std::vector<std::string>();
  state_->view.folder = {std::move(paths)};
  folder_ = folder;
  list_is_stale_ = !folder.empty() || state_->view.sorts_by_date;
  watcher_.watch({}, {});
}

void Gallery::follow(const Picture& picture) {
  // A file that has gone leaves the list once it is left.
  if (open_.stamp && !folder_.empty() && !stamp_of(open_.name)) list_is_stale_ = true;
  open_ = picture;
  neighbours_are_stale_ = true;
  if (picture.has_source() && std::ranges::count(state_->view.folder.paths, picture.name) == 0) {
    picture.stamp ? choose({picture.name}, folder_of(picture.name)) : choose({}, {});
  }
  state_->view.folder.away = !picture.has_source();
  if (state_->commands.waiting<command::Browse>() == nullptr) {
    state_->view.folder.point_at(picture.name);
  }
}

void Gallery::advance(bool idle) {
  listing_.collect();
  list_is_stale_ = watcher_.take_change() || list_is_stale_;
  if (std::exchange(by_date_, state_->view.sorts_by_date) != state_->view.sorts_by_date) {
    listing_.stop();
    list_is_stale_ = true;
  }
  if (!listing_.busy() && std::exchange(list_is_stale_, false)) relist();
  if (idle && std::exchange(neighbours_are_stale_, false)) preload();
}

// The picture that is pointed at stays in the list even if its file has gone, to keep the place.
void Gallery::relist() {
  const ui::Folder& list = state_->view.folder;
  if (list.paths.empty()) return;
  listing_.start([this, folder = folder_, given = given_, by_date = by_date_,
                  anchor = list.paths[list.index]](const std::stop_token& stop) {
    const std::optional<Stamp> stamp = stamp_of(folder);
    std::vector<std::string> paths = folder.empty() ? given : pictures_beside(anchor);
    if (by_date) sort_by_date(paths, stop);
    return [this, folder, given, stamp, paths] {
      ui::Folder& now = state_->view.folder;
      if (folder != folder_ || given != given_) return;
      const std::string pointed = now.paths[now.index];
      list_is_stale_ = std::ranges::count(paths, pointed) == 0;
      if (list_is_stale_) return;
      now.paths = paths;
      now.point_at(pointed);
      watcher_.watch(folder, stamp);
      neighbours_are_stale_ = state_->thumbnails.recheck = true;
    };
  });
}

void Gallery::preload() {
  const auto& [paths, index, away] = state_->view.folder;
  std::vector<std::string> neighbours;
  if (index + 1 < paths.size()) neighbours.push_back(paths[index + 1]);
  if (index > 0) neighbours.push_back(paths[index - 1]);
  preloader_.want(open_, neighbours);
}

}  // namespace gridlens

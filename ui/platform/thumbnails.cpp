#include "ui/platform/thumbnails.hpp"

#include <bit>

#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void Thumbnails::draw(const std::string& path, const Rect& place) {
  wanted.push_back(path);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto found = made.find(path);
  const std::optional<Texture> none;
  const std::optional<Texture>& texture = found != made.end() ? found->second : none;
  if (!texture) {
    list.AddRectFilled(to_vec({place.left, place.top}), to_vec({place.right, place.bottom}),
                       with_alpha(kCanvas, 150));
    centred_text(to_vec(place.centre()), kQuiet, found == made.end() ? "…" : "?");
    return;
  }
  const auto [width, height] = texture->size();
  const double scale = std::min(place.width() / width, place.height() / height);
  const Point half{std::max(width * scale / 2, 1.), std::max(height * scale / 2, 1.)};
  const Point centre = place.centre();
  const ImVec2 first = to_vec({std::round(centre.x - half.x), std::round(centre.y - half.y)});
  const ImVec2 last = to_vec({std::round(centre.x + half.x), std::round(centre.y + half.y)});
  list.AddRectFilled(first, last, IM_COL32(120, 120, 120, 255));
  list.AddImage(std::bit_cast<ImTextureID>(u64{texture->name()}), first, last);
}

}  // namespace gridlens::ui

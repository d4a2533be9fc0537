#pragma once

#include <list>
#include <map>

#include "gpu/analysis/program.hpp"
#include "ui/platform/texture.hpp"

namespace gridlens::ui {

/// Which of a program's launches is shown, and how.
struct ProgramView {
  /// What a buffer held before or after the launch, as it is drawn.
  struct Drawing {
    const std::string* contents;
    BufferShape shape;
    std::array<double, 2> range;
    std::optional<Texture> texture;              ///< Of a picture.
    std::vector<std::array<double, 2>> columns;  ///< Of a plot: the least and greatest in each.
  };

  [[nodiscard]] BufferShape shape_of(const ProgramBuffer& buffer) const {
    const auto found = shapes.find({buffer.name, buffer.bytes});
    return found != shapes.end() ? found->second : buffer.shape;
  }

  std::size_t chosen = 0;
  std::map<std::pair<std::string, i64>, BufferShape> shapes;  ///< By a buffer's name and bytes.
  const std::string* enlarged = nullptr;  ///< The contents that fill the canvas.

  std::shared_ptr<const ProgramLaunch> drawn;
  std::list<Drawing> drawings;  ///< Of that launch.
};

}  // namespace gridlens::ui

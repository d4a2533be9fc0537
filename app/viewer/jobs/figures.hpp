// Figures as files.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include "ui/figures/figure.hpp"

namespace gridlens {

/// Throws a UsageError unless a figure can have a file of that ending.
void require_figure_format(const std::filesystem::path& path);

/// With a replay on the screen, a .gif or .webp is animated. Throws an Error if it cannot be made.
ui::FigureOptions figure_options(const ui::State& state, const std::filesystem::path& path,
                                 std::optional<Size> box, bool diagram);

void save_figure(std::span<const Image> frames, const std::filesystem::path& path);

}  // namespace gridlens

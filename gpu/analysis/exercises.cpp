#include "gpu/analysis/exercises.hpp"

#include <fmt/core.h>

#include "assets/embedded.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

constexpr std::array kExercises{
    Exercise{"remove-red", "1. Remove the red",
             "Set each pixel's red (.x) to 0, and keep its green, blue and alpha.",
             [](Settings& s) { s.channels[0] = false; }},
    Exercise{"grey", "2. Grey",
             "Set red, green and blue to 0.299 red + 0.587 green + 0.114 blue, and keep alpha.",
             [](Settings& s) { s.grey = true; }},
    Exercise{"blur", "3. Blur",
             "Give each pixel the mean of the square that reaches radius pixels to each side of "
             "it. Count only the pixels that are inside the picture.",
             [](Settings& s) { s.blur = true; }},
    Exercise{"transpose", "4. Transpose",
             "Move pixel (x, y) to (y, x). The result is height pixels wide.",
             [](Settings& s) { s.transpose = true; }},
    Exercise{"tiled-transpose", "5. Tiled transpose",
             "Transpose through a tile in shared memory, so that a warp both reads and writes "
             "along a row.",
             [](Settings& s) {
               s.transpose = true;
               s.block = {32, 32};
             },
             true},
    Exercise{"pool", "6. Pooling",
             "Shrink the picture: each square cell becomes its mean. The cell's side comes in "
             "radius. A cell at the edge counts only the pixels that it has.",
             [](Settings& s) {
               s.pool = true;
               s.cell = 4;
             }},
};

}  // namespace

std::string_view Exercise::starter() const {
  return embedded(fmt::format("assets/lab/{}.cu", name));
}

std::span<const Exercise> exercises() { return kExercises; }

const Exercise& parse_exercise(std::string_view text) {
  std::string name = normalised(text);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  if (name == "gray") name = "grey";
  if (name == "pooling") name = "pool";
  if (name.size() == 1 && std::isdigit(static_cast<u8>(name[0])) != 0) {
    return kExercises.at(static_cast<std::size_t>(parse_integer(name, 1, kExercises.size()) - 1));
  }
  std::array<const char*, kExercises.size()> names{};
  std::ranges::transform(kExercises, names.begin(), &Exercise::name);
  return kExercises.at(parse_choice(name, names));
}

Image Trial::picture() const {
  Image noise = random_image(size, false, 7);
  for (int y = 0; bright && y < size.height; ++y) {
    for (Rgba& pixel : noise.row(y)) {
      for (u8* const colour : {&pixel.r, &pixel.g, &pixel.b}) *colour |= 0xC0U;
    }
  }
  if (bright) noise(0, 0) = {255, 255, 255, 255};
  if (translucent) noise(0, 0).a = 128;
  return noise;
}

std::string TrialResult::where() const {
  const Settings& settings = trial.settings;
  std::string words = fmt::format("at {} × {}", trial.size.width, trial.size.height);
  if (trial.bright) words += " on a bright picture";
  if (trial.translucent) words += " on a picture with transparency";
  if (settings.blur) words += fmt::format(", radius {}", settings.radius);
  if (settings.pool) words += fmt::format(", cell {}", settings.cell);
  return words;
}

std::vector<Trial> awkward_trials(const Settings& settings, bool exercise) {
  struct Row {
    Size size;
    int radius, cell;
    bool bright = false;
  };
  // Wide and tall with sides that no block divides; square, with sums that overflow 16 bits;
  // smaller than a block; and lines.
  constexpr std::array kRows{Row{{103, 43}, 2, 2}, Row{{43, 103}, 7, 3}, Row{{64, 64}, 9, 18, true},
                             Row{{7, 5}, 8, 8},    Row{{259, 1}, 1, 5},  Row{{1, 67}, 0, 1},
                             Row{{1, 1}, 4, 7}};
  std::vector<Trial> trials;
  for (const Row& row : kRows) {
    Trial& trial = trials.emplace_back(Trial{row.size, settings, row.bright});
    if (!exercise) continue;
    trial.settings.radius = row.radius;
    trial.settings.cell = row.cell;
  }
  // The exercises without a mean ask for alpha to be kept.
  trials.back().translucent = exercise && !settings.blur && !settings.pool;
  return trials;
}

}  // namespace gridlens

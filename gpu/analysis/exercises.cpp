#include "gpu/analysis/exercises.hpp"

#include <fmt/core.h>

#include "assets/embedded.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

/// No mirror or turn leaves it as it is, and its sums go past both 0 and 255.
constexpr const char* kConvolution =
    R"(--convolve "0 -1 -2 0 0; -1 -2 -1 1 0; -3 -1 11 3 2; 0 1 2 3 1; 0 0 1 2 0 / 16" --border zero)";
constexpr const char* kOneRow = "--block 256x1 --kernel tuned";

constexpr std::array kExercises{
    Exercise{"remove-red", "1. Remove the red",
             "Set each pixel's red (.x) to 0, and keep its green, blue and alpha.",
             "--channels gb"},
    Exercise{"grey", "2. Grey",
             "Set red, green and blue to 0.299 red + 0.587 green + 0.114 blue, and keep alpha.",
             "--grey bt601"},
    Exercise{"blur", "3. Blur",
             "Give each pixel the mean of the square that reaches radius pixels to each side of "
             "it. Count only the pixels that are inside the picture.",
             "--blur 5"},
    Exercise{"transpose", "4. Transpose",
             "Move pixel (x, y) to (y, x). The result is height pixels wide.", "--transpose"},
    Exercise{"tiled-transpose", "5. Tiled transpose",
             "Transpose through a tile in shared memory, so that a warp both reads and writes "
             "along a row.",
             "--transpose --block 32x32 --kernel tuned", Technique::kCoalescingTile},
    Exercise{"pool", "6. Pooling",
             "Shrink the picture: each square cell becomes its mean. The cell's side comes in "
             "radius. A cell at the edge counts only the pixels that it has.",
             "--pool 4"},
    Exercise{
        "tiled-blur", "7. Tiled blur",
        "Blur through a tile in shared memory: the block loads its pixels and a halo of radius "
        "around them, and each thread sums its window from there. Count only the pixels inside the "
        "picture.",
        "--blur 5", Technique::kReusedTile},
    Exercise{
        "convolve", "8. Convolution",
        "Give each colour the sum of its 5 × 5 window times the weights, over 16, clamped to 0 "
        "to 255. Outside the picture, colours are 0. Keep alpha.",
        kConvolution},
    Exercise{"tiled-convolve", "9. Tiled convolution",
             "Convolve through a tile in shared memory with a halo of 2, which is 0 outside the "
             "picture. "
             "Divide by 16, clamp to 0 to 255, and keep alpha.",
             kConvolution, Technique::kReusedTile},
    Exercise{
        "histogram", "10. Histogram",
        "Count the picture's n greys into 256 bins, which begin at 0. Each block counts in bins "
        "of its own in shared memory, and then adds them to the whole.",
        kOneRow, Technique::kPrivateBins, ArrayTask::kHistogram},
    Exercise{"reduce", "11. Reduction",
             "Add the picture's n greys to sum[0], which begins at 0. Each block sums its own by a "
             "tree, and then adds that with one atomic.",
             kOneRow, Technique::kTree, ArrayTask::kReduce},
    Exercise{
        "scan", "12. Scan",
        "Make the running total of the picture's histogram: out[i] = in[0] + … + in[i]. There is "
        "one block, and n is at most 256. Take about log n steps.",
        kOneRow, Technique::kTree, ArrayTask::kScan},
};

}  // namespace

bool Exercise::is_set_by(const Settings& other) const {
  if (array != ArrayTask::kNone) return true;
  // An exercise has one step, and its flag comes first.
  const std::string_view first_flag = std::string_view(flags).substr(2);
  int steps = 0;
  bool same = false;
  other.steps.for_each([&](const Step& step) {
    if (!step.teachable()) return;
    ++steps;
    same = first_flag.substr(0, first_flag.find(' ')) == step.filter->name;
  });
  return steps == 1 && same;
}

std::string_view Exercise::starter() const {
  return embedded(fmt::format("assets/lab/{}.cu", name));
}

std::span<const Exercise> exercises() { return kExercises; }

std::vector<const char*> exercise_names() {
  std::vector<const char*> names(kExercises.size());
  std::ranges::transform(kExercises, names.begin(), &Exercise::name);
  return names;
}

const Exercise& parse_exercise(std::string_view text) {
  std::string name = normalised(text);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  constexpr std::array kOtherNames{
      std::pair{"gray", "grey"}, std::pair{"pooling", "pool"}, std::pair{"reduction", "reduce"},
      std::pair{"convolution", "convolve"}, std::pair{"tiled-convolution", "tiled-convolve"}};
  for (const auto& [other, usual] : kOtherNames) {
    if (name == other) name = usual;
  }
  if (!name.empty() && std::isdigit(static_cast<u8>(name[0])) != 0) {
    return kExercises.at(static_cast<std::size_t>(parse_integer(name, 1, kExercises.size()) - 1));
  }
  return kExercises.at(parse_choice(name, exercise_names()));
}

void Trial::set_windows(int radius, int cell) {
  settings.steps.edit_each([&](Step& step) {
    const auto& control = step.filter->options.front().control;
    if (!step.traits().user_radius || !control) return;
    control->set(step, step.filter->kind == Filter::Kind::kStencil ? radius : cell);
  });
}

Image Trial::picture() const {
  Image noise = random_image(size, false, 7);
  for (int y = 0; bright && y < size.height; ++y) {
    for (Rgba& pixel : noise.row(y)) {
      for (u8* const colour : {&pixel.r, &pixel.g, &pixel.b}) *colour |= 0xC0U;
    }
  }
  if (bright) {
    noise(0, 0) = noise(5, 3) = {255, 255, 255, 255};
    noise(9, 6) = {0, 0, 0, 255};
  }
  for (int y = 0; flat && y < size.height; ++y) {
    std::ranges::fill(noise.row(y), Rgba{99, 99, 99, 255});
  }
  if (translucent) noise(0, 0).a = 128;
  return noise;
}

std::string TrialResult::where() const {
  std::string words = fmt::format("at {} × {}", trial.size.width, trial.size.height);
  if (trial.other_block) {
    return fmt::format("with blocks of {} × {}", trial.settings.block.width,
                       trial.settings.block.height);
  }
  if (trial.bright) words += " on a bright picture";
  if (trial.translucent) words += " on a picture with transparency";
  trial.settings.steps.for_each([&](const Step& step) {
    const auto radius = step.traits().user_radius;
    const auto& control = step.filter->options.front().control;
    if (radius && control) words += fmt::format(", {} {}", normalised(control->title), *radius);
  });
  return words;
}

const TrialResult* Trials::failure() const {
  if (technique) return &*technique;
  return results.empty() || results.back().passed() ? nullptr : &results.back();
}

std::string Trials::extent() const {
  const auto blocks =
      std::ranges::count_if(results, [](auto& one) { return one.trial.other_block; });
  const std::string sizes = fmt::format("{} awkward sizes", std::ssize(results) - blocks);
  return blocks > 0 ? fmt::format("{}, and with {} other blocks", sizes, blocks) : sizes;
}

std::vector<Diagnostic> Trials::warnings() const {
  std::vector<Diagnostic> all;
  for (const TrialResult& result : results) {
    for (Diagnostic warning : result.warnings) {
      if (!result.passed() || std::ranges::count(all, warning.line, &Diagnostic::line) > 0) {
        continue;
      }
      warning.text = fmt::format("{}, {}", result.where(), warning.text);
      all.push_back(warning);
    }
  }
  return all;
}

std::vector<Trial> block_trials(const Settings& settings, bool linear) {
  std::vector<Trial> trials;
  // Whole warps, and no more threads than launch bounds usually allow.
  for (const Size block : linear ? std::array<Size, 3>{{{256, 1}, {128, 1}, {64, 1}}}
                                 : std::array<Size, 3>{{{32, 8}, {8, 32}, {16, 4}}}) {
    if (block == settings.block) continue;
    trials.push_back({.size = {75, 69}, .settings = settings, .other_block = true});
    trials.back().settings.block = block;
  }
  return trials;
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
    if (exercise) trial.set_windows(row.radius, row.cell);
  }
  // The exercises without a mean ask for alpha to be kept.
  const auto takes_means = [](const Step& step) {
    return step.traits().user_radius && !step.filter->keeps_alpha;
  };
  trials.back().translucent = exercise && settings.steps.find_if(takes_means) == nullptr;
  return trials;
}

}  // namespace gridlens

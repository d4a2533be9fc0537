#include "gpu/core/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "gpu/core/launch.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

constexpr std::string_view kChannelLetters = "rgb";

void parse_channels(Settings& settings, std::string_view text) {
  const std::string letters = normalised(text);
  if (letters != "none" &&
      (letters.empty() || letters.find_first_not_of("rgb, ") != std::string::npos)) {
    throw UsageError(
        fmt::format("'{}' does not name channels: use the letters r, g and b, or none", text));
  }
  for (std::size_t c = 0; c < 3; ++c) {
    settings.channels[c] = letters.find(kChannelLetters[c]) != std::string::npos;
  }
}

std::string print_channels(const Settings& settings) {
  std::string letters;
  for (std::size_t c = 0; c < 3; ++c) {
    if (settings.channels[c]) letters += kChannelLetters[c];
  }
  return letters.empty() ? "none" : letters;
}

GreyWeights parse_weights(std::string_view text) {
  std::string name = normalised(text);
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0; });  // BT.601
  for (const GreyPreset& preset : kGreyPresets) {
    if (name == preset.name) return preset.weights;
  }
  const auto numbers = split_numbers(text);
  if (numbers.size() != 3) {
    throw UsageError(fmt::format(
        "'{}' is not bt601, bt709, pmpp, mean, pca or three weights, such as 0.3,0.6,0.1 "
        "(with decimal commas: \"0,3;0,6;0,1\")",
        text));
  }
  GreyWeights weights;
  for (std::size_t c = 0; c < 3; ++c) {
    weights.rgb[c] = parse_decimal(numbers[c], -kMaxWeight, kMaxWeight);
  }
  return weights;
}

std::string print_grey(const Settings& settings) {
  if (!settings.grey) return {};
  for (const GreyPreset& preset : kGreyPresets) {
    if (settings.weights == preset.weights) return preset.name;
  }
  return fmt::format("{}", fmt::join(settings.weights.rgb, ","));
}

void parse_shift(Settings& settings, std::string_view text) {
  const auto numbers = split_numbers(text);
  if (numbers.size() != 2) {
    throw UsageError(
        fmt::format("'{}' is not DX,DY, such as 10,-2.5 (with decimal commas: \"10;-2,5\")", text));
  }
  settings.shift = {parse_decimal(numbers[0], -kMaxShift, kMaxShift),
                    parse_decimal(numbers[1], -kMaxShift, kMaxShift)};
}

std::string print_switch(bool on) { return on ? "on" : ""; }

bool on_ladder(Stage stage, Kernel kernel) { return std::ranges::count(ladder(stage), kernel) > 0; }

void parse_stage_kernel(Settings& settings, const std::string& stage_name, Kernel kernel) {
  const auto stage =
      static_cast<Stage>(parse_choice(stage_name == "gray" ? "grey" : stage_name, kStageNames));
  if (!on_ladder(stage, kernel)) {
    std::vector<const char*> names;
    for (const Kernel rung : ladder(stage)) names.push_back(name_of(rung, kKernelNames));
    throw UsageError(fmt::format("{} has no {} kernel, only {}", stage_name,
                                 name_of(kernel, kKernelNames), fmt::join(names, ", ")));
  }
  settings.kernel(stage) = kernel;
}

void parse_kernels(Settings& settings, std::string_view text) {
  settings.kernels.fill(Kernel::kTuned);
  for (const std::string& choice : split(normalised(text), ",")) {
    const auto sides = split(choice, "=");
    if (sides.size() > 2) throw UsageError(fmt::format("'{}' is not STAGE=KERNEL", choice));
    const auto kernel = static_cast<Kernel>(parse_choice(sides.back(), kKernelNames));
    if (sides.size() == 2) {
      parse_stage_kernel(settings, sides[0], kernel);
      continue;
    }
    for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
      settings.kernels[stage] =
          on_ladder(static_cast<Stage>(stage), kernel) ? kernel : Kernel::kNaive;
    }
  }
}

std::string print_kernels(const Settings& settings) {
  if (std::ranges::count(settings.kernels, settings.kernels[0]) == std::ssize(settings.kernels)) {
    return name_of(settings.kernels[0], kKernelNames);
  }
  std::vector<std::string> choices;
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    if (settings.kernels[stage] == Kernel::kTuned) continue;
    choices.push_back(
        fmt::format("{}={}", kStageNames[stage], name_of(settings.kernels[stage], kKernelNames)));
  }
  return fmt::format("{}", fmt::join(choices, ","));
}

constexpr std::array kParameters{
    Parameter{"channels", nullptr, "LETTERS",
              "Keep these colour channels and zero the others, as in gb", true, parse_channels,
              print_channels},
    Parameter{"grey", "gray", "WEIGHTS",
              "Turn grey by bt601, bt709, pmpp, mean, pca (the picture's own principal axis), or "
              "three weights from -2 to 2",
              true,
              [](Settings& s, std::string_view text) {
                s.weights = parse_weights(text);
                s.grey = true;
              },
              print_grey},
    Parameter{"resize", nullptr, "WxH", "Sample the picture at this size", true,
              [](Settings& s, std::string_view text) {
                s.target = parse_picture_size(text);
                s.resize = true;
              },
              [](const Settings& s) {
                return s.resize ? fmt::format("{}x{}", s.target.width, s.target.height) : "";
              }},
    Parameter{"shift", nullptr, "DX,DY",
              "Move the picture right and down by so many of its pixels, or parts of one", true,
              parse_shift,
              [](const Settings& s) { return fmt::format("{}", fmt::join(s.shift, ",")); }},
    Parameter{"sample", nullptr, "FILTER",
              "How resize and shift read between pixels: nearest, linear, or hardware (a CUDA "
              "texture, whose weights have 8 bits)",
              true,
              [](Settings& s, std::string_view text) {
                s.sampler = static_cast<Sampler>(parse_choice(text, kSamplerNames));
              },
              [](const Settings& s) -> std::string { return name_of(s.sampler, kSamplerNames); }},
    Parameter{"blur", nullptr, "RADIUS",
              "Average the square of 2 × radius + 1 pixels a side around each pixel; 0 to 255",
              true,
              [](Settings& s, std::string_view text) {
                s.radius = parse_integer(text, 0, kMaxRadius);
                s.blur = true;
              },
              [](const Settings& s) { return s.blur ? std::to_string(s.radius) : std::string(); }},
    Parameter{"border", nullptr, "MODE",
              "What blur, resize and shift find outside the picture: shrink (nothing), clamp (the "
              "edge), zero "
              "(black), repeat, mirror, or keep (pixels near the edge stay as they are)",
              true,
              [](Settings& s, std::string_view text) {
                s.border = static_cast<Border>(parse_choice(text, kBorderNames));
              },
              [](const Settings& s) -> std::string { return name_of(s.border, kBorderNames); }},
    Parameter{"pool", nullptr, "CELL",
              "Shrink the picture: each square cell of this many pixels a side becomes its mean; "
              "1 to 256",
              true,
              [](Settings& s, std::string_view text) {
                s.cell = parse_integer(text, 1, kMaxPool);
                s.pool = true;
              },
              [](const Settings& s) { return s.pool ? std::to_string(s.cell) : std::string(); }},
    Parameter{"transpose", nullptr, nullptr, "Swap rows and columns", true,
              [](Settings& s, std::string_view) { s.transpose = true; },
              [](const Settings& s) { return print_switch(s.transpose); }},
    Parameter{"bc1", nullptr, nullptr,
              "Compress to BC1, at four bits a pixel, and decode again; alpha is dropped", true,
              [](Settings& s, std::string_view) { s.bc1 = true; },
              [](const Settings& s) { return print_switch(s.bc1); }},
    Parameter{
        "precision", nullptr, "TYPE",
        "The storage between stages: u8, f16, f32, or auto (u8 for 8-bit files and f32 for deeper "
        "ones)",
        true,
        [](Settings& s, std::string_view text) {
          s.precision = static_cast<Precision>(parse_choice(text, kPrecisionNames));
        },
        [](const Settings& s) -> std::string { return name_of(s.precision, kPrecisionNames); }},
    Parameter{
        "linear", nullptr, nullptr,
        "Filter in linear light: decode sRGB first and encode it last; in f32 unless told f16",
        true, [](Settings& s, std::string_view) { s.linear = true; },
        [](const Settings& s) { return print_switch(s.linear); }},
    Parameter{"round", nullptr, "MODE",
              "How values become whole codes: nearest (ties to even), zero, up or down", true,
              [](Settings& s, std::string_view text) {
                s.rounding = static_cast<Rounding>(parse_choice(text, kRoundingNames));
              },
              [](const Settings& s) -> std::string { return name_of(s.rounding, kRoundingNames); }},
    Parameter{
        "block", nullptr, "XxY",
        "Threads per block of the teaching kernels, at most 1,024; selects the naive ones unless a "
        "kernel is named",
        false,
        [](Settings& s, std::string_view text) {
          const Size block = parse_size(text);
          if (const auto problem = block_problem(block)) throw UsageError(*problem);
          s.block = block;
          s.kernels.fill(Kernel::kNaive);
        },
        [](const Settings& s) { return fmt::format("{}x{}", s.block.width, s.block.height); }},
    Parameter{"mapping", nullptr, "AXIS",
              "Whether threadIdx.x walks along a row or down a column in the teaching kernels; "
              "selects them likewise",
              false,
              [](Settings& s, std::string_view text) {
                s.mapping = static_cast<Mapping>(parse_choice(text, kMappingNames));
                s.kernels.fill(Kernel::kNaive);
              },
              [](const Settings& s) -> std::string { return name_of(s.mapping, kMappingNames); }},
    Parameter{"resident", nullptr, "BLOCKS",
              "Let an SM hold at most this many blocks of a teaching kernel, 1 to 32, or 0 for no "
              "cap; selects them likewise",
              false,
              [](Settings& s, std::string_view text) {
                s.resident = parse_integer(text, 0, kMaxBlocksPerSm);
                s.kernels.fill(Kernel::kNaive);
              },
              [](const Settings& s) { return std::to_string(s.resident); }},
    Parameter{"kernel", nullptr, "KERNELS",
              "tuned (fused and fast) or naive (one thread per pixel), for all stages or by stage, "
              "as in blur=tiled,transpose=padded; blur also has separable and tiled, transpose "
              "tiled and padded; the result is the same",
              false, parse_kernels, print_kernels},
};

}  // namespace

std::span<const Parameter> parameters() { return kParameters; }

const Parameter& parameter(std::string_view name) {
  const auto* found = std::ranges::find(kParameters, name, &Parameter::name);
  if (found == kParameters.end()) throw std::logic_error("no such parameter");
  return *found;
}

std::vector<Assignment> to_assignments(const Settings& settings) {
  std::vector<Assignment> assignments;
  Settings so_far;
  for (const Parameter& p : kParameters) {
    const std::string value = p.print(settings);
    if (value == p.print(so_far)) continue;
    p.parse(so_far, value);
    assignments.push_back({&p, value});
  }
  return assignments;
}

std::string to_flags(const Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [p, value] : to_assignments(settings)) {
    words.push_back(fmt::format("--{}", p->name));
    if (p->value_name != nullptr) words.push_back(value);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace gridlens

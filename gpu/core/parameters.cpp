#include "gpu/core/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include <iomanip>
#include <sstream>
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

using Scope = Parameter::Scope;

std::vector<const Filter*> taught_filters() {
  std::vector<const Filter*> taught;
  std::ranges::copy_if(all_filters(), std::back_inserter(taught),
                       [](const Filter* filter) { return !filter->ladder.empty(); });
  return taught;
}

/// Of all these filters' kernels, each once.
std::vector<const char*> kernel_names(std::span<const Filter* const> filters) {
  std::vector<const char*> names{"tuned"};
  for (const Filter* const filter : filters) {
    for (const Rung& rung : filter->ladder) {
      if (std::ranges::count(names, std::string_view(rung.name)) == 0) names.push_back(rung.name);
    }
  }
  return names;
}

const Filter& parse_taught_filter(std::string_view text) {
  const std::vector<const Filter*> taught = taught_filters();
  std::vector<const char*> names;
  for (const Filter* const filter : taught) {
    if (std::ranges::count(filter->options.front().aliases, text) > 0) return *filter;
    names.push_back(filter->name);
  }
  return *taught[parse_choice(text, names)];
}

void parse_kernels(Settings& settings, std::size_t /*group*/, std::string_view text) {
  settings.use_kernels("tuned");
  for (const std::string& choice : split(normalised(text), ",")) {
    const auto sides = split(choice, "=");
    if (sides.size() > 2) throw UsageError(fmt::format("'{}' is not FILTER=KERNEL", choice));
    parse_choice(sides.back(), kernel_names(all_filters()));
    if (sides.size() == 1) {
      settings.use_kernels(choice);
      continue;
    }
    const Filter& filter = parse_taught_filter(sides[0]);
    const std::optional<Kernel> kernel = filter.kernel_named(sides[1]);
    if (!kernel) {
      throw UsageError(fmt::format("{} has no {} kernel, only {}", sides[0], sides[1],
                                   fmt::join(kernel_names(std::array{&filter}), ", ")));
    }
    settings.kernel(filter) = *kernel;
  }
}

std::string print_kernels(const Settings& settings, std::size_t /*group*/) {
  for (const char* const name : kernel_names(all_filters())) {
    Settings alike;
    alike.use_kernels(name);
    if (alike.kernels == settings.kernels) return name;
  }
  const Kernel usual = settings == settings.untuned() ? Kernel::kNaive : Kernel::kTuned;
  std::vector<std::string> choices;
  if (usual == Kernel::kNaive) choices.emplace_back(kNaiveRung.name);
  for (const Filter* const filter : taught_filters()) {
    if (settings.kernel(*filter) == usual) continue;
    choices.push_back(
        fmt::format("{}={}", filter->name, filter->kernel_name(settings.kernel(*filter))));
  }
  return fmt::format("{}", fmt::join(choices, ","));
}

std::string kernel_help() {
  std::string help =
      "tuned (fused and fast) or naive (one thread per pixel), for all filters or by filter, as in "
      "blur=tiled,transpose=padded";
  for (const Filter* const filter : all_filters()) {
    const std::vector<const char*> names = kernel_names(std::array{filter});
    if (names.size() > 2) {
      help += fmt::format("; {} also has {}", filter->name,
                          fmt::join(names.begin() + 2, names.end(), ", "));
    }
  }
  return help + "; the result is the same";
}

Parameter parameter_of(const Filter& filter, const Option& option) {
  return {option.name,
          option.aliases,
          option.value_name,
          option.help,
          Scope::kGroup,
          option.separator,
          [&](Settings& s, std::size_t group, std::string_view text) {
            Step step = s.steps.groups()[group].get(filter);
            option.parse(step, text);
            step.on = true;
            s.steps.edit([&](std::vector<Group>& all) { all[group].put(step); });
          },
          [&](const Settings& s, std::size_t group) {
            const Step step = s.steps.groups()[group].get(filter);
            return step.on ? option.print(step) : "";
          }};
}

Parameter border_parameter() {
  return {
      .name = "border",
      .value_name = "MODE",
      .help =
          "What the group's filters find outside the picture: shrink (nothing), clamp (the edge), "
          "zero (black), repeat, mirror, or keep (pixels near the edge stay as they are)",
      .parse =
          [](Settings& s, std::size_t group, std::string_view text) {
            const auto border = static_cast<Border>(parse_choice(text, kBorderNames));
            s.steps.edit([&](std::vector<Group>& all) { all[group].border = border; });
          },
      .print =
          [](const Settings& s, std::size_t group) {
            return name_of(s.steps.groups()[group].border, kBorderNames);
          }};
}

Parameter region_parameter() {
  return {
      .name = "region",
      .value_name = "WxH+X+Y",
      .help = "Confine the group's filters to this rectangle; they must not change the size",
      .parse =
          [](Settings& s, std::size_t group, std::string_view text) {
            s.steps.edit([&](std::vector<Group>& all) { all[group].region = parse_region(text); });
          },
      .print =
          [](const Settings& s, std::size_t group) {
            const Group& own = s.steps.groups()[group];
            return own.region && own.active() ? region_text(*own.region) : "";
          }};
}

/// A setting for all groups. One that shapes the teaching kernels' launch selects them too.
template <auto Member, class Parse, class Print>
Parameter setting(const char* name, const char* value_name, Scope scope, std::string help,
                  Parse parse, Print print) {
  if (scope == Scope::kLaunch) help += "; selects the naive kernels unless others are named";
  return {name,
          {},
          value_name,
          std::move(help),
          scope,
          "x",
          [=](Settings& s, std::size_t, std::string_view text) {
            s.*Member = parse(text);
            if (scope == Scope::kLaunch) s.use_kernels(kNaiveRung.name);
          },
          [=](const Settings& s, std::size_t) -> std::string { return print(s.*Member); }};
}

template <auto Member>
Parameter choice(const char* name, const char* value_name, Scope scope, const char* help,
                 std::span<const char* const> names) {
  using Enum = std::remove_reference_t<decltype(Settings().*Member)>;
  return setting<Member>(
      name, value_name, scope, help,
      [=](std::string_view text) { return static_cast<Enum>(parse_choice(text, names)); },
      [=](Enum value) { return names[static_cast<std::size_t>(value)]; });
}

Size parse_block(std::string_view text) {
  if (const std::string_view one = trimmed(text);
      !one.empty() && one.find_first_not_of("0123456789") == std::string_view::npos) {
    throw UsageError(fmt::format(
        "'{0}' could be one row or a square: say {0}x1, or both sides, as in 16x16", one));
  }
  std::string sides(text);  // As CUDA code has it: dim3(16, 16).
  std::ranges::replace(sides, ',', 'x');
  const Size block = parse_size(std::ranges::count(sides, 'x') == 1 ? sides : text);
  if (const auto problem = block_problem(block)) throw UsageError(*problem);
  return block;
}

std::vector<Parameter> make_parameters() {
  std::vector<Parameter> all;
  std::ptrdiff_t after_border_users = 0;
  for (const Filter* const filter : all_filters()) {
    for (const Option& option : filter->options) all.push_back(parameter_of(*filter, option));
    if (filter->uses_border) after_border_users = std::ssize(all);
  }
  all.insert(all.begin() + after_border_users, border_parameter());
  all.insert(
      all.end(),
      {region_parameter(),
       choice<&Settings::precision>("precision", "TYPE", Scope::kResult,
                                    "The storage between steps: u8, f16, f32, or auto (u8 for "
                                    "8-bit files and f32 for deeper ones)",
                                    kPrecisionNames),
       setting<&Settings::linear>(
           "linear", nullptr, Scope::kResult,
           "Filter in linear light: decode sRGB first and encode it last; in f32 unless told f16",
           [](std::string_view) { return true; }, [](bool on) { return on ? "on" : ""; }),
       choice<&Settings::rounding>(
           "round", "MODE", Scope::kResult,
           "How values become whole codes: nearest (ties to even), zero, up or down",
           kRoundingNames),
       setting<&Settings::block>(
           "block", "XxY", Scope::kLaunch,
           "Threads per block of the teaching kernels, at most 1,024", parse_block,
           [](Size block) { return fmt::format("{}x{}", block.width, block.height); }),
       choice<&Settings::mapping>(
           "mapping", "AXIS", Scope::kLaunch,
           "Whether threadIdx.x walks along a row or down a column in the teaching kernels",
           kMappingNames),
       setting<&Settings::resident>(
           "resident", "BLOCKS", Scope::kLaunch,
           "Let an SM hold at most this many blocks of a teaching kernel, 1 to 32, or 0 for no cap",
           [](std::string_view text) { return parse_integer(text, 0, kMaxBlocksPerSm); },
           [](int blocks) { return std::to_string(blocks); }),
       {"kernel",
        {},
        "KERNELS",
        kernel_help(),
        Scope::kLaunch,
        ",",
        parse_kernels,
        print_kernels}});
  return all;
}

}  // namespace

std::span<const Parameter> parameters() {
  static const std::vector<Parameter> kParameters = make_parameters();
  return kParameters;
}

const Parameter& parameter(std::string_view name) {
  const auto found = std::ranges::find(parameters(), name, &Parameter::name);
  if (found == parameters().end()) throw std::logic_error("no such parameter");
  return *found;
}

void Assignment::apply(Settings& settings) const {
  if (parameter->scope == Scope::kGroup && group >= settings.steps.groups().size()) {
    settings.steps.edit([&](std::vector<Group>& all) { all.resize(group + 1); });
  }
  parameter->parse(settings, group, value);
}

Settings with_flags(const Settings& scene, const std::vector<Assignment>& flags) {
  Settings settings = scene;
  bool kernels_named = false;
  for (const Assignment& flag : flags) {
    flag.apply(settings);
    kernels_named = kernels_named || flag.parameter == &parameter("kernel");
  }
  if (scene.teaches() && !kernels_named) settings.kernels = scene.kernels;
  return settings;
}

std::vector<Assignment> to_assignments(const Settings& settings) {
  std::vector<Assignment> assignments;
  const auto next_group = [&] { return assignments.empty() ? 0 : assignments.back().group + 1; };
  for (std::size_t group = 0; group < settings.steps.groups().size(); ++group) {
    const std::size_t number = next_group();  // A group with nothing to say is left out.
    for (const Parameter& p : parameters()) {
      if (p.scope != Scope::kGroup) continue;
      const std::string value = p.print(settings, group);
      if (value != p.print({}, 0)) assignments.push_back({&p, value, number});
    }
  }
  Settings so_far;
  for (const Parameter& p : parameters()) {
    const std::string value = p.print(settings, 0);
    if (p.scope == Scope::kGroup || value == p.print(so_far, 0)) continue;
    assignments.emplace_back(Assignment{&p, value}).apply(so_far);
  }
  return assignments;
}

std::string to_flags(const Settings& settings) {
  std::vector<std::string> words;
  std::size_t current = 0;
  for (const auto& [p, value, group] : to_assignments(settings)) {
    if (group > std::exchange(current, group)) words.emplace_back("--then");
    words.push_back(fmt::format("--{}", p->name));
    if (p->value_name == nullptr) continue;
    words.push_back(value.find_first_of(" ;") == std::string::npos ? value : '"' + value + '"');
  }
  return fmt::format("{}", fmt::join(words, " "));
}

Settings from_flags(std::string_view flags) {
  Settings settings;
  std::istringstream words{std::string(flags)};
  std::size_t group = 0;
  for (std::string word; words >> word;) {
    if (word == "--then") {
      ++group;
      continue;
    }
    const Parameter& p = parameter(word.substr(2));
    std::string value;
    if (p.value_name != nullptr) words >> std::quoted(value);
    Assignment{&p, value, group}.apply(settings);
  }
  return settings;
}

}  // namespace gridlens

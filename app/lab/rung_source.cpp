#include "app/lab/rung_source.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "assets/embedded.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/user_kernel/device_code.hpp"
#include "gpu/core/user_kernel/tokens.hpp"

namespace gridlens {
namespace {

constexpr const char* kSupport = "gpu/filters/common/teaching_support.cuh";

std::string with_support(const Pass& pass) {
  const std::string_view support = embedded(kSupport);
  return fmt::format("{}\n{}", support.substr(support.find("\n\n") + 2),
                     embedded(pass.source.file));
}

/// Without the lines that device_code has blanked.
std::string squeezed(const std::string& text) {
  const std::string bare = std::regex_replace(text, std::regex(" +(?=\n|$)"), "");
  return std::regex_replace(std::regex_replace(bare, std::regex("\n{3,}"), "\n\n"),
                            std::regex("^\n+|\n+$"), "") +
         '\n';
}

std::string one_kernel(const Pass& pass) {
  // The Lab's own controls give these.
  static const std::regex kFromLab("width|height|pitch|out_pitch|radius|cell");
  const DeviceCode code = device_code(with_support(pass), {}, pass.source.function);
  const std::vector<std::optional<double>> values = teaching_call_of(pass).arguments;
  std::vector<std::string> bound;
  for (std::size_t i = 0; const std::string& name : code.parameters) {
    const std::optional<double> value = values.at(i++);
    if (value && !std::regex_match(name, kFromLab)) {
      bound.push_back(fmt::format("{}={}", name, static_cast<float>(*value)));
    }
  }
  KernelFlags flags{.bind = fmt::format("{}", fmt::join(bound, ","))};
  if (pass.tile_bytes > 0) {
    // Room for the largest radius that the Lab tries.
    constexpr int kHalo = 2 * 9;
    const Size block = pass.launch.block;
    const auto tried = static_cast<int>(Size{block.width + kHalo, block.height + kHalo}.area() *
                                        i64{sizeof(Rgba)});
    flags.block = block;
    flags.shared_bytes = std::max(pass.tile_bytes, pass.reach != Size{} ? tried : 0);
  }
  return fmt::format("{}\n\n{}", flags.line(), squeezed(code.text));
}

std::string copying_statements(const TeachingCall& call, std::span<const std::string> arguments) {
  const HostCopy& copy = call.copy;
  if (copy.bytes() == 0) return {};
  const std::string array = copy.constant ? "constant_weights" : arguments[call.copied_argument];
  if (std::ranges::count(copy.words, 0) == std::ssize(copy.words) && !copy.constant) {
    return fmt::format("  cudaMemset({}, 0, {});\n", array, copy.bytes());
  }
  const auto in_a_row = static_cast<std::size_t>(std::max(std::sqrt(copy.words.size()), 2.));
  std::string numbers;
  for (std::size_t i = 0; const u32 word : copy.words) {
    numbers += i++ % in_a_row == 0 ? "\n      " : " ";
    numbers +=
        copy.floats ? fmt::format("{},", std::bit_cast<float>(word)) : fmt::format("{},", word);
  }
  return fmt::format(
      "  const {} start[] = {{{}\n  }};\n  cudaMemcpy{}({}, start, sizeof start{});\n",
      copy.floats ? "float" : "int", numbers, copy.constant ? "ToSymbol" : "", array,
      copy.constant ? "" : ", cudaMemcpyHostToDevice");
}

std::string whole_program(std::span<const Pass> passes) {
  const Size size = passes.front().in;
  const std::string source = with_support(passes.front());
  const std::vector<Token> tokens = tokens_of(source);
  std::string text = source;
  std::map<std::string, std::string> arrays;  // Their types, by their names.
  std::string launches;
  i64 elements = i64{round_up(size.width, kRowAlignment)} * size.height;
  const std::vector<Declaration> declarations = declarations_of(tokens);
  for (const Pass& pass : passes) {
    const Declaration& kernel =
        *std::ranges::find(declarations, pass.source.function, &Declaration::function_name);
    std::vector<std::string> arguments;
    const TeachingCall call = teaching_call_of(pass);
    for (const auto& [type, name] : kernel.parameters()) {
      const std::optional<double> value = call.arguments.at(arguments.size());
      const std::string_view type_name = type[type[0] == "const" ? 1 : 0].text;
      if (!value) arrays.emplace(name, type_name);
      const bool enumeration = std::isupper(static_cast<u8>(type_name[0])) != 0;
      arguments.push_back(!value
                              ? std::string(name)
                              : fmt::format("/*{}=*/{}", name,
                                            enumeration ? fmt::format("{}({})", type_name, *value)
                                                        : fmt::format("{}", *value)));
    }
    const Launch& launch = pass.launch;
    launches += copying_statements(call, arguments);
    elements = std::max(elements, launch.threads());
    launches +=
        fmt::format("  {}<<<dim3({}, {}), dim3({}, {}), {}>>>(\n      {});\n", pass.source.function,
                    launch.grid.width, launch.grid.height, launch.block.width, launch.block.height,
                    pass.tile_bytes, fmt::join(arguments, ",\n      "));
  }
  // What no pass needs is blank in the device code of each.
  std::ranges::replace_if(text, [](char letter) { return letter != '\n'; }, ' ');
  for (const Pass& pass : passes) {
    std::ranges::transform(text, device_code(source, {}, pass.source.function).text, text.begin(),
                           [](char kept, char more) { return kept == ' ' ? more : kept; });
  }

  text = squeezed(text) +
         fmt::format("\nint main() {{\n  const int pitch = {}, height = {}, room = {};\n",
                     round_up(size.width, kRowAlignment), size.height, elements);
  for (const auto& [name, type] : arrays) {
    text +=
        fmt::format("  {0}* {1};\n  cudaMallocManaged(&{1}, room * sizeof({0}));\n", type, name);
  }
  return text +
         "  for (int i = 0; i < pitch * height; ++i) {\n    const int x = i % pitch, y = i / "
         "pitch;\n"
         "    in[i] = make_uchar4((x / 24 + y / 24) % 2 * 255, x, y, 255);\n  }\n" +
         launches + "  return cudaDeviceSynchronize();\n}\n";
}

}  // namespace

std::string rung_source(const Plan& plan, std::size_t index) {
  const std::span<const Pass> passes = plan.passes();
  const auto of_the_step = [&](const Pass& pass) { return pass.step == passes[index].step; };
  const auto first = std::ranges::find_if(passes, of_the_step);
  const auto end = std::find_if_not(first, passes.end(), of_the_step);
  const bool needs_host = end - first > 1 || teaching_call_of(*first).copy.bytes() > 0;
  return needs_host ? whole_program({first, end}) : one_kernel(passes[index]);
}

}  // namespace gridlens

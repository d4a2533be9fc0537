#include "gpu/analysis/element_type.hpp"

#include <algorithm>
#include <array>

#include "gpu/core/user_kernel/binding.hpp"
#include "gpu/core/user_kernel/tokens.hpp"

namespace gridlens {
namespace {

using Kind = ElementType::Kind;

/// The first word that a declaration has decides. A vector of floats is drawn float by float.
constexpr std::array<std::pair<std::string_view, ElementType>, 19> kTypes{{
    {"float", {Kind::kReal, 4}},        {"float2", {Kind::kReal, 4}},
    {"float3", {Kind::kReal, 4}},       {"float4", {Kind::kReal, 4}},
    {"double", {Kind::kReal, 8}},       {"uchar4", {Kind::kPixel, 4}},
    {"uchar3", {Kind::kPixel, 3}},      {"uchar2", {Kind::kPair, 2}},
    {"ushort2", {Kind::kPair, 4}},      {"char", {Kind::kSigned, 1}},
    {"uchar", {Kind::kUnsigned, 1}},    {"uint8_t", {Kind::kUnsigned, 1}},
    {"short", {Kind::kSigned, 2}},      {"long", {Kind::kSigned, 8}},
    {"uint64_t", {Kind::kUnsigned, 8}}, {"uint32_t", {Kind::kUnsigned, 4}},
    {"uint", {Kind::kUnsigned, 4}},     {"int", {Kind::kSigned, 4}},
    {"unsigned", {Kind::kUnsigned, 4}},
}};

std::optional<ElementType> type_in(Tokens words) {
  for (auto [word, type] : kTypes) {
    if (!contains(words, word)) continue;
    if (contains(words, "unsigned")) type.kind = Kind::kUnsigned;
    return type;
  }
  return std::nullopt;
}

/// The tokens before one, back to any of these signs.
Tokens words_before(Tokens tokens, std::size_t index, std::string_view signs) {
  std::size_t first = index;
  while (first > 0 && signs.find(tokens[first - 1].text) == std::string_view::npos) --first;
  return tokens.subspan(first, index - first);
}

}  // namespace

double ElementType::number(u64 bits) const {
  if (kind == Kind::kPair) {
    return static_cast<double>(halves(bits).second) - static_cast<double>(halves(bits).first);
  }
  const auto whole = kind == Kind::kSigned ? GridlensType::kSigned : GridlensType::kUnsigned;
  return number_in(
      bits, {false, false, kind == Kind::kReal ? GridlensType::kFloat : whole, bytes, bytes});
}

DeclaredArray declared_array(std::string_view source, std::string_view kernel,
                             std::string_view name) {
  const std::vector<Token> tokens = tokens_of(source);
  const auto start = static_cast<std::size_t>(
      std::ranges::find(tokens, kernel.substr(0, kernel.find('<')), &Token::text) - tokens.begin());
  for (std::size_t step = 0; step < tokens.size(); ++step) {
    const std::size_t i = (start + step) % tokens.size();
    if (name.empty() ? i + 1 == tokens.size() || tokens[i + 1] != "[" : tokens[i] != name) continue;
    const Tokens statement = words_before(tokens, i, ";{}");
    if (contains(statement, "__shared__") && (!name.empty() || contains(statement, "extern"))) {
      return {std::string(tokens[i].text), type_in(statement)};
    }
    const Tokens parameter = words_before(tokens, i, ";{}(,=");
    if (!name.empty() && type_in(parameter)) return {std::string(name), type_in(parameter)};
  }
  return {std::string(name.empty() ? "shared" : name), std::nullopt};
}

}  // namespace gridlens

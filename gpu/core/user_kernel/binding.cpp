#include "gpu/core/user_kernel/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

bool is_picture(Role role) { return role <= Role::kInOut; }

ArrayLabel label_of(const BoundParameter& picture, Size size) {
  return {picture.name, size.area() * picture.layout.value_or(PixelLayout{}).pixel_bytes(),
          picture.type.bytes, size};
}

ArrayLabel array_label(const BoundParameter& array, i64 length) {
  return {array.name, length * array.type.bytes, array.type.bytes};
}

i64 pitch_of(const BoundParameter& picture, int width) {
  const PixelLayout layout = picture.layout.value_or(PixelLayout{});
  const bool planar = layout.order == PixelLayout::Order::kPlanar;
  return i64{width} * (planar ? layout.sample_bytes() : layout.pixel_bytes()) / picture.type.bytes;
}

}  // namespace

u64 bits_of(double value, const GridlensType& type) {
  if (type.kind != GridlensType::kFloat) return static_cast<u64>(std::llround(value));
  return type.bytes == sizeof(double) ? std::bit_cast<u64>(value)
                                      : std::bit_cast<u32>(static_cast<float>(value));
}

double number_in(u64 bits, const GridlensType& type) {
  if (type.kind == GridlensType::kFloat) {
    return type.bytes == sizeof(double) ? std::bit_cast<double>(bits)
                                        : std::bit_cast<float>(static_cast<u32>(bits));
  }
  const int unused = 64 - (8 * type.bytes);
  return type.kind == GridlensType::kSigned
             ? static_cast<double>(static_cast<i64>(bits << unused) >> unused)
             : static_cast<double>(bits);
}

void BoundParameter::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, ":");
  const bool is_number = parts[0].find_first_of("0123456789") < 3;
  role = is_number ? Role::kNumber : static_cast<Role>(parse_choice(parts[0], kRoleNames));
  if (is_number) number = parse_decimal(parts[0], -1e15, 1e15);
  if (type.pointer != is_picture(*role)) {
    throw UsageError(type.pointer ? "a pointer is in, out or inout"
                                  : "only a pointer is a picture");
  }
  if (!type.pointer && type.kind == GridlensType::kStruct) {
    throw UsageError("a struct cannot be bound; gridlens run runs the whole program");
  }
  if (type.constant && role != Role::kIn) throw UsageError("it points to const, so it is in");
  if (parts.size() == 1) return;
  if (!type.pointer || parts.size() > 2) throw UsageError("only a picture has a layout");
  layout = PixelLayout::parse(parts[1]);
}

std::string BoundParameter::text() const {
  if (!role) return "?";
  if (role == Role::kNumber) return fmt::format("{}", number);
  const std::string word = kRoleNames.at(static_cast<std::size_t>(*role));
  return layout ? word + ':' + layout->name() : word;
}

void Binding::parse(std::string_view text) {
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &BoundParameter::name);
  for (const std::string& item :
       split(text, text.find(';') != std::string_view::npos ? ";" : ",")) {
    if (item.empty()) continue;
    const std::vector<std::string> sides = split(item, "=");
    const auto found = std::ranges::find(parameters, sides[0], &BoundParameter::name);
    try {
      if (sides.size() != 2) throw UsageError("it must be NAME=ROLE, as in w=width");
      if (found == parameters.end()) {
        throw UsageError(fmt::format("the kernel's parameters are {}", fmt::join(names, ", ")));
      }
      found->parse(sides[1]);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--bind {}: {}", item, error.what()));
    }
  }
}

std::string Binding::text() const {
  std::vector<std::string> items;
  items.reserve(parameters.size());
  for (const BoundParameter& one : parameters) items.push_back(one.name + '=' + one.text());
  return fmt::format("{}", fmt::join(items, ","));
}

bool Binding::has(Role role) const {
  return std::ranges::count(parameters, role, &BoundParameter::role) > 0;
}

const BoundParameter& Binding::input() const {
  return *std::ranges::find(parameters, has(Role::kIn) ? Role::kIn : Role::kInOut,
                            &BoundParameter::role);
}

const BoundParameter& Binding::output() const {
  return *std::ranges::find(parameters, has(Role::kOut) ? Role::kOut : Role::kInOut,
                            &BoundParameter::role);
}

KernelLaunch Binding::launch(const UserLaunch& on_picture) const {
  const auto& [picture, out, blocks, threads, radius] = on_picture;
  const Size in = array_input_size(grid.array, picture);
  const auto shape = [&](Size size, UserGrid::Depth depth) {
    return Dim3{static_cast<u32>(size.width), static_cast<u32>(size.height),
                static_cast<u32>(grid.depth == depth ? in_layout().channels() : 1)};
  };
  KernelLaunch made{shape(blocks, UserGrid::Depth::kBlocks),
                    shape(threads, UserGrid::Depth::kThreads), grid.shared_bytes,
                    grid.mapping == Mapping::kColumn ? in.transposed() : in};
  if (grid.linear || grid.covers || grid.grid) made.domain = {};
  made.in_index = static_cast<std::size_t>(&input() - parameters.data());
  made.out_index = static_cast<std::size_t>(&output() - parameters.data());
  made.in = label_of(input(), in);
  made.out = label_of(output(), out);
  if (grid.array != ArrayTask::kNone) {
    made.in = array_label(input(), in.area());
    made.out = array_label(output(), array_output_length(grid.array, picture));
    made.accumulates = grid.array != ArrayTask::kScan;
    made.writes_input = !input().type.constant && !made.in_place();
  }

  // In the order of Role.
  const std::array<i64, kRoleNames.size()> by_role{
      0,
      0,
      0,
      in.width,
      in.height,
      in.area(),
      radius,
      (2 * radius) + 1,
      grid.array != ArrayTask::kNone ? in.width : pitch_of(input(), in.width),
      out.width,
      out.height,
      pitch_of(output(), out.width),
      made.in.bytes / made.in.element_bytes};
  for (const BoundParameter& parameter : parameters) {
    const auto role = static_cast<std::size_t>(parameter.role.value_or(Role::kNumber));
    made.values.push_back(
        bits_of(role < by_role.size() ? static_cast<double>(by_role.at(role)) : parameter.number,
                parameter.type));
  }
  return made;
}

}  // namespace gridlens

#include "gpu/core/user_kernel/inference.hpp"

#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "gpu/core/launch.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

using Order = PixelLayout::Order;
using Sample = PixelLayout::Sample;

/// Every usual block divides it, so a kernel with no bounds check stays inside.
constexpr Size kProbeSize{192, 128};
/// A linear grid gets more threads than there are samples, to see how many the kernel wants.
constexpr int kProbeThreadsPerPixel = 5;

bool is_named(const BoundParameter& parameter, const char* pattern) {
  std::string name = normalised(parameter.name);
  std::erase(name, '_');
  return std::regex_match(name, std::regex(pattern));
}

bool counts_channels(const BoundParameter& parameter) {
  return !parameter.type.pointer &&
         is_named(parameter, ".*(chan|comp|bpp|bytesper).*|n?ch?|depth|(n|num)?colou?rs");
}

std::optional<Role> role_by_name(const BoundParameter& parameter) {
  constexpr std::array<std::pair<const char*, Role>, 9> kNames{{
      {".*(radius|blursize|halo|cell|pool).*|r|rad|k", Role::kRadius},
      {"(filter|kernel|mask|window|k)(size|width|dim)", Role::kWindow},
      {".*(out|dst).*(pitch|stride|step).*|(pitch|stride|step)(out|dst)", Role::kOutPitch},
      {".*(pitch|stride|step).*", Role::kPitch},
      {"(out|dst|new).*(width|cols|w)|(width|w)out", Role::kOutWidth},
      {"(out|dst|new).*(height|rows|h)|(height|h)out", Role::kOutHeight},
      {".*(width|col).*|(in|img|image|src)?w|nx|(size|dim)x|x(size|dim)", Role::kWidth},
      {".*(height|row).*|(in|img|image|src)?h|ny|(size|dim)y|y(size|dim)", Role::kHeight},
      {".*(pixels|elem|total|count|len|size).*", Role::kPixels},
  }};
  for (const auto& [pattern, role] : kNames) {
    if (is_named(parameter, pattern)) return role;
  }
  return std::nullopt;
}

/// Nothing for a type of which a pixel may have one or several.
std::optional<PixelLayout> layout_by_type(const GridlensType& type, const DeviceCode& code) {
  const bool is_struct = type.kind == GridlensType::kStruct;
  if (is_struct && (type.bytes == 3 || type.bytes == 4 || type.bytes == 12 || type.bytes == 16)) {
    return PixelLayout{type.bytes % 3 == 0 ? Order::kRgb : Order::kRgba,
                       type.bytes > 4 ? Sample::kFloat : Sample::kByte};
  }
  const bool packed = type.kind != GridlensType::kFloat && type.bytes == 4 && code.uses(">>") &&
                      (code.uses("0xff") || code.uses("0xFF") || code.uses("24"));
  return packed ? std::optional(PixelLayout{}) : std::nullopt;
}

Sample sample_of(const GridlensType& type) {
  if (type.bytes == 1) return Sample::kByte;
  return type.kind == GridlensType::kFloat ? Sample::kFloat : Sample::kInt;
}

Order order_of(const Footprint& footprint) {
  const auto pixels = static_cast<std::size_t>(kProbeSize.area());
  const int channels =
      nearest_channel_count(static_cast<double>(footprint.end()) / static_cast<double>(pixels));
  if (channels != 3) return channels == 1 ? Order::kGrey : Order::kRgba;
  // In planes, one place in the grid has an element of each, and not those between.
  const std::size_t inner = (pixels / 2) + (kProbeSize.width / 2) + 5;
  const std::vector<Index>& touchers = footprint.touchers;
  const bool planar = touchers[inner] == touchers[inner + (2 * pixels)] &&
                      touchers[inner] != touchers[inner + (pixels / 4)];
  return planar ? Order::kPlanar : Order::kRgb;
}

UserGrid grid_of(const DeviceCode& code, const KernelFlags& flags) {
  UserGrid grid;
  const auto uses_axis = [&](char axis) {
    return code.uses(fmt::format("threadIdx.{}", axis)) ||
           code.uses(fmt::format("blockIdx.{}", axis));
  };
  const bool by_groups = code.uses("thread_index") || code.uses("group_index");
  grid.linear = (uses_axis('x') || code.uses("thread_rank")) && !uses_axis('y') && !by_groups;
  if (uses_axis('z')) {
    grid.depth = code.uses("blockIdx.z") ? UserGrid::Depth::kBlocks : UserGrid::Depth::kThreads;
  }
  grid.array = flags.array.value_or(ArrayTask::kNone);
  if (grid.array != ArrayTask::kNone) grid.depth = UserGrid::Depth::kNone;
  grid.grid = flags.grid;
  grid.covers = flags.covers;
  grid.shared_bytes = flags.shared_bytes.value_or(0);
  return grid;
}

class Inference {
 public:
  Inference(const DeviceCode& code, const GridlensSignature& signature, const KernelFlags& flags)
      : code_(&code), block_(flags.block.value_or(Size{16, 16})) {
    for (const GridlensType& type :
         std::span(signature.types).first(static_cast<std::size_t>(signature.count))) {
      const std::size_t index = binding_.parameters.size();
      binding_.parameters.push_back(
          {index < code.parameters.size() ? code.parameters[index] : fmt::format("_{}", index + 1),
           type});
    }
    binding_.grid = grid_of(code, flags);
    try {
      binding_.parse(flags.bind);
    } catch (const UsageError& error) {
      fail(error.what());
    }
    given_ = binding_.parameters;
  }

  Binding finish(const Probe& probe) {
    binding_.lab_signature = !makes_array() && has_lab_signature();
    guess_pictures();
    guess_numbers();
    if (makes_array()) {
      if (probe && may_swap_pictures()) {
        auto footprints = run_on(binding_.grid, probe);
        find_output(footprints);
      }
      return binding_;
    }
    if (probe && !binding_.lab_signature) {
      // With the sides the wrong way round, the kernel has left much of its output alone.
      if (learn_from(run(probe))) learn_from(run(probe));
    } else {
      require_known_layouts();
    }
    if (sides_open_) {
      const std::string first = binding_.text();
      swap_sides();
      ask_which("its two sizes", first, binding_.text());
    }
    count_channels();
    if (binding_.in_layout().channels() == 1) binding_.grid.depth = UserGrid::Depth::kNone;
    return binding_;
  }

 private:
  [[nodiscard]] bool makes_array() const { return binding_.grid.array != ArrayTask::kNone; }

  [[noreturn]] void fail(const std::string& text) const {
    throw KernelFault(Fault::kCompile, text, code_->line);
  }

  [[noreturn]] void ask_which(const char* what, const std::string& one,
                              const std::string& other) const {
    fail(fmt::format(R"({} does not show what {} are: say --bind "{}" or --bind "{}")",
                     code_->entry, what, one, other));
  }

  template <class Test>
  std::vector<BoundParameter*> those(Test test) {
    std::vector<BoundParameter*> found;
    for (BoundParameter& parameter : binding_.parameters) {
      if (test(parameter)) found.push_back(&parameter);
    }
    return found;
  }

  [[nodiscard]] const BoundParameter& as_given(const BoundParameter& parameter) const {
    return given_.at(static_cast<std::size_t>(&parameter - binding_.parameters.data()));
  }

  /// Its parameters go by their places, whatever they are called.
  [[nodiscard]] bool has_lab_signature() const {
    const std::vector<BoundParameter>& all = binding_.parameters;
    const auto is_pixels = [](const BoundParameter& p) {
      return p.type.pointer && p.type.bytes == 4 && p.type.kind == GridlensType::kStruct;
    };
    const auto is_open_int = [](const BoundParameter& p) {
      return !p.type.pointer && p.type.kind == GridlensType::kSigned && !p.role;
    };
    return code_->entry == "filter" && all.size() == 5 && is_pixels(all[0]) && is_pixels(all[1]) &&
           !all[1].type.constant && std::all_of(all.begin() + 2, all.end(), is_open_int);
  }

  void guess_pictures() {
    pictures_ = those([](const BoundParameter& p) { return p.type.pointer; });
    if (pictures_.empty() || pictures_.size() > 2) {
      fail(fmt::format(
          "{} has {} pointers, where a picture gives one for in and one for out; with a main, "
          "gridlens run runs it on arrays of its own",
          code_->entry, pictures_.size()));
    }
    const auto outwardness = [&](const BoundParameter* p) {
      if (p->role) return p->role == Role::kIn ? -3 : 3;
      if (p->type.constant) return -2;
      return !binding_.lab_signature &&
                     is_named(*p, ".*(out|odata|dst|dest|result|hist|bins|sum).*")
                 ? 1
                 : 0;
    };
    if (outwardness(pictures_.back()) < outwardness(pictures_.front())) {
      std::ranges::reverse(pictures_);
    }
    if (!pictures_.front()->role) pictures_.front()->role = Role::kIn;
    if (pictures_.size() == 1) pictures_[0]->role = Role::kInOut;
    if (pictures_.size() == 2 && !pictures_[1]->role) pictures_[1]->role = Role::kOut;
    if (pictures_.back()->type.constant ||
        (pictures_.size() == 2 && !(binding_.has(Role::kIn) && binding_.has(Role::kOut)))) {
      fail(fmt::format("{} needs one pointer that is in, and one that is out and not const",
                       code_->entry));
    }
    for (BoundParameter* const picture : pictures_) {
      makes_array() ? require_numbers(*picture) : guess_layout(*picture);
    }
  }

  void require_numbers(const BoundParameter& array) const {
    const bool scans = binding_.grid.array == ArrayTask::kScan;
    if (array.type.kind == GridlensType::kStruct || array.type.bytes > 8) {
      fail(fmt::format("{} must point to numbers, as an unsigned* or a float* does", array.name));
    }
    if (array.role == Role::kInOut && !scans) {
      fail(
          fmt::format("{} needs two pointers: the greys, and where its result goes", code_->entry));
    }
    if (array.type.bytes < 4 && scans) {
      fail(fmt::format("{} must point to numbers of 32 bits or more", array.name));
    }
  }

  void guess_layout(BoundParameter& picture) {
    const GridlensType& type = picture.type;
    if (!picture.layout) picture.layout = layout_by_type(type, *code_);
    if (picture.layout) return;
    if (type.kind == GridlensType::kStruct || (type.bytes != 1 && type.bytes != 4)) {
      fail(
          fmt::format("{} points to elements of {} bytes, which no layout has: say what it holds, "
                      "as in --bind \"{}={}:rgba8\"",
                      picture.name, type.bytes, picture.name, picture.text()));
    }
    picture.layout = {Order::kRgb, sample_of(type)};
    open_layouts_.push_back(&picture);
  }

  void guess_by_name(BoundParameter& parameter) const {
    std::optional<Role> role = role_by_name(parameter);
    if (role == Role::kPitch && binding_.has(Role::kPitch)) role = Role::kOutPitch;
    if (role == Role::kPixels && binding_.has(Role::kWidth) && binding_.has(Role::kHeight) &&
        is_named(parameter, "size")) {
      role.reset();
    }
    if (binding_.grid.array == ArrayTask::kHistogram && is_named(parameter, ".*(bin|bucket).*")) {
      parameter.role = Role::kNumber;
      parameter.number = kGreyBins;
    } else if (counts_channels(parameter)) {
      parameter.role = Role::kNumber;
    } else if (role && !binding_.has(*role)) {
      parameter.role = role;
    }
  }

  void guess_numbers() {
    const auto is_open = [](const BoundParameter& p) {
      return !p.role && p.type.kind <= GridlensType::kUnsigned;
    };
    if (!binding_.lab_signature) {
      for (BoundParameter* const parameter : those(is_open)) guess_by_name(*parameter);
    }
    std::vector<BoundParameter*> open = those(is_open);
    std::vector<Role> wanted;
    if (!binding_.has(Role::kPixels) && !binding_.has(Role::kWidth) && open.size() == 1) {
      if (binding_.grid.linear) wanted = {Role::kPixels};
    } else {
      for (const Role role : {Role::kWidth, Role::kHeight, Role::kRadius}) {
        if (!binding_.has(role) && !binding_.has(Role::kPixels)) wanted.push_back(role);
      }
    }
    sides_open_ = !binding_.lab_signature && wanted.size() > 1 && open.size() > 1 &&
                  wanted[0] == Role::kWidth && wanted[1] == Role::kHeight;
    for (std::size_t i = 0; i < std::min(open.size(), wanted.size()); ++i) {
      open[i]->role = wanted[i];
    }
    count_channels();
    if (const auto left = those([](auto& p) { return !p.role; }); !left.empty()) {
      fail(
          fmt::format("nothing says what {} is: put a number or a role for each ? in --bind \"{}\"",
                      left[0]->name, binding_.text()));
    }
  }

  void count_channels() {
    for (BoundParameter* const parameter : those(counts_channels)) {
      if (parameter->role == Role::kNumber && !as_given(*parameter).role) {
        parameter->number = makes_array() ? 1 : binding_.in_layout().channels();
      }
    }
  }

  void swap_sides() {
    for (BoundParameter& p : binding_.parameters) {
      if (p.role == Role::kWidth || p.role == Role::kHeight) {
        p.role = p.role == Role::kWidth ? Role::kHeight : Role::kWidth;
      }
    }
  }

  std::array<Footprint, 2> run(const Probe& probe) {
    const auto with_threads = [&](int threads_per_pixel) {
      UserGrid grid = binding_.grid;
      grid.threads_per_pixel = threads_per_pixel;
      return run_on(grid, probe);
    };
    if (!binding_.grid.linear || binding_.grid.grid || binding_.grid.covers) return with_threads(1);
    auto footprints = with_threads(kProbeThreadsPerPixel);
    const double wanted = std::max(footprints[0].threads().width, footprints[1].threads().width) /
                          static_cast<double>(kProbeSize.area());
    if (wanted > 4.5) return with_threads(1);  // It has no bounds check.
    binding_.grid.threads_per_pixel = nearest_channel_count(wanted);
    return footprints;
  }

  [[nodiscard]] std::array<Footprint, 2> run_on(const UserGrid& grid, const Probe& probe) const {
    const Launch shape = user_launch(grid, kProbeSize, block_);
    return probe(binding_.launch({kProbeSize, kProbeSize, shape.grid, shape.block, 1}));
  }

  [[nodiscard]] bool may_swap_pictures() const {
    return pictures_.size() == 2 && !pictures_[0]->type.constant && !as_given(*pictures_[0]).role &&
           !as_given(*pictures_[1]).role;
  }

  /// If only what was taken for the input is written, the two change places.
  void find_output(std::array<Footprint, 2>& footprints) {
    auto& [in, out] = footprints;
    if (!may_swap_pictures() || !in.written || out.written) return;
    std::swap(pictures_[0]->role, pictures_[1]->role);
    std::swap(pictures_[0], pictures_[1]);
    std::swap(in, out);
  }

  /// Returns whether it has swapped the width and the height.
  bool learn_from(std::array<Footprint, 2> footprints) {
    find_output(footprints);
    const auto& [in, out] = footprints;
    for (BoundParameter* const picture : open_layouts_) {
      // An output that is hardly touched, as by a starter or a pool, is taken to be like the input.
      const bool telling = picture != pictures_[0] && 10 * out.end() > 9 * kProbeSize.area();
      picture->layout = {order_of(telling ? out : in), sample_of(picture->type)};
    }
    const std::optional<Footprint::Rows> rows = in.rows();
    if (rows && rows->turned) binding_.grid.mapping = Mapping::kColumn;
    if (!sides_open_ || !rows) return false;
    const PixelLayout layout = binding_.in_layout();
    const int pixel_bytes =
        layout.order == Order::kPlanar ? layout.sample_bytes() : layout.pixel_bytes();
    const bool swapped =
        rows->length * pictures_[0]->type.bytes == i64{kProbeSize.height} * pixel_bytes;
    if (swapped) swap_sides();
    sides_open_ = false;
    return swapped;
  }

  void require_known_layouts() {
    if (open_layouts_.empty()) return;
    const std::string colour = binding_.text();
    open_layouts_.back()->layout = {Order::kGrey, sample_of(open_layouts_.back()->type)};
    ask_which("its pictures' layouts", colour, binding_.text());
  }

  const DeviceCode* code_;
  Size block_;
  Binding binding_;
  std::vector<BoundParameter> given_;
  std::vector<BoundParameter*> pictures_;  ///< The input first.
  std::vector<BoundParameter*> open_layouts_;
  bool sides_open_ = false;  ///< Whether the width and the height may be the other way round.
};

}  // namespace

Binding infer_binding(const DeviceCode& code, const GridlensSignature& signature,
                      const KernelFlags& flags, const Probe& probe) {
  return Inference(code, signature, flags).finish(probe);
}

}  // namespace gridlens

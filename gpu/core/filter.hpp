// The description of a filter. docs/development.md shows how to write one.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pass.hpp"
#include "gpu/core/remap.hpp"

namespace gridlens {

class Planner;
class Reference;
struct Traits;

/// A filter with its values. One that is off keeps them for when it is on again.
struct Step {
  /// Whether it is on, and has something to do.
  [[nodiscard]] bool active() const;
  /// Whether it is active, and has teaching kernels.
  [[nodiscard]] bool teachable() const;
  [[nodiscard]] Traits traits() const;
  [[nodiscard]] Geometry geometry(Size input) const;

  template <class Values>
  [[nodiscard]] const Values& as() const {
    return values.as<Values>();
  }
  template <class Values>
  [[nodiscard]] Values& as() {
    return values.as<Values>();
  }

  const Filter* filter = nullptr;
  bool on = true;
  AnyValue values;
  bool operator==(const Step&) const = default;
};

/// The values of a number, and how they lie along a slider.
struct Range {
  double least = 0;
  double most = 0;
  int decimals = 0;  ///< Of a slider's steps. With none, only whole numbers can be typed.
  double power = 1;  ///< Above 1, the values near zero get more of the slider.
};

/// How the window offers an option that is a number or a choice among names.
struct Control {
  /// A key that changes a number.
  struct Nudge {
    const char* key;
    const char* title;
    int by;
  };

  const char* title = nullptr;
  const char* help = nullptr;
  Range range{};
  std::span<const char* const> choices{};  ///< Empty for a number.
  std::span<const char* const>
      long_choices{};  ///< The same in full, for the window. Flags take both.
  std::vector<Nudge> nudges{};

  double (*get)(const Step&) = nullptr;
  void (*set)(Step&, double) = nullptr;
};

/// A flag of a filter's, which is a key of scenes too. Giving it turns the step on.
struct Option {
  const char* name = nullptr;
  std::vector<const char*> aliases{};  ///< Other spellings.
  const char* value_name = nullptr;    ///< Null for a switch.
  const char* bare_value = nullptr;    ///< What the flag means with no value, if it may have none.
  const char* help = nullptr;
  const char* separator = ",";  ///< What joins a scene's list into the flag's text.
  std::function<void(Step&, std::string_view)> parse = [](Step&, std::string_view) {};
  /// Empty where the flag would say nothing.
  std::function<std::string(const Step&)> print = [](const Step&) { return "on"; };
  std::optional<Control> control{};
  /// Values for the property tests, which for an option with a control draw their own too.
  std::vector<const char*> examples{};
};

/// How near a step's 8-bit result is to its reference.
enum class Accuracy : u8 {
  kExact,  ///< The same bytes on every back end.
  kNear,   ///< Within a code, or a few for a faint pixel's colour.
  kLossy,  ///< The reference leaves out what a codec loses.
};

/// What depends on a step's values.
struct Traits {
  bool idle = false;            ///< It counts as off.
  bool idle_if_opaque = false;  ///< Its tuned kernel need not run on an opaque picture.
  bool tuned_only = false;      ///< Its filter's teaching kernels cannot compute it.
  bool measures = false;        ///< It depends on Statistics of its whole input.
  bool rounds = true;           ///< It makes new values, and not only copies and zeros.
  Accuracy accuracy = Accuracy::kExact;
  /// Of a stencil whose result is the same in any band of rows: how far it reads up and down.
  std::optional<int> reach{};
  std::optional<int> user_radius{};  ///< What the user's kernel is given as `radius`.
};

/// The picture and the device that a step is planned for.
struct PlanContext {
  bool opaque = true;
  bool floats = false;
  bool for_gpu = false;
};

/// What a step's tuned kernel can share with its neighbours; see fusion.hpp.
struct Fusion {
  std::optional<PointOp> point{};  ///< Set if that is all the step does.
  std::optional<Curve> curve{};    ///< Set if that is all the step does.
  bool only_moves = false;         ///< Its geometry says all, and moves whole pixels.
  bool is_transpose = false;
  bool takes_mask = false;               ///< It can apply a PointOp that has no grey.
  bool takes_grey = false;               ///< It can apply any PointOp.
  bool reads_one_channel = false;        ///< It is faster on Format::kGrey or kGreyAlpha.
  bool takes_transpose = false;          ///< It can write its result transposed.
  bool commutes_with_transpose = false;  ///< This holds for its teaching kernels too.
  bool takes_light =
      false;  ///< On a GPU it can decode bytes, and encode its result to the nearest.
};

/// One of a filter's teaching kernels. Its `ladder` lists them, from the plainest to the fastest.
struct Rung {
  const char* name;
  const char* help;
};

inline constexpr Rung kNaiveRung{"naive", "one thread per pixel"};

/// All that the program knows of a filter. The folder gpu/filters/NAME describes each.
struct Filter {
  enum class Kind : u8 {
    kColour,    ///< Changes each pixel where it is.
    kStencil,   ///< Mixes each pixel with its neighbours.
    kGeometry,  ///< Moves pixels.
    kCodec,     ///< Reads bytes, writes an opaque picture, and keeps its compressed blocks.
  };

  /// A step with the default values.
  [[nodiscard]] Step step(bool on = true) const { return {this, on, defaults}; }
  /// Its place in all_filters().
  [[nodiscard]] std::size_t index() const;
  [[nodiscard]] const char* kernel_name(Kernel kernel) const;
  [[nodiscard]] std::optional<Kernel> kernel_named(std::string_view kernel) const;

  const char* name = nullptr;
  const char* title = nullptr;
  const char* summary = nullptr;  ///< A few words, for the short help and for menus.
  Kind kind = Kind::kColour;
  AnyValue defaults;
  std::vector<Option> options;  ///< The short help lists the first.
  bool uses_border = false;
  bool keeps_alpha = false;       ///< Of a stencil: it leaves alpha as it is.
  bool wants_histogram = false;   ///< Its controls show that of its input.
  bool fits_one_picture = false;  ///< Its values are places, which mean nothing in the next one.
  const char* key = nullptr;      ///< Turns it on and off in the window.
  bool shown_at_start = false;    ///< Its controls are in the window before it is used.
  bool studied_by_default =
      false;                   ///< It is turned on for a study, if no step has a teaching kernel.
  std::vector<Rung> ladder{};  ///< From Kernel::kNaive on.
  std::vector<const char*> pass_names{};  ///< Those that are not the filter's own name.
  std::vector<std::string> benchmarks{};  ///< The flags of its rows in `gridlens bench`.

  Traits (*traits)(const Step&) = [](const Step&) { return Traits{}; };
  Geometry (*geometry)(const Step&, Size) = [](const Step&, Size size) { return Geometry{size}; };
  /// Why it cannot be done on a picture of that size, if it cannot.
  std::optional<std::string> (*size_problem)(const Step&, Size) = nullptr;
  /// The definition, on a whole picture in doubles. It shares no arithmetic with the kernels.
  void (*reference)(const Step&, Reference&) = nullptr;
  Fusion (*fusion)(const Step&, const PlanContext&) = [](const Step&, const PlanContext&) {
    return Fusion{};
  };
  /// Completes the pass that the planner has begun, and adds it, after any that prepare for it.
  void (*add_passes)(const Step&, Pass, Planner&) = nullptr;
  /// Why a teaching kernel cannot take the step's values with a block, if it cannot.
  std::optional<std::string> (*kernel_problem)(const Step&, Kernel, Size block,
                                               const GpuModel&) = nullptr;
  /// Resets the values that a user's kernel gets no argument for, so that it is not marked on them.
  void (*for_user_kernel)(Step&) = [](Step&) {};
};

constexpr std::size_t kMaxFilters = 32;

/// Those of gpu/filters/list, in the order in which a group runs them.
std::span<const Filter* const> all_filters();

/// The filter whose steps hold this type.
template <class Values>
const Filter& filter_of() {
  return **std::ranges::find_if(
      all_filters(), [](const Filter* filter) { return filter->defaults.holds<Values>(); });
}

}  // namespace gridlens

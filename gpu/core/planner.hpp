#pragma once

#include "gpu/core/fusion.hpp"
#include "gpu/core/plan.hpp"

namespace gridlens {

/// Turns settings into a plan: one operation for each step, then fusion, and then the passes that
/// each operation's filter adds, with conversions between them where the storage changes.
class Planner {
 public:
  /// Without a GPU, it plans for the CPU.
  static Plan plan(const Settings& settings, const ImageInfo& image, const GpuModel* gpu,
                   bool simulated = false);

  // For a filter's add_passes.

  /// Null for the CPU, whose passes have no launch.
  [[nodiscard]] const GpuModel* gpu() const { return gpu_; }
  /// Whether tuned kernels run on that GPU. The simulator leaves them to the CPU.
  [[nodiscard]] bool tunes_for_gpu() const { return gpu_ != nullptr && !simulated_; }
  /// Of the teaching kernels.
  [[nodiscard]] Size block() const { return settings_->block; }

  /// The launch that a pass with a teaching kernel gets in `add`, unless it has one of its own.
  [[nodiscard]] Launch teaching_launch(const Pass& pass) const;

  void add(Pass pass);
  /// Adds a pass that only applies its PointOp, by the kernels that all filters share.
  void add_point_pass(Pass pass);
  /// Adds a pass whose arguments are still the Remap that its step's Fusion has led to.
  void add_remap_pass(Pass pass);

 private:
  Planner(const Settings& settings, const ImageInfo& image, const GpuModel* gpu);

  [[nodiscard]] Operations operations() const;
  /// Whether one kernel works in linear light from bytes to bytes, so that no floats are stored.
  [[nodiscard]] bool stays_in_bytes(const Operations& operations) const;
  [[nodiscard]] Pass begin_pass(std::string_view name) const;
  void lower(const Operation& operation);
  void end_region(const Region& region);
  void convert(Format to, const Conversion& conversion);
  void enter_working_format();
  void round_to_bytes();
  void assign_slots();

  const Settings* settings_;
  ImageInfo image_;
  const GpuModel* gpu_;
  bool simulated_ = false;
  Format working_;  ///< The storage between steps.

  // Of the picture after the passes so far.
  Size size_;
  Format format_;
  bool light_;

  Plan::Passes passes_;
  std::size_t region_start_ = 0;  ///< The first pass of the last group that has a region.
};

/// The add_passes of a filter that is a Remap and no more.
inline void add_remap(const Step& /*step*/, Pass pass, Planner& planner) {
  planner.add_remap_pass(pass);
}

/// A copy of a pass, to be the one that prepares for it. It leaves the picture as it is.
Pass preparation_for(Pass pass, std::string_view name);

}  // namespace gridlens

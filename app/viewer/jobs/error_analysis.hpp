#pragma once

#include "app/viewer/session.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Works out the state's Numbers while they are shown, on a back end of its own.
class ErrorAnalysis {
 public:
  ErrorAnalysis(ViewerState& state, ui::CanvasImage& heat_map)
      : state_(&state), heat_map_(&heat_map) {}

  /// `shown` is the result on the screen, which is what is measured of the user's kernel.
  void advance(const std::shared_ptr<const Image>& source,
               const std::shared_ptr<const Pyramid>& shown);
  [[nodiscard]] bool busy() const { return latest_.busy(); }

  struct Order {
    [[nodiscard]] bool empty() const {
      return !errors && !floats && !cloud && !settings.steps.end_in_codec();
    }
    /// The next frame of an animation does not, or slow work would never show anything.
    [[nodiscard]] bool overtakes(const Order& older) const {
      return settings != older.settings || errors != older.errors;
    }

    u64 revision = 0;
    Settings settings;
    std::optional<ErrorUnit> errors;
    bool floats = false;
    bool cloud = false;

    bool operator==(const Order&) const = default;
  };

 private:
  [[nodiscard]] Order wanted() const;
  [[nodiscard]] Background::Work analyse(const Order& order,
                                         const std::shared_ptr<const Image>& source,
                                         const std::shared_ptr<const Pyramid>& own);

  ViewerState* state_;
  ui::CanvasImage* heat_map_;
  u64 floats_revision_ = 0;  ///< The last for which the floats were asked for.
  Latest<Order> latest_;
};

}  // namespace gridlens

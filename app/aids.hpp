#pragma once

#include "app/session.hpp"

namespace gridlens {

/// Works out what is shown beside the result, while it is shown: the original and the histogram.
class Aids {
 public:
  Aids(ui::State& state, ui::Sheets& sheets) : state_(&state), sheets_(&sheets) {}

  void advance(Session& session);
  [[nodiscard]] bool busy() const { return original_.busy() || counting_.busy(); }

 private:
  void prepare_original(const std::shared_ptr<const Image>& source);
  void count(Session& session);

  ui::State* state_;
  ui::Sheets* sheets_;
  std::pair<std::shared_ptr<const Image>, float> prepared_;  ///< The sheet's source and exposure.
  Background original_;
  u64 counted_ = 0;  ///< The revision.
  Background counting_;
};

}  // namespace gridlens

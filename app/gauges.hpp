#pragma once

#include "app/session.hpp"

namespace gridlens {

/// Works out the state's Numbers while they are shown, on a back end of its own.
class Gauges {
 public:
  Gauges(ui::State& state, ui::Sheet& heat_map) : state_(&state), heat_map_(&heat_map) {}
  Gauges(const Gauges&) = delete;
  Gauges& operator=(const Gauges&) = delete;
  ~Gauges() { cancel_ = true; }

  void advance(const std::shared_ptr<const Image>& source);
  [[nodiscard]] bool busy() const { return background_.busy(); }

  struct Order {
    u64 revision = 0;
    Settings settings;
    std::optional<ErrorUnit> errors;
    bool floats = false;
    bool cloud = false;

    bool operator==(const Order&) const = default;
  };

 private:
  [[nodiscard]] Order wanted() const;
  void start(const Order& order, const std::shared_ptr<const Image>& source);

  ui::State* state_;
  ui::Sheet* heat_map_;
  Order started_;
  Stopwatch since_start_;
  std::atomic<bool> cancel_ = false;
  Background background_;
};

}  // namespace gridlens

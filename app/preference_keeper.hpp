#pragma once

#include "app/background.hpp"
#include "app/io/preferences.hpp"

namespace gridlens {

/// Stores the preferences in the background, soon after they change.
class PreferenceKeeper {
 public:
  /// Until this has succeeded, nothing is stored.
  ui::Preferences load() { return stored_.emplace(load_preferences(preferences_path())); }

  /// Throws what failed, once: nothing more is stored after that.
  void advance(const ui::Preferences& now) {
    background_.collect();
    if (!stored_ || *stored_ == now) return;
    background_.start([this, now, before = *stored_] {
      save_preferences(preferences_path(), before, now);
      return [this, now] { stored_ = now; };
    });
    stored_.reset();
  }

  void finish(const ui::Preferences& now) {
    background_.wait();
    advance(now);
    background_.wait();
  }

  [[nodiscard]] bool busy() const { return background_.busy(); }

 private:
  std::optional<ui::Preferences> stored_;
  Background background_;
};

}  // namespace gridlens

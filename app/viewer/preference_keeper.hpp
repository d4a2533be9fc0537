#pragma once

#include "app/documents/preference_file.hpp"
#include "app/viewer/background.hpp"

namespace gridlens {

/// Stores the preferences in the background, soon after they change.
class PreferenceKeeper {
 public:
  /// Until this has succeeded, nothing is stored.
  Preferences load() { return stored_.emplace(load_preferences(preferences_path())); }

  /// Throws what failed, once: nothing more is stored after that.
  void advance(const Preferences& now) {
    background_.collect();
    if (!stored_ || *stored_ == now) return;
    background_.start([this, now, before = *stored_](const std::stop_token&) {
      save_preferences(preferences_path(), before, now);
      return [this, now] { stored_ = now; };
    });
    stored_.reset();
  }

  void finish(const Preferences& now) {
    background_.wait();
    advance(now);
    background_.wait();
  }

  [[nodiscard]] bool busy() const { return background_.busy(); }

 private:
  std::optional<Preferences> stored_;
  Background background_;
};

}  // namespace gridlens

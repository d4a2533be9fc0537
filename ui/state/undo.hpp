#pragma once

#include <vector>

#include "gpu/core/settings.hpp"

namespace gridlens::ui {

/// The settings that the user has been through.
class Undo {
 public:
  /// Settings that are not the current step's become the next, and end what could be redone.
  void note(const Settings& settings) {
    if (!past_.empty() && past_.back() == settings) return;
    past_.push_back(settings);
    undone_.clear();
  }

  [[nodiscard]] bool can_undo() const { return past_.size() > 1; }
  [[nodiscard]] bool can_redo() const { return !undone_.empty(); }

  Settings undo(const Settings& now) {
    note(now);
    if (can_undo()) move_last(past_, undone_);
    return past_.back();
  }

  Settings redo(const Settings& now) {
    note(now);
    if (can_redo()) move_last(undone_, past_);
    return past_.back();
  }

 private:
  static void move_last(std::vector<Settings>& from, std::vector<Settings>& to) {
    to.push_back(from.back());
    from.pop_back();
  }

  std::vector<Settings> past_;
  std::vector<Settings> undone_;
};

}  // namespace gridlens::ui

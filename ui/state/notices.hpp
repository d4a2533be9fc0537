#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "gpu/core/support/stopwatch.hpp"

namespace gridlens::ui {

/// The latest error, which stays until it is dismissed, and the latest remark, which fades.
class Notices {
 public:
  void error(const std::string& text) {
    error_ = (lasting_.empty() ? "" : lasting_ + '\n') + abridged(text);
  }
  /// One that must not be missed, as of a failed save: no later error or success takes its place.
  void lasting_error(const std::string& text) {
    error_ = lasting_;
    error(text);
    lasting_ = error_;
  }
  /// Something has succeeded since.
  void outdate_error() { error_ = lasting_; }
  void dismiss_error() { error_ = lasting_ = {}; }
  void remark(const std::string& text) {
    remark_ = abridged(text);
    since_remark_ = {};
  }

  [[nodiscard]] const std::string& current_error() const { return error_; }
  [[nodiscard]] const std::string& current_remark() const { return remark_; }

  void expire() {
    if (since_remark_.milliseconds() >= remark_ms()) remark_.clear();
  }
  /// In seconds.
  [[nodiscard]] std::optional<double> until_next_expiry() const {
    if (remark_.empty()) return std::nullopt;
    return (remark_ms() - since_remark_.milliseconds()) / 1000.;
  }

 private:
  /// A message that quotes a long text keeps its start, and its end, which gives the cause.
  static std::string abridged(const std::string& text) {
    constexpr std::size_t kEndBytes = 600;
    if (text.size() <= 2 * kEndBytes) return text;
    const auto letter_at = [&](std::size_t at) {
      while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
      return at;
    };
    return text.substr(0, letter_at(kEndBytes)) + " … " +
           text.substr(letter_at(text.size() - kEndBytes));
  }

  /// Long enough to read it.
  [[nodiscard]] float remark_ms() const {
    return std::max(5000.F, 60.F * static_cast<float>(remark_.size()));
  }

  std::string error_;
  std::string lasting_;
  std::string remark_;
  Stopwatch since_remark_;
};

}  // namespace gridlens::ui

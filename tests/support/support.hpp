#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <ostream>
#include <string>

#include "gpu/core/backend.hpp"

namespace gridlens {

inline std::ostream& operator<<(std::ostream& out, Rgba p) {
  return out << '(' << +p.r << ' ' << +p.g << ' ' << +p.b << ' ' << +p.a << ')';
}
inline std::ostream& operator<<(std::ostream& out, Size size) {
  return out << size.width << 'x' << size.height;
}

/// Settings from words such as "grey=bt601 blur=5 then transpose".
Settings settings_of(const std::string& words);

/// The settings with the step of these values on, or off.
template <class Values>
void put_step(Settings& settings, const Values& values, bool on = true) {
  settings.steps.put({&filter_of<Values>(), on, values});
}

inline void set_border(Settings& settings, int border) {
  settings.steps.edit(
      [&](std::vector<Group>& groups) { groups.front().border = static_cast<Border>(border); });
}

/// The main pass of such settings, as launched on an H100.
Pass pass_of(const std::string& words, Size size);

Image image_of(Size size, std::initializer_list<Rgba> pixels);
Image flat_image(Size size, Rgba colour);

/// Opaque grey, in linear light.
Image flat_floats(Size size, float value);

/// Names the first pixel that differs.
testing::AssertionResult same_pixels(const Image& actual, const Image& expected);

/// The largest difference in any channel, but for colour under zero alpha.
int largest_difference(const Image& a, const Image& b);

/// Why CUDA cannot run here; empty if it can.
std::string why_no_cuda();

/// A new, empty folder that is removed with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_text(const std::filesystem::path& path);
void write_text(const std::filesystem::path& path, const std::string& bytes);

}  // namespace gridlens

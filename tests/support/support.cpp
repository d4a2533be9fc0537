#include "tests/support/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

Settings settings_of(const std::string& words) {
  Settings settings;
  std::istringstream stream(words);
  std::size_t group = 0;
  for (std::string word; stream >> word;) {
    if (word == "then") {
      ++group;
      continue;
    }
    const auto equals = word.find('=');
    Assignment{&parameter(word.substr(0, equals)), word.substr(equals + 1), group}.apply(settings);
  }
  return settings;
}

Pass pass_of(const std::string& words, Size size) {
  const Plan plan = plan_for_gpu(settings_of(words), {size}, kH100);
  return plan.passes()[plan.main_pass({})];
}

Image image_of(Size size, std::initializer_list<Rgba> pixels) {
  Image image(size);
  int index = 0;
  for (const Rgba pixel : pixels) {
    image(index % size.width, index / size.width) = pixel;
    ++index;
  }
  return image;
}

Image flat_image(Size size, Rgba colour) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) std::ranges::fill(image.row(y), colour);
  return image;
}

Image flat_floats(Size size, float value) {
  Image image(size);
  image.deepen(Samples::kLight);
  for (int y = 0; y < size.height; ++y) {
    std::fill_n(image.floats().row(y), size.width, Colour{value, value, value, 1});
  }
  round_to_bytes(image);
  return image;
}

testing::AssertionResult same_pixels(const Image& actual, const Image& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " should be " << expected.size();
  }
  for (int y = 0; y < actual.height(); ++y) {
    for (int x = 0; x < actual.width(); ++x) {
      if (actual(x, y) == expected(x, y)) continue;
      return testing::AssertionFailure() << "pixel " << x << ", " << y << " is " << actual(x, y)
                                         << " and should be " << expected(x, y);
    }
  }
  return testing::AssertionSuccess();
}

int largest_difference(const Image& a, const Image& b) {
  if (a.size() != b.size()) return 256;
  int most = 0;
  for (int y = 0; y < a.height(); ++y) {
    for (int x = 0; x < a.width(); ++x) {
      const Rgba p = a(x, y);
      const Rgba q = b(x, y);
      most = std::max(most, std::abs(p.a - q.a));
      if (q.a > 0) {
        most = std::max({most, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
      }
    }
  }
  return most;
}

std::string why_no_cuda() {
  try {
    make_cuda_backend();
    return {};
  } catch (const GpuError& error) {
    return error.what();
  }
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "gridlens-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a scratch folder");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_text(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace gridlens

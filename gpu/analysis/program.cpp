#include "gpu/analysis/program.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gpu/core/pixels/drawn.hpp"

namespace gridlens {
namespace {

template <class T>
double load(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

/// From two of the launch's numbers whose product fits, the first of which is taken for the width.
BufferShape shape_by_sizes(i64 samples, std::span<const i64> sizes) {
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    for (const i64 height : sizes.subspan(i + 1)) {
      for (const int channels : {1, 3, 4}) {
        const bool fits = std::min(sizes[i], height) > 4 &&
                          std::max(sizes[i], height) <= kMaxSide &&
                          sizes[i] * height * channels == samples;
        if (fits) return {static_cast<int>(sizes[i]), channels};
      }
    }
  }
  return {};
}

/// Of a row of so many samples, along which so many threads lie.
int channels_in(i64 row, int threads, std::span<const i64> sizes) {
  for (const int channels : {1, 3, 4}) {
    if (row % channels == 0 && std::ranges::count(sizes, row / channels) > 0) return channels;
  }
  const int nearest = nearest_channel_count(static_cast<double>(row) / threads);
  return row % nearest == 0 && (row / nearest) - threads < threads / 4 ? nearest : 1;
}

}  // namespace

void ProgramBuffer::take_shape_from(const Footprint& footprint, Dim3 block,
                                    std::span<const i64> sizes) {
  const int per_element = type.bytes / sample_bytes();
  const std::optional<Footprint::Rows> rows = footprint.rows();
  if (!rows || rows->length > i64{4} * kMaxSide) {
    shape = shape_by_sizes(samples(), sizes);
    const auto second_block = std::ranges::find_if(footprint.touchers, [&](Index toucher) {
      return std::cmp_greater_equal(toucher.x, block.x);
    });
    if (second_block != footprint.touchers.end() && footprint.threads().height == 1) {
      // The first block of a stencil also reads a halo.
      const i64 elements = second_block - footprint.touchers.begin();
      block_samples = std::max<i64>(elements / block.x, 1) * block.x * per_element;
    }
    return;
  }
  const Size threads = rows->turned ? footprint.threads().transposed() : footprint.threads();
  const i64 row = rows->length * per_element;
  shape.channels =
      per_element == 3 || per_element == 4 ? per_element : channels_in(row, threads.width, sizes);
  shape.width = static_cast<int>(row / shape.channels);
  const auto rows_seen = static_cast<double>(footprint.end()) / static_cast<double>(rows->length);
  const auto pixels_of = [](double pixels, int all_threads, u32 block_threads) {
    return static_cast<int>(std::max(std::lround(pixels / all_threads), 1L) * block_threads);
  };
  tile = {pixels_of(shape.width, threads.width, rows->turned ? block.y : block.x),
          pixels_of(rows_seen, threads.height, rows->turned ? block.x : block.y)};
}

int ProgramBuffer::sample_bytes() const {
  if (type.kind != GridlensType::kStruct) return std::min(type.bytes, 8);
  return type.bytes > 4 && type.bytes % 4 == 0 ? 4 : 1;
}

double ProgramBuffer::sample(const std::string& contents, i64 index) const {
  const int size = sample_bytes();
  const char* const at = contents.data() + (index * size);
  if (size == 1) return load<u8>(at);
  const bool is_signed = type.kind == GridlensType::kSigned;
  if (size == 2) return is_signed ? load<std::int16_t>(at) : load<u16>(at);
  if (type.kind >= GridlensType::kFloat) return size == 4 ? load<float>(at) : load<double>(at);
  if (size == 4) return is_signed ? load<i32>(at) : load<u32>(at);
  return is_signed ? load<i64>(at) : load<u64>(at);
}

std::array<double, 2> ProgramBuffer::range(const std::string& contents) const {
  std::array<double, 2> found{HUGE_VAL, -HUGE_VAL};
  for (i64 i = 0; i < samples(); ++i) {
    const double value = sample(contents, i);
    if (std::isfinite(value)) found = {std::min(found[0], value), std::max(found[1], value)};
  }
  return found[0] <= found[1] ? found : std::array<double, 2>{};
}

Image ProgramBuffer::picture(const std::string& contents, BufferShape as) const {
  const auto [least, most] = range(contents);
  const bool as_they_are = least >= 0 && most <= 255;
  const double white =
      type.kind >= GridlensType::kFloat && sample_bytes() > 1 && most <= 1 ? 1 : 255;
  const double black = as_they_are ? 0 : least;
  const double gain = 255 / (as_they_are ? white : std::max(most - least, 1e-30));
  const i64 row = i64{as.width} * as.channels;
  const auto height = static_cast<int>(std::clamp<i64>((samples() + row - 1) / row, 1, kMaxSide));
  return drawn({as.width, height}, [&](int x, int y) {
    const auto code = [&](int channel) -> u8 {
      const i64 index = (y * row) + (i64{x} * as.channels) + std::min(channel, as.channels - 1);
      const double value = index < samples() ? (sample(contents, index) - black) * gain : 0;
      return value > 0 ? static_cast<u8>(std::min(value + 0.5, 255.)) : 0;
    };
    return Rgba{code(0), code(1), code(2), 255};
  });
}

}  // namespace gridlens

// Mistakes in which pixels are written: the grid, the bounds check and the length of a row.
#include <fmt/core.h>

#include "app/lab/diagnosis/causes.hpp"

namespace gridlens {
namespace {

/// The sides of blocks that people use, and the lengths of blocks that are one row.
constexpr std::array kSides{16, 32, 8, 4, 64, 10, 12, 20, 24};
constexpr std::array kLengths{256, 128, 512, 1024, 64, 32};

std::string count_of(i64 count, const char* noun) {
  return count == 1 ? noun : fmt::format("{} {}s", count, noun);
}

/// "the last 10 rows": what lies outside a part at the top left.
std::string the_rest(Size whole, Size part) {
  const int columns = whole.width - part.width;
  const int rows = whole.height - part.height;
  if (columns > 0 && rows > 0) {
    return fmt::format("the last {} and the last {}", count_of(rows, "row"),
                       count_of(columns, "column"));
  }
  return "the last " + (rows > 0 ? count_of(rows, "row") : count_of(columns, "column"));
}

std::string never_written(Size whole, Size part) {
  const bool one = whole.width - part.width + whole.height - part.height == 1;
  return fmt::format("{} {} never written", the_rest(whole, part), one ? "was" : "were");
}

/// A kernel's block is known, and another program's is not.
std::vector<Size> likely_blocks(const Evidence& evidence) {
  const Size given = evidence.settings().block;
  if (!evidence.from_file()) {
    return {given, given.transposed(), {given.width, 1}, {1, given.height}};
  }
  const Size size = evidence.result().size();
  std::vector<Size> blocks{given, given.transposed()};
  for (const int width : kSides) {
    for (const int height : kSides) blocks.push_back({width, height});
    blocks.insert(blocks.end(), {{width, 1}, {1, width}});  // One side alone was rounded down.
  }
  for (const int length : kLengths) {
    // What leaves a square is far more often a swap of x and y.
    if (size.width - (size.width % length) != size.height) blocks.push_back({length, 1});
  }
  return blocks;
}

/// What whole blocks cover of the result, for each likely block that leaves something over.
std::vector<Size> floored_parts(const Evidence& evidence) {
  const Size size = evidence.result().size();
  std::vector<Size> parts;
  for (const Size block : likely_blocks(evidence)) {
    const Size part{size.width - (size.width % block.width),
                    size.height - (size.height % block.height)};
    if (block.area() <= kMaxBlockThreads && part != size && part.area() > 0) parts.push_back(part);
  }
  return parts;
}

/// Whether a part of the right answer was written with rows of another length. Where those overlap,
/// any of the writers may have come last.
bool wrote_with_stride(const Evidence& evidence, Size part, int stride) {
  const Image& result = evidence.result();
  if (part.area() == 0 || stride == result.width()) return false;
  const auto rows_at = [&](i64 i) {
    return std::pair(i < part.width ? 0 : ((i - part.width) / stride) + 1,
                     std::min<i64>(i / stride, part.height - 1));
  };
  bool all_written = true;
  for (i64 i = 0; i < result.size().area(); ++i) {
    auto [row, last] = rows_at(i);
    const auto differs = [&](i64 y) {
      const Rgba right =
          (*evidence.right())(static_cast<int>(i - (y * stride)), static_cast<int>(y));
      return colour_error(nth(result, i), right) > evidence.slack();
    };
    if (row > last) {
      all_written = false;
      continue;
    }
    while (row <= last && differs(row)) ++row;
    if (row > last) return false;
  }
  return all_written || evidence.left_alone([&](int x, int y) {
    const auto [first, last] = rows_at((i64{y} * result.width()) + x);
    return first > last;
  });
}

Sentence explain_by_floored_cells(const Evidence& evidence) {
  if (!evidence.has<PoolValues>() || evidence.transposed() ||
      evidence.has<filters::resize::Values>()) {
    return {};
  }
  const int cell = evidence.values<PoolValues>().cell;
  const Size part{evidence.source().width() / cell, evidence.source().height() / cell};
  const Size size = evidence.result().size();
  if (part.width == size.width && part.area() > 0 && evidence.wrote_only(part)) {
    return never_written(size, part) + ": the result's size was rounded down";
  }
  if (part.height < 2 || !wrote_with_stride(evidence, part, part.width)) return {};
  return fmt::format(
      "the rows were written {} pixels long, not {}: the result's size was rounded down",
      part.width, size.width);
}

Sentence explain_by_floored_blocks(const Evidence& evidence) {
  const char* const why = evidence.from_file()
                              ? "the grid size was rounded down"
                              : "it is as if the grid size was rounded down, but this grid covers "
                                "the picture, so see the bounds check";
  const Size size = evidence.result().size();
  for (const Size part : floored_parts(evidence)) {
    if (evidence.wrote_only(part)) return fmt::format("{}: {}", never_written(size, part), why);
  }
  for (const int length : kLengths) {
    const i64 rest = size.area() % length;
    if (rest > 0 && rest < size.area() && evidence.wrote_only(size.area() - rest)) {
      return fmt::format("the last {} {} never written: {}", count_of(rest, "pixel"),
                         rest == 1 ? "was" : "were", why);
    }
  }
  return {};
}

/// A kernel's own record of what it wrote leaves no doubt.
Sentence explain_by_unwritten(const Evidence& evidence, const Image& written) {
  const Size size = written.size();
  Size reached{0, 0};
  i64 count = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (written(x, y) == Rgba{}) continue;
      if (evidence.wrong(x, y)) return {};
      reached = {std::max(reached.width, x + 1), y + 1};
      ++count;
    }
  }
  if (count == 0 || count == size.area()) return {};
  return fmt::format(
      "what was written is right, but {}: see how x and y are computed, and the bounds check",
      count == reached.area() ? never_written(size, reached) : "some pixels were left out");
}

}  // namespace

Sentence explain_by_grid(const Evidence& evidence) {
  if (const Sentence found = explain_by_floored_blocks(evidence)) return found;
  if (const Sentence found = explain_by_floored_cells(evidence)) return found;
  if (!evidence.from_file()) return {};
  const bool turned = evidence.transposed();
  const Evidence bottom_up(
      {std::make_shared<const Image>(flipped(evidence.source(), turned, !turned)),
       evidence.settings(), std::make_shared<const Image>(flipped(evidence.result(), false, true)),
       evidence.slack(), nullptr, true});
  const Sentence found = explain_by_floored_blocks(bottom_up);
  return found ? "counted from the bottom, as a BMP stores its rows, " + *found : found;
}

/// An index of y * height + x.
Sentence explain_by_stride(const Evidence& evidence) {
  const Image& source = evidence.source();
  const Size size = evidence.result().size();
  const auto sentence = [](const char* deed) {
    return fmt::format("{} with rows of the wrong length: width and height are swapped in an index",
                       deed);
  };
  if (size.width != size.height && size.height > 1) {
    if (wrote_with_stride(evidence, size, size.height)) return sentence("the result was written");
    const i64 reach = (i64{size.height - 1} * size.height) + size.width;
    if (reach < size.area() && evidence.wrote_only(reach)) {
      return sentence("the pixels were read and written");
    }
  }
  if (source.height() < 2 || source.width() <= source.height()) return {};
  Image misread = drawn(source.size(),
                        [&](int x, int y) { return nth(source, (i64{y} * source.height()) + x); });
  if (!evidence.fits(evidence.filtered(std::move(misread), evidence.settings()))) return {};
  return sentence("the input was read");
}

/// Threads whose x runs over the height, and whose y over the width, reach only a square.
Sentence explain_by_turned_grid(const Evidence& evidence) {
  const Size size = evidence.result().size();
  const int shorter = std::min(size.width, size.height);
  const Size given = evidence.settings().block;
  std::vector<int> sides{1, given.width, given.height};
  sides.insert(sides.end(), kSides.begin(), kSides.end());
  for (const int side : sides) {
    const int reach = round_up(shorter, side);
    const Size part{std::min(size.width, reach), std::min(size.height, reach)};
    if (part == size) continue;
    if (evidence.wrote_only(part)) {
      return never_written(size, part) +
             (evidence.transposed()
                  ? ": the grid covers the input, and its x and y were taken for the result's"
                  : ": x and y are swapped, in the grid or in the bounds check");
    }
    if (evidence.wrote_only(i64{shorter} * reach)) {
      return fmt::format("only the first {} pixels were written: width and height are swapped",
                         i64{shorter} * reach);
    }
  }
  return {};
}

/// Memory that was never written may hold anything, and so may what a faulty block has written.
Sentence explain_by_edge_blocks(const Evidence& evidence) {
  const Size size = evidence.result().size();
  const auto often_wrong = [&](Index first, Index step, int length) {
    if (first.x == size.width || first.y == size.height) return false;
    int wrong = 0;
    for (int i = 0; i < length; ++i) {
      wrong += evidence.wrong(first.x + (i * step.x), first.y + (i * step.y)) ? 1 : 0;
    }
    return 4 * wrong > length;
  };
  std::vector<Size> parts = floored_parts(evidence);
  std::ranges::sort(parts, std::greater{}, &Size::area);
  for (const Size part : parts) {
    if (evidence.right_within(part) && (often_wrong({0, part.height}, {1, 0}, part.width) ||
                                        often_wrong({part.width, 0}, {0, 1}, part.height))) {
      return fmt::format("it differs only in {}, which is what whole blocks leave over: {}",
                         the_rest(size, part),
                         evidence.from_file()
                             ? "either the grid size was rounded down and old memory shows, or the "
                               "blocks at the edge go wrong"
                             : "see what the blocks at the edge do");
    }
  }
  return {};
}

Sentence explain_by_gaps(const Evidence& evidence) {
  if (const Image* const written = evidence.written()) {
    return explain_by_unwritten(evidence, *written);
  }
  if (!evidence.from_file()) return {};
  const Size size = evidence.result().size();
  int rows = 0;
  while (rows < size.height && evidence.right_within({size.width, rows + 1})) ++rows;
  // The row between may be written in part.
  if (rows == 0 || !evidence.left_alone([&](int /*x*/, int y) { return y > rows; })) return {};
  return fmt::format(
      "it is right for its first {}, and the rest looks unwritten: see the grid, and how many "
      "bytes are copied back",
      count_of(rows, "row"));
}

}  // namespace gridlens

// Mistakes in where a pixel or a channel is read from or written to.
#include <fmt/core.h>

#include "gpu/lab/evidence.hpp"

namespace gridlens {
namespace {

/// The sides of blocks that people use, and the lengths of blocks that are one row.
constexpr std::array kSides{16, 32, 8, 4, 64, 10, 12, 20, 24};
constexpr std::array kLengths{256, 128, 512, 1024, 64, 32};

std::string count_of(i64 count, const char* noun) {
  return count == 1 ? noun : fmt::format("{} {}s", count, noun);
}

/// "the last 10 rows were": what lies outside a part at the top left.
std::string the_rest_was(Size whole, Size part) {
  const int columns = whole.width - part.width;
  const int rows = whole.height - part.height;
  if (columns > 0 && rows > 0) {
    return fmt::format("the last {} and the last {} were", count_of(rows, "row"),
                       count_of(columns, "column"));
  }
  return fmt::format("the last {} {}",
                     rows > 0 ? count_of(rows, "row") : count_of(columns, "column"),
                     rows + columns == 1 ? "was" : "were");
}

std::string never_written(Size whole, Size part) {
  return the_rest_was(whole, part) + " never written";
}

/// What whole blocks cover of the result, for each likely block that leaves something over.
std::vector<Size> floored_parts(const Evidence& evidence) {
  const Size size = evidence.result().size();
  const Size given = evidence.settings().block;
  std::vector<Size> blocks{given, given.transposed()};
  for (const int width : kSides) {
    for (const int height : kSides) blocks.push_back({width, height});
    blocks.insert(blocks.end(), {{width, 1}, {1, width}});  // One side alone was rounded down.
  }
  for (const int length : kLengths) blocks.push_back({length, 1});
  std::vector<Size> parts;
  for (const Size block : blocks) {
    const Size part{size.width - (size.width % block.width),
                    size.height - (size.height % block.height)};
    if (block.area() <= kMaxBlockThreads && part != size && part.area() > 0) parts.push_back(part);
  }
  return parts;
}

Sentence explain_by_no_change(const Evidence& evidence) {
  if (!evidence.fits_in_memory(evidence.source())) return {};
  for (i64 i = 0; i < evidence.source().size().area(); ++i) {
    const u8 alpha = nth(evidence.result(), i).a;
    if (alpha != 255 && alpha != nth(evidence.source(), i).a) return {};
  }
  return fmt::format("the result is the input, unchanged: each pixel was copied to its own index{}",
                     evidence.from_file() ? ", or the kernel's output was never fetched" : "");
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
  const Settings& settings = evidence.settings();
  if (!settings.pool || settings.transpose || settings.samples()) return {};
  const Size part{evidence.source().width() / settings.cell,
                  evidence.source().height() / settings.cell};
  const Size size = evidence.result().size();
  if (part.width == size.width && part.area() > 0 && evidence.wrote_only(part)) {
    return never_written(size, part) + ": the result's size was rounded down";
  }
  if (part.height < 2 || !wrote_with_stride(evidence, part, part.width)) return {};
  return fmt::format(
      "the rows were written {} pixels long, not {}: the result's size was rounded down",
      part.width, size.width);
}

Sentence explain_by_grid(const Evidence& evidence) {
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
  return explain_by_floored_cells(evidence);
}

/// Memory that was never written may hold anything, and so may what a faulty block has written.
Sentence explain_by_edge_blocks(const Evidence& evidence) {
  const Size size = evidence.result().size();
  const auto mostly_wrong = [&](Index first, Index step, int length) {
    int wrong = 0;
    for (int i = 0; i < length; ++i) {
      wrong += evidence.wrong(first.x + (i * step.x), first.y + (i * step.y)) ? 1 : 0;
    }
    return 2 * wrong > length;
  };
  for (const Size part : floored_parts(evidence)) {
    if (!evidence.right_within(part)) continue;
    if (part.height < size.height && !mostly_wrong({0, part.height}, {1, 0}, part.width)) continue;
    if (part.width < size.width && !mostly_wrong({part.width, 0}, {0, 1}, part.height)) continue;
    return fmt::format(
        "only {} wrong, which is what whole blocks leave over: {}", the_rest_was(size, part),
        evidence.from_file() ? "either the grid size was rounded down and old memory shows, or the "
                               "blocks at the edge go wrong"
                             : "see what the blocks at the edge do");
  }
  return {};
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
             (evidence.settings().transpose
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

Sentence explain_by_axes(const Evidence& evidence) {
  const Settings& settings = evidence.settings();
  Settings other = settings;
  other.transpose = !other.transpose;
  const Image turned = evidence.filtered(other);
  if (evidence.fits_in_memory(turned)) {
    if (settings.transpose) {
      return "the picture was not transposed: x and y are not swapped, or twice";
    }
    return "the picture is transposed: x and y are swapped in an index, which should be "
           "y * width + x";
  }
  if (evidence.fits_in_memory(*evidence.right())) {
    return "the pixels are right, and the file has its width and height swapped";
  }
  const Image& source = evidence.source();
  for (const Settings& way : {settings, other}) {
    Image misread = drawn(source.size().transposed(), [&](int x, int y) {
      return nth(source, (i64{y} * source.height()) + x);
    });
    if (evidence.fits_in_memory(evidence.filtered(std::move(misread), way))) {
      return "the input was read as if its rows were height pixels long: width and height are "
             "swapped in an index";
    }
  }
  if (evidence.result().size() != evidence.right()->size()) return {};
  const Sentence turned_grid = explain_by_turned_grid(evidence);
  return turned_grid ? turned_grid : explain_by_stride(evidence);
}

Sentence explain_by_flip(const Evidence& evidence) {
  struct Flip {
    bool across, down;
    const char* sentence;
  };
  constexpr std::array kFlips{
      Flip{false, true,
           "the picture is upside down: its rows are in the wrong order, as when a BMP's "
           "bottom-up rows are taken for top-down"},
      Flip{true, false, "the picture is mirrored: its columns are in the wrong order"},
      Flip{true, true, "the picture is flipped both ways: its pixels are in reverse order"}};
  for (const Flip& flip : kFlips) {
    const auto flipped = [&](const Image& image) {
      return drawn(image.size(), [&](int x, int y) {
        return image(flip.across ? image.width() - 1 - x : x,
                     flip.down ? image.height() - 1 - y : y);
      });
    };
    if (evidence.fits(flipped(*evidence.right()))) return flip.sentence;
    // Pooling's cells begin at the other edge if the picture is held flipped throughout.
    if (!evidence.settings().pool) continue;
    const Image pooled = evidence.filtered(flipped(evidence.source()), evidence.settings());
    if (evidence.fits(pooled)) return flip.sentence;
    if (evidence.fits(flipped(pooled))) {
      return "the cells begin at the wrong edge: the picture was held flipped while it was pooled";
    }
  }
  return {};
}

using Order = std::array<std::size_t, 3>;

Image reordered(const Image& image, const Order& order) {
  return drawn(image.size(), [&](int x, int y) {
    const Rgba pixel = image(x, y);
    const std::array colours{pixel.r, pixel.g, pixel.b};
    return Rgba{colours[order[0]], colours[order[1]], colours[order[2]], pixel.a};
  });
}

Sentence explain_by_channels(const Evidence& evidence) {
  struct Swap {
    Order order, back;
    const char* words;
  };
  constexpr std::array kSwaps{
      Swap{
          {2, 1, 0}, {2, 1, 0}, "red and blue are swapped: a uchar4 has red first, and a BMP blue"},
      Swap{{1, 0, 2}, {1, 0, 2}, "red and green are swapped"},
      Swap{{0, 2, 1}, {0, 2, 1}, "green and blue are swapped"},
      Swap{{1, 2, 0}, {2, 0, 1}, "the channels are taken in the order green, blue, red"},
      Swap{{2, 0, 1}, {1, 2, 0}, "the channels are taken in the order blue, red, green"}};
  for (const auto& [order, back, words] : kSwaps) {
    if (evidence.fits(reordered(*evidence.right(), order))) return words;
    const Image made = evidence.filtered(reordered(evidence.source(), order), evidence.settings());
    if (evidence.fits(made) || evidence.fits(reordered(made, back))) return words;
  }
  return {};
}

}  // namespace

std::span<const CauseTest> cause_tests() {
  using enum Cause;
  static constexpr std::array kTests{CauseTest{kUnchanged, true, explain_by_no_change},
                                     CauseTest{kFlooredGrid, false, explain_by_grid},
                                     CauseTest{kSwappedAxes, true, explain_by_axes},
                                     CauseTest{kFlipped, false, explain_by_flip},
                                     CauseTest{kSwappedChannels, false, explain_by_channels},
                                     CauseTest{kUnknown, false, explain_by_truncated_terms},
                                     CauseTest{kOverflow, false, explain_by_wrapped_grey},
                                     CauseTest{kWrongWeights, false, explain_by_weights},
                                     CauseTest{kOverflow, false, explain_by_overflow},
                                     CauseTest{kWrongBorder, false, explain_by_border},
                                     CauseTest{kWrongRadius, false, explain_by_radius},
                                     CauseTest{kUnknown, false, explain_by_early_division},
                                     CauseTest{kUnknown, false, explain_by_edge_blocks}};
  return kTests;
}

}  // namespace gridlens

#include "app/lab/diagnosis/diagnosis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/lab/diagnosis/causes.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {
namespace {

using Explanation = std::pair<Cause, std::string>;

struct CauseTest {
  Cause cause;  ///< kUnknown for a mistake that has no name of its own.
  Sentence (*test)(const Evidence&);
  bool any_size = false;    ///< Whether it may be asked of a result of the wrong size.
  bool any_answer = false;  ///< Whether it need not know how the right answer is made.
};

/// In the order in which to ask them: where two mistakes give one picture, the plainer is first.
constexpr std::array kCauseTests{
    CauseTest{Cause::kUnchanged, explain_by_no_change, true, true},
    CauseTest{.cause = Cause::kFlooredGrid, .test = explain_by_grid, .any_answer = true},
    CauseTest{Cause::kSwappedAxes, explain_by_axes, true},
    CauseTest{Cause::kSwappedAxes, explain_by_turned_grid},
    CauseTest{Cause::kSwappedAxes, explain_by_stride},
    CauseTest{Cause::kSwappedAxes, explain_by_tiles},
    CauseTest{.cause = Cause::kFlipped, .test = explain_by_flip, .any_answer = true},
    CauseTest{Cause::kSwappedChannels, explain_by_channels},
    CauseTest{Cause::kUnknown, explain_by_truncated_terms},
    CauseTest{Cause::kOverflow, explain_by_wrapped_grey},
    CauseTest{Cause::kWrongWeights, explain_by_weights},
    CauseTest{Cause::kOverflow, explain_by_overflow},
    CauseTest{Cause::kWrongBorder, explain_by_matrix_border},
    CauseTest{Cause::kWrongBorder, explain_by_border},
    CauseTest{Cause::kWrongRadius, explain_by_radius},
    CauseTest{Cause::kWrongRadius, explain_by_cell},
    CauseTest{Cause::kUnknown, explain_by_division},
    CauseTest{Cause::kSwappedAxes, explain_by_turned_matrix},
    CauseTest{Cause::kFlipped, explain_by_mirrored_matrix},
    CauseTest{Cause::kOffByOne, explain_by_shifted_window},
    CauseTest{Cause::kWrongRadius, explain_by_short_window},
    CauseTest{Cause::kWrongWeights, explain_by_divisor},
    CauseTest{Cause::kOverflow, explain_by_no_clamp},
    CauseTest{Cause::kWrongHalo, explain_by_halo},
    CauseTest{.cause = Cause::kUnknown, .test = explain_by_edge_blocks, .any_answer = true},
    CauseTest{.cause = Cause::kUnknown, .test = explain_by_gaps, .any_answer = true},
};

Colour light_at(const Image& image, int x, int y) {
  const Colour stored = image.deep() ? image.floats()(x, y) : unpacked(image(x, y)) / 255.F;
  return image.samples() == Samples::kLight ? stored : decode_srgb(stored);
}

/// In codes, on sRGB's curve with the brightest value of the two pixels for white.
int error_past_white(Colour got, Colour right) {
  float brightest = 1;
  for (const float value : {got[0], got[1], got[2], right[0], right[1], right[2]}) {
    if (std::isfinite(value)) brightest = std::max(brightest, std::abs(value));
  }
  const auto code = [&](float value) {
    return std::copysign(255 * encode_srgb(all(std::abs(value) / brightest))[0], value);
  };
  float largest = 0;
  for (int c = 0; c < 3; ++c) {
    const auto fits_a_byte = [](float value) { return value >= 0 && value <= 1; };
    const bool same = got[c] == right[c] || (std::isnan(got[c]) && std::isnan(right[c]));
    if (same || (fits_a_byte(got[c]) && fits_a_byte(right[c]))) continue;
    largest = std::max(
        largest, std::isfinite(got[c] - right[c]) ? std::abs(code(got[c]) - code(right[c])) : 255);
  }
  return static_cast<int>(std::lround(std::min(largest, 255.F)));
}

/// Of a pixel's 8-bit channels.
std::array<int, 4> errors_of(Rgba got, Rgba right, bool alpha_counts) {
  const int seen = right.a == 0 ? 0 : 1;
  return {seen * std::abs(got.r - right.r), seen * std::abs(got.g - right.g),
          seen * std::abs(got.b - right.b), alpha_counts ? std::abs(got.a - right.a) : 0};
}

/// Of what a result in floats has beyond its bytes.
int float_error_at(const Image& result, const Image& right, int x, int y) {
  if (result.samples() != Samples::kLight || right(x, y).a == 0) return 0;
  return error_past_white(result.floats()(x, y), light_at(right, x, y));
}

struct Survey {
  Distance distance;
  int largest_in_colour = 0;
  bool bytes_are_right = true;
  Index first, least{kMaxSide, kMaxSide}, most;  ///< Of the wrong pixels.
};

Survey survey(const Submission& submission, const Verdict& verdict) {
  const Image& result = *submission.result;
  Survey found;
  i64 sum = 0;
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const auto [r, g, b, a] =
          errors_of(result(x, y), (*verdict.right)(x, y), verdict.alpha_counts);
      if (std::max({r, g, b, a}) > submission.tolerance) found.bytes_are_right = false;
      const int worst = std::max({r, g, b, a, float_error_at(result, *verdict.right, x, y)});
      sum += r + g + b + a;
      found.largest_in_colour = std::max({found.largest_in_colour, r, g, b});
      found.distance.largest = std::max(found.distance.largest, worst);
      if (worst <= submission.tolerance) continue;
      if (found.distance.wrong++ == 0) found.first = {x, y};
      found.least = {std::min(found.least.x, x), std::min(found.least.y, y)};
      found.most = {std::max(found.most.x, x), y};
    }
  }
  found.distance.mean = static_cast<double>(sum) / static_cast<double>(4 * result.size().area());
  return found;
}

std::string rounding_sentence(const Evidence& evidence, int largest) {
  constexpr std::array kWays{"rounded to the nearest", "truncated", "rounded up", "rounded down"};
  Settings other = evidence.settings();
  for (std::size_t i = 0; i < kWays.size() && evidence.by_filters(); ++i) {
    other.rounding = static_cast<Rounding>(i);
    if (evidence.filtered(other) == evidence.result()) {
      return fmt::format("the values were {}, not {}", kWays[i],
                         name_of(evidence.settings().rounding, kWays));
    }
  }
  return fmt::format("no value is off by more than {}, as when it is rounded in another way",
                     largest);
}

bool flat(const Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    if (std::ranges::count(image.row(y), image(0, 0)) < image.width()) return false;
  }
  return true;
}

std::string words_for(Rgba p) { return fmt::format("{} {} {} {}", p.r, p.g, p.b, p.a); }

/// What can be said without a cause.
std::string observation(const Evidence& evidence, const Survey& found) {
  const Image& result = evidence.result();
  const Rgba corner = result(0, 0);
  if (result.size().area() > 1 && flat(result)) {
    return fmt::format(
        "every pixel is {}{}", words_for(corner),
        evidence.from_file() ? ": either none was written, or each was given that" : "");
  }
  const auto [x, y] = found.first;
  const Rgba got = result(x, y);
  const std::string example = fmt::format("pixel ({}, {}) is {}, and should be {}", x, y,
                                          words_for(got), words_for((*evidence.right())(x, y)));
  if (found.largest_in_colour <= evidence.slack()) {
    return "the colours are right, and alpha (.w) is not: " + example;
  }
  if (evidence.has<GreyWeights>() &&
      colour_error(got, {got.g, got.g, got.g, 255}) > evidence.slack()) {
    return "the result is not grey, as its red, green and blue differ: " + example;
  }
  const Image& source = evidence.source();
  const auto opaque = [&](int column, int row) {
    Rgba pixel = source(column, row);
    pixel.a = 255;
    return pixel;
  };
  if (!describe(source).opaque &&
      evidence.fits(evidence.filtered(drawn(source.size(), opaque), evidence.settings()))) {
    return "it would be right for an opaque picture, but this one has transparency, and the right "
           "answer weights each colour by its alpha";
  }
  return fmt::format("no known mistake fits; the wrong pixels lie in x {} to {}, y {} to {}; {}",
                     found.least.x, found.most.x, found.least.y, found.most.y, example);
}

std::optional<Explanation> tested_cause(const Evidence& evidence, const std::stop_token& stop) {
  const bool sized = evidence.result().size() == evidence.right()->size();
  // Any mistake at all can be bent to give a blank picture.
  const Rgba corner = evidence.result()(0, 0);
  const bool blank = corner == Rgba{0, 0, 0, corner.a} && flat(evidence.result());
  for (const auto& [cause, test, any_size, any_answer] : kCauseTests) {
    if (stop.stop_requested() || blank) break;
    if (!sized && !any_size) continue;
    if (!evidence.by_filters() && !any_answer) continue;
    if (const auto sentence = test(evidence)) return Explanation{cause, *sentence};
  }
  return std::nullopt;
}

Explanation explain_size(const Evidence& evidence, const std::stop_token& stop) {
  const Size got = evidence.result().size();
  const Size right = evidence.right()->size();
  if (const auto found = tested_cause(evidence, stop)) return *found;
  const bool floored = evidence.has<PoolValues>() && got.width <= right.width &&
                       got.height <= right.height && right.width - got.width <= 1 &&
                       right.height - got.height <= 1;
  return {Cause::kWrongSize,
          fmt::format("the result is {} × {}, and should be {} × {}{}", got.width, got.height,
                      right.width, right.height,
                      floored ? ": a cell that the edge cuts short still gives a pixel" : "")};
}

Explanation explain(const Evidence& evidence, const Survey& found, const std::stop_token& stop) {
  if (found.bytes_are_right) {
    const auto [x, y] = found.first;
    const auto light = [&](const Image& image) {
      const Colour c = light_at(image, found.first.x, found.first.y);
      return fmt::format("{:.5g} {:.5g} {:.5g}", c[0], c[1], c[2]);
    };
    return {Cause::kUnknown, fmt::format("the values from black to white are right, and those "
                                         "beyond are not: pixel ({}, {}) is {}, and should be {}",
                                         x, y, light(evidence.result()), light(*evidence.right()))};
  }
  if (found.distance.largest <= evidence.slack()) {
    return {Cause::kRounding, rounding_sentence(evidence, found.distance.largest)};
  }
  if (found.largest_in_colour > evidence.slack()) {
    if (const auto cause = tested_cause(evidence, stop)) return *cause;
  }
  return {Cause::kUnknown, observation(evidence, found)};
}

}  // namespace

Verdict diagnose(const Submission& submission, const std::stop_token& stop) {
  if (submission.array.task != ArrayTask::kNone) return diagnose_array(submission);
  const Evidence evidence(submission);
  Verdict verdict;
  verdict.right = evidence.right();
  if (submission.result->size() != verdict.right->size()) {
    std::tie(verdict.cause, verdict.sentence) = explain_size(evidence, stop);
    return verdict;
  }
  verdict.alpha_counts = !submission.from_file || !describe(*submission.result).opaque ||
                         describe(*verdict.right).opaque;
  const Survey found = survey(submission, verdict);
  verdict.distance = found.distance;
  if (found.distance.wrong > 0) {
    std::tie(verdict.cause, verdict.sentence) = explain(evidence, found, stop);
    if (submission.jpeg && verdict.cause == Cause::kUnknown) {
      verdict.sentence =
          "the file is a JPEG, whose own errors can fail the check and hide a mistake: write a "
          "BMP, PPM or PNG. As it is, " +
          verdict.sentence;
    }
    return verdict;
  }
  verdict.sentence = found.distance.largest == 0 ? "every pixel is exactly right"
                                                 : fmt::format("every pixel is right, to within {}",
                                                               found.distance.largest);
  if (!verdict.alpha_counts) verdict.sentence += " in colour; the file has no transparency";
  return verdict;
}

Image difference_map(const Submission& submission, const Verdict& verdict) {
  const Image& result = *submission.result;
  const int largest = std::max(verdict.distance.value_or(Distance{}).largest, 1);
  return drawn(result.size(), [&](int x, int y) {
    const Rgba right = (*verdict.right)(x, y);
    const int error =
        std::max(std::ranges::max(errors_of(result(x, y), right, verdict.alpha_counts)),
                 float_error_at(result, *verdict.right, x, y));
    if (error <= submission.tolerance) {
      const auto dim = static_cast<u8>((right.r + right.g + right.b) * right.a / (255 * 12));
      return Rgba{dim, dim, dim, 255};
    }
    const auto between = [&](int least, int most) {
      return static_cast<u8>(least + ((most - least) * error / largest));
    };
    return Rgba{between(213, 240), between(94, 228), between(0, 66), 255};
  });
}

}  // namespace gridlens

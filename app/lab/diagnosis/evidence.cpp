#include "app/lab/diagnosis/evidence.hpp"

#include <numeric>

#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {
namespace {

int roundings_in(const Settings& settings) {
  int count = 0;
  settings.steps.for_each([&](const Step& step) { count += step.traits().rounds ? 1 : 0; });
  return count;
}

}  // namespace

Evidence::Evidence(const Submission& submission)
    : source_(submission.source),
      result_(submission.result),
      right_(submission.right),
      written_(submission.written),
      settings_(submission.settings.tuned()),
      from_file_(submission.from_file),
      by_filters_(submission.right == nullptr),
      slack_(std::max({submission.tolerance, roundings_in(settings_), 1})),
      cpu_(make_cpu_backend()) {
  cpu_->load(source_);
  if (right_) return;
  const bool floats = result_->samples() == Samples::kLight;
  right_ = std::make_shared<const Image>(floats ? cpu_->produce(cpu_->plan(settings_)).image
                                                : filtered(settings_));
}

Image Evidence::filtered(const Settings& settings) const {
  Image image;
  cpu_->run_into(cpu_->plan(settings), {}, image);
  return image;
}

Image Evidence::filtered(Image other, const Settings& settings) const {
  cpu_->load(std::make_shared<const Image>(std::move(other)));
  Image image = filtered(settings);
  cpu_->load(source_);
  return image;
}

Image Evidence::before(const Step& step) const {
  Settings earlier = settings_;
  earlier.steps = settings_.steps.before(step);
  return filtered(earlier);
}

Image Evidence::after(const Step& step, Image made) const {
  Settings later = settings_;
  later.steps = settings_.steps.after(step);
  return filtered(std::move(made), later);
}

bool Evidence::fits(const Image& candidate) const {
  return candidate.size() == result().size() && begins_with(candidate);
}

bool Evidence::begins_with(const Image& rows) const {
  if (rows.height() > result().height()) return false;
  const auto near = [&](Rgba got, Rgba made) { return colour_error(got, made) <= slack_; };
  for (int y = 0; y < rows.height(); ++y) {
    if (!std::ranges::equal(result().row(y), rows.row(y), near)) return false;
  }
  return true;
}

bool Evidence::fits_exactly(const Image& candidate, int margin) const {
  const Size inside{candidate.width() - (2 * margin), candidate.height() - (2 * margin)};
  if (candidate.size() != result().size() || std::min(inside.width, inside.height) <= margin) {
    return false;
  }
  i64 inexact = 0;
  i64 explained = 0;
  for (int y = margin; y < margin + inside.height; ++y) {
    for (int x = margin; x < margin + inside.width; ++x) {
      const int error = colour_error(result()(x, y), candidate(x, y));
      if (error > slack_ || (error > 0 && ++inexact > inside.area() / 100)) return false;
      explained += wrong(x, y) ? 1 : 0;
    }
  }
  return explained > 0;
}

bool Evidence::fits_in_memory(const Image& candidate) const {
  const i64 area = result().size().area();
  if (candidate.size().area() != area) return false;
  for (i64 i = 0; i < area; ++i) {
    if (colour_error(nth(result(), i), nth(candidate, i)) > slack_) return false;
  }
  return true;
}

void Evidence::find_first_wrongs() const {
  if (!first_wrong_row_.empty()) return;
  const auto [width, height] = result().size();
  first_wrong_row_.assign(static_cast<std::size_t>(width) + 1, height);
  for (int y = height; y-- > 0;) {
    for (int x = width; x-- > 0;) {
      if (!wrong(x, y)) continue;
      first_wrong_row_[static_cast<std::size_t>(x) + 1] = y;
      first_wrong_ = (i64{y} * width) + x;
    }
  }
  std::partial_sum(first_wrong_row_.begin(), first_wrong_row_.end(), first_wrong_row_.begin(),
                   [](int a, int b) { return std::min(a, b); });
}

bool Evidence::right_within(Size part) const {
  find_first_wrongs();
  return part.width <= result().width() &&
         first_wrong_row_[static_cast<std::size_t>(part.width)] >= part.height;
}

bool Evidence::wrote_only(Size part) const {
  return right_within(part) &&
         left_alone([&](int x, int y) { return x >= part.width || y >= part.height; });
}

bool Evidence::wrote_only(i64 count) const {
  find_first_wrongs();
  const i64 width = result().width();
  return first_wrong_ >= count &&
         left_alone([&](int x, int y) { return (y * width) + x >= count; });
}

}  // namespace gridlens

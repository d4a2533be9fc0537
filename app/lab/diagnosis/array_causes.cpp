// The verdict on an array: a histogram, a sum or a scan.
#include <fmt/format.h>

#include <bit>
#include <functional>
#include <numeric>

#include "app/lab/diagnosis/causes.hpp"

namespace gridlens {
namespace {

using Numbers = std::vector<double>;
using ArrayCause = std::optional<std::pair<Cause, std::string>>;
using Choice = std::function<bool(std::size_t)>;

class ArrayEvidence {
 public:
  explicit ArrayEvidence(const Submission& submission)
      : task(submission.array.task),
        block(static_cast<std::size_t>(submission.array.block_threads)) {
    std::vector<Rgba> pixels;
    for (int y = 0; y < submission.source->height(); ++y) {
      std::ranges::copy(submission.source->row(y), std::back_inserter(pixels));
    }
    input = array_input(task, pixels, submission.source->size());
    arrays = {submission.array.name,
              submission.array.values,
              {},
              submission.array.type.kind == GridlensType::kFloat};
    arrays.right = task == ArrayTask::kScan ? scan([](std::size_t, std::size_t) { return true; })
                                            : only([](std::size_t) { return true; });
  }

  /// The histogram or the sum of the elements that are chosen.
  [[nodiscard]] Numbers only(const Choice& chosen) const {
    Numbers made(arrays.got.size());
    for (std::size_t i = 0; i < input.size(); ++i) {
      if (!chosen(i)) continue;
      task == ArrayTask::kHistogram ? made[input[i]] += 1 : made[0] += input[i];
    }
    return made;
  }

  /// Element i is the sum of each j up to it for which counts(i, j).
  [[nodiscard]] Numbers scan(const std::function<bool(std::size_t, std::size_t)>& counts) const {
    Numbers made(input.size());
    for (std::size_t i = 0; i < input.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) made[i] += counts(i, j) ? input[j] : 0;
    }
    return made;
  }

  /// The right array, with change(index, value) for each element.
  [[nodiscard]] Numbers changed(const std::function<double(std::size_t, double)>& change) const {
    Numbers made = arrays.right;
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = change(i, made[i]);
    return made;
  }

  [[nodiscard]] bool fits(const Numbers& candidate) const {
    return std::ranges::equal(arrays.got, candidate,
                              [&](double got, double made) { return arrays.is_near(got, made); });
  }

  ArrayTask task;
  std::size_t block;
  std::vector<u32> input;
  ArrayPair arrays;
};

double sum_of(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.);
}

ArrayCause explain_by_writes(const ArrayEvidence& evidence) {
  const auto& [name, got, right, floats] = evidence.arrays;
  const auto is_unwritten = [](double value) { return std::isnan(value); };
  const auto unwritten = std::ranges::count_if(got, is_unwritten);
  if (unwritten == std::ssize(got)) {
    return {{Cause::kUnchanged, "no thread wrote anything to " + name}};
  }
  if (unwritten > 0) {
    return {{Cause::kIncomplete,
             fmt::format("no thread wrote {} of the {} elements of {}, the first of them {}[{}]",
                         unwritten, got.size(), name, name,
                         std::ranges::find_if(got, is_unwritten) - got.begin())}};
  }
  if (std::ranges::count(got, 0) == std::ssize(got)) {
    return {{Cause::kUnchanged, fmt::format("{} is {}0: nothing was added to it", name,
                                            got.size() > 1 ? "all " : "")}};
  }
  return {};
}

ArrayCause explain_by_bits(const ArrayEvidence& evidence) {
  const std::vector<double>& got = evidence.arrays.got;
  const std::size_t blocks = ((evidence.input.size() - 1) / evidence.block) + 1;
  for (const int bits : {32, 16, 8}) {
    const double range = std::exp2(bits);
    const auto wraps = [&](double own, double right) { return std::fmod(own - right, range) == 0; };
    // A single number may fit by chance. If each block's sum has wrapped, their total is small too.
    const bool may_be_chance = got.size() == 1 && got[0] >= range * static_cast<double>(blocks);
    if (!may_be_chance && std::ranges::equal(got, evidence.arrays.right, wraps)) {
      return {{Cause::kOverflow,
               fmt::format("a sum has overflowed {} bits: keep it in a wider type", bits)}};
    }
  }
  return {};
}

/// Of a histogram and of a sum.
ArrayCause explain_by_blocks(const ArrayEvidence& evidence) {
  const std::size_t block = evidence.block;
  const std::size_t count = evidence.input.size();
  const std::size_t last_block = (count - 1) / block;
  if (evidence.fits(evidence.only([&](std::size_t i) { return i < block; })) ||
      evidence.fits(evidence.only([&](std::size_t i) { return i / block == last_block; }))) {
    return {{Cause::kIncomplete,
             "it has only one block's elements: each block must add its own to the whole, with "
             "atomicAdd"}};
  }
  if (evidence.fits(evidence.only([&](std::size_t i) { return i / block < count / block; }))) {
    return {{Cause::kIncomplete,
             fmt::format("the last {} elements, which do not fill a block, are left out",
                         count % block)}};
  }
  if (evidence.fits(evidence.changed(
          [&](std::size_t, double right) { return right * static_cast<double>(block); }))) {
    return {
        {Cause::kOvercounted,
         fmt::format("it is {} times too much: every thread adds what the block should add once",
                     block)}};
  }
  if (evidence.fits(evidence.only([&](std::size_t i) { return i + 1 < count; }))) {
    return {{Cause::kOffByOne, "the last element is left out, as by < n - 1 where < n belongs"}};
  }
  if (evidence.fits(evidence.only([&](std::size_t i) { return i > 0; }))) {
    return {{Cause::kOffByOne, "the first element is left out, as by > 0 where >= 0 belongs"}};
  }
  return {};
}

ArrayCause explain_histogram(const ArrayEvidence& evidence) {
  const auto& [name, got, right, floats] = evidence.arrays;
  const std::size_t count = evidence.input.size();
  const auto spare =
      static_cast<double>((evidence.block - (count % evidence.block)) % evidence.block);
  if (evidence.fits(evidence.changed(
          [&](std::size_t bin, double value) { return value + (bin == 0 ? spare : 0); }))) {
    return {{Cause::kOvercounted,
             fmt::format("{}[0] has {} too many: the threads past the end count a grey of 0", name,
                         spare)}};
  }
  std::size_t bins = got.size();
  while (got[bins - 1] == 0) --bins;  // Not all are 0.
  if (evidence.fits(evidence.changed(
          [&](std::size_t bin, double value) { return bin < bins ? value : 0; }))) {
    return {{Cause::kIncomplete, fmt::format("only the first {} of the {} bins are added to {}",
                                             bins, kGreyBins, name)}};
  }
  if (evidence.fits(
          evidence.changed([](std::size_t bin, double value) { return bin > 0 ? value : 0; }))) {
    return {{Cause::kOffByOne, "the first bin is left out, as by > 0 where >= 0 belongs"}};
  }
  const std::size_t ragged = count % evidence.block;
  if (evidence.fits(evidence.only(
          [&](std::size_t i) { return i < count - ragged || evidence.input[i] < ragged; }))) {
    return {{Cause::kIncomplete,
             "the last block adds only some of its bins: a thread past the end has no grey, but "
             "still a bin to add"}};
  }
  Numbers occupied(kGreyBins);
  for (std::size_t first = 0; first < count; first += evidence.block) {
    std::array<bool, kGreyBins> seen{};
    for (std::size_t i = first; i < std::min(first + evidence.block, count); ++i) {
      occupied[evidence.input[i]] += std::exchange(seen.at(evidence.input[i]), true) ? 0 : 1;
    }
  }
  if (evidence.fits(occupied)) {
    return {{Cause::kIncomplete, "each block adds 1 to a bin, and not its count"}};
  }
  return {};
}

ArrayCause explain_sum(const ArrayEvidence& evidence) {
  const std::size_t block = evidence.block;
  for (std::size_t part = 1; part < block; part *= 2) {
    if (evidence.fits(evidence.only([&](std::size_t i) { return i % block < part; }))) {
      return {{Cause::kIncomplete,
               fmt::format("it has only the first {}of each block's {} elements: the tree lacks {}",
                           part == 1 ? "" : std::to_string(part) + ' ', block,
                           part == 1 ? "all its steps" : "the steps with the longest strides")}};
    }
    if (part > 1 &&
        evidence.fits(evidence.only([&](std::size_t i) { return i % block % part == 0; }))) {
      return {{Cause::kIncomplete, fmt::format("it has only one element in {}: the tree stops at a "
                                               "stride of {}, and must go on to 1",
                                               part, part)}};
    }
  }
  return {};
}

ArrayCause explain_scan(const ArrayEvidence& evidence) {
  using Place = std::size_t;
  if (evidence.fits(evidence.scan([](Place i, Place j) { return j == i; }))) {
    return {{Cause::kUnchanged, "the result is the input itself"}};
  }
  if (evidence.fits(evidence.scan([](Place i, Place j) { return j < i; }))) {
    return {
        {Cause::kOffByOne, "this is the exclusive scan: each sum must include its own element"}};
  }
  if (evidence.fits(evidence.scan([](Place i, Place j) { return j > 0 || i == 0; }))) {
    return {{Cause::kOffByOne,
             "the first element is in no other sum, as by > stride where >= stride belongs"}};
  }
  if (evidence.fits(evidence.scan(
          [](Place i, Place j) { return i - j < (Place{1} << std::countr_one(i)); }))) {
    return {{Cause::kIncomplete,
             "only the sweep up the tree is there: a second must hand its sums down"}};
  }
  for (Place reach = 2; reach < evidence.input.size(); reach *= 2) {
    if (evidence.fits(evidence.scan([&](Place i, Place j) { return i - j < reach; }))) {
      return {
          {Cause::kIncomplete,
           fmt::format(
               "each sum has only its last {0} elements: the loop ends before the stride of {0}",
               reach)}};
    }
    if (evidence.fits(evidence.scan([&](Place i, Place j) { return i / reach == j / reach; }))) {
      return {{Cause::kIncomplete, fmt::format("the sums start again every {} elements: each part "
                                               "needs the total of those before it",
                                               reach)}};
    }
  }
  return {};
}

std::string observation(const ArrayEvidence& evidence) {
  const ArrayPair& arrays = evidence.arrays;
  std::size_t first = 0;
  while (arrays.is_right(first)) ++first;
  std::string words = fmt::format("{}[{}] is {}, and should be {}", arrays.name, first,
                                  arrays.got[first], arrays.right[first]);
  if (evidence.task == ArrayTask::kScan) return words;
  if (evidence.task == ArrayTask::kReduce) {
    return fmt::format("{}; its blocks have {} threads{}", words, evidence.block,
                       std::has_single_bit(evidence.block) ? ", which --block changes"
                                                           : ", and halving that leaves some out");
  }
  return fmt::format("{}; the bins add up to {}, for {} pixels", words, sum_of(arrays.got),
                     evidence.input.size());
}

ArrayCause explain(const ArrayEvidence& evidence) {
  using Test = ArrayCause (*)(const ArrayEvidence&);
  std::vector<Test> tests{explain_by_writes, explain_scan, explain_by_bits};
  if (evidence.task != ArrayTask::kScan) {
    tests[1] = evidence.task == ArrayTask::kHistogram ? explain_histogram : explain_sum;
    tests.insert(tests.begin() + 1, explain_by_blocks);
  }
  for (const Test test : tests) {
    if (ArrayCause found = test(evidence)) return found;
  }
  return {};
}

}  // namespace

Verdict diagnose_array(const Submission& submission) {
  const ArrayEvidence evidence(submission);
  const ArrayPair& arrays = evidence.arrays;
  Verdict verdict;
  verdict.right = submission.result;
  verdict.arrays = arrays;
  if (evidence.fits(arrays.right)) {
    verdict.sentence = arrays.got.size() > 1
                           ? fmt::format("every element of {} is right", arrays.name)
                           : fmt::format("{}[0] is right", arrays.name);
    return verdict;
  }
  const ArrayCause found = explain(evidence);
  std::tie(verdict.cause, verdict.sentence) =
      found ? *found : std::pair(Cause::kUnknown, observation(evidence));
  return verdict;
}

}  // namespace gridlens

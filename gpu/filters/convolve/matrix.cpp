// Matrices as people type and paste them.
#include <fmt/ranges.h>
#include <list>
#include <mutex>
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/filters/convolve/convolve.hpp"

namespace gridlens::filters::convolve {
namespace {

using Row = std::vector<double>;

std::vector<std::string> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces = split(text, separators);
  std::erase_if(pieces, [](const std::string& piece) {
    return piece.find_first_not_of(", ") == std::string::npos;
  });
  return pieces;
}

/// Where spaces part the numbers, a comma between two digits is a decimal mark.
Row parse_row(std::string_view text) {
  std::vector<std::string> words = pieces_of(text, " \t");
  if (words.size() == 1) words = pieces_of(words.front(), ",");
  Row row;
  for (std::string_view word : words) {
    if (word.starts_with(',')) word.remove_prefix(1);
    if (word.ends_with(',')) word.remove_suffix(1);
    row.push_back(parse_decimal(word, -kMaxWeight, kMaxWeight) + 0.);
  }
  return row;
}

void check_shape(const std::vector<Row>& rows) {
  if (rows.empty()) throw UsageError("the matrix has no numbers");
  for (std::size_t y = 0; y < rows.size(); ++y) {
    if (rows[y].size() == rows[0].size()) continue;
    throw UsageError(fmt::format("the matrix is ragged: row 1 has {} numbers, and row {} has {}",
                                 rows[0].size(), y + 1, rows[y].size()));
  }
  if (std::cmp_greater(std::max(rows.size(), rows[0].size()), kMaxSide)) {
    throw UsageError(fmt::format("the matrix is {}×{}, and a side can be at most {}",
                                 rows[0].size(), rows.size(), kMaxSide));
  }
  if (rows.size() % 2 == 0 || rows[0].size() % 2 == 0) {
    throw UsageError(
        fmt::format("the matrix is {}×{}, and its sides must be odd, so that it has a centre",
                    rows[0].size(), rows.size()));
  }
}

Matrix parse_numbers(std::string_view text) {
  const std::vector<std::string> parts = split(text, "/");
  if (parts.size() > 2) {
    throw UsageError("a matrix has one divisor, at its end, as in \"1 1 1; 1 1 1; 1 1 1 / 9\"");
  }
  std::vector<Row> rows;
  std::ranges::transform(pieces_of(parts[0], ";\n[]{}()"), std::back_inserter(rows), parse_row);
  check_shape(rows);
  Matrix matrix{{static_cast<int>(rows[0].size()), static_cast<int>(rows.size())}, {}};
  for (int dy = -matrix.size.height / 2; const Row& row : rows) {
    for (int dx = -matrix.size.width / 2; const double number : row) {
      matrix.numbers(dx++, dy) = number;
    }
    ++dy;
  }
  if (parts.size() == 2) matrix.divisor = parse_decimal(parts[1], -kMaxWeight, kMaxWeight);
  if (std::abs(matrix.divisor) < 1 / kMaxWeight) {
    throw UsageError("the divisor cannot be 0, or within a millionth of it");
  }
  return matrix;
}

}  // namespace

std::vector<float> Matrix::square_rows(bool transposed) const {
  const Square<float> all = weights();
  std::vector<float> rows;
  for (int j = -radius(); j <= radius(); ++j) {
    for (int i = -radius(); i <= radius(); ++i) rows.push_back(transposed ? all(j, i) : all(i, j));
  }
  return rows;
}

Square<float> Matrix::weights() const {
  Square<float> square;
  std::ranges::transform(numbers.numbers, square.numbers.begin(),
                         [&](double number) { return static_cast<float>(number / divisor); });
  return square;
}

Matrix parse_matrix(std::string_view text) {
  std::string plain = normalised(text);
  if (const auto call = plain.find('('); call != std::string::npos) {
    plain.erase(0, call);  // np.array(…)
  }
  if (plain.empty() || std::isalpha(static_cast<unsigned char>(plain.front())) == 0) {
    return parse_numbers(plain);
  }
  std::ranges::replace_if(plain, [](char c) { return c == ' ' || c == '_'; }, '-');
  std::array<const char*, kPresets.size()> names{};
  std::ranges::transform(kPresets, names.begin(), &Preset::name);
  return parse_numbers(kPresets.at(parse_choice(plain, names)).matrix);
}

std::string matrix_text(const Matrix& matrix) {
  std::vector<std::string> rows;
  for (int dy = -matrix.size.height / 2; dy <= matrix.size.height / 2; ++dy) {
    const auto row = std::span(matrix.numbers.numbers)
                         .subspan(Square<double>::index(-matrix.size.width / 2, dy),
                                  static_cast<std::size_t>(matrix.size.width));
    rows.push_back(fmt::format("{}", fmt::join(row, " ")));
  }
  const std::string text =
      fmt::format("{}{}", fmt::join(rows, "; "),
                  matrix.divisor == 1 ? "" : fmt::format(" / {}", matrix.divisor));
  const auto* const preset = std::ranges::find(kPresets, text, &Preset::matrix);
  return preset != kPresets.end() ? preset->name : text;
}

Values Values::of(const Matrix& matrix) {
  static std::mutex mutex;
  static std::list<Matrix> used;
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(used, matrix);
  return {found != used.end() ? &*found : &used.emplace_back(matrix)};
}

}  // namespace gridlens::filters::convolve

#include "linalg/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/chunks.h"
#include "kernels/survey.h"

namespace lmkit {
namespace {

constexpr Index kProbesPerColumn = 3;
constexpr double kLargestWhole = 0x1p53;
// Values whose sizes differ by more than this ratio have no offset to speak of.
constexpr double kWide = 16;
constexpr int kPlainDigits = 14;
// A sum of a few decimals is a few units in the last place off their grid.
constexpr double kGridTolerance = 8 * kEpsilon;

// Digits are counted for values from 10^-kDecades to 10^kDecades.
constexpr int kDecades = 30;
constexpr double kLeastCounted = 1e-30;
constexpr double kMostCounted = 1e30;
constexpr int kPowers = kDecades + ColumnProfile::kAllDigits;

const std::array<double, 2 * kPowers + 1> kPowersOfTen = [] {
  std::array<double, 2 * kPowers + 1> powers{};
  for (int k = 0; k <= 2 * kPowers; ++k) {
    powers[k] = std::pow(10.0, k - kPowers);
  }
  return powers;
}();

double power_of_ten(int exponent) { return kPowersOfTen[exponent + kPowers]; }

// floor(log10(size)), from the binary exponent: 1233 / 4096 is log10(2).
int decade_of(double size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &size, sizeof bits);
  const int below = ((static_cast<int>(bits >> 52U) - 1023 + 4096) * 1233) / 4096 - 1233;
  return below + static_cast<int>(size >= power_of_ten(below + 1));
}

// Without SSE4, rounding is a call into the library, and truncation is not.
double fraction_of(double size) {
  return size - static_cast<double>(static_cast<std::int64_t>(size));
}

double distance_to_whole(double size) {
  const double fraction = fraction_of(size);
  return std::min(fraction, 1 - fraction);
}

// At least `digits`.
int digits_of(double size, int digits) {
  if (!(size > kLeastCounted && size < kMostCounted)) {
    return ColumnProfile::kAllDigits;
  }
  for (const int decade = decade_of(size); digits < ColumnProfile::kAllDigits; ++digits) {
    const double scaled = size * power_of_ten(digits - 1 - decade);
    if (distance_to_whole(scaled) <= std::min(kGridTolerance * scaled, 0.35)) {
      break;
    }
  }
  return digits;
}

bool is_whole(double size) { return size < kLargestWhole && fraction_of(size) == 0; }

// Data with a fixed number of decimals stay on the grid that their largest value has shown, and
// then need no counting of digits.
void add_block(ColumnProfile& column, Index size, const double* values) {
  const double step = column.decimal_step();
  const Survey block = survey(size, values, step > 0 ? 1 / step : 0, kGridTolerance / 2);
  const bool is_known = step > 0 && block.on_grid && column.digits < kPlainDigits &&
                        block.largest < step * power_of_ten(column.digits);
  int digits = column.digits;
  for (Index i = 0; !is_known && digits < ColumnProfile::kAllDigits && i < size; ++i) {
    digits = values[i] == 0 ? digits : digits_of(std::abs(values[i]), digits);
  }
  column.add({block.count, block.squares, block.smallest, block.largest, block.single_gap, digits,
              block.whole && block.largest < kLargestWhole});
}

ColumnProfile plain_column() { return {1, 1, 0, 1, 1, ColumnProfile::kAllDigits, false}; }

bool is_telling(double value) { return value != 0 && std::abs(value) != 1; }

// Most columns of measurements prove plain within their first few rows.
ColumnProfile scan(const Columns& data, Index j, const double* weights, Indices& probes,
                   Runtime& runtime) {
  ColumnProfile column;
  std::array<double, kStreamRows> scratch;
  for (RowRange range{0, 8}; range.begin < data.rows(); range.begin += range.size) {
    range.size = std::min({2 * range.size, kStreamRows, data.rows() - range.begin});
    const double* values = data.read(j, range, scratch.data());
    if (weights != nullptr) {
      std::transform(values, values + range.size, weights + range.begin, scratch.begin(),
                     [](double value, double weight) { return weight > 0 ? value : 0; });
      values = scratch.data();
    }
    add_block(column, range.size, values);
    const bool may_tell = column.count > 0 && (column.smallest != 1 || column.largest != 1);
    for (Index i = 0; may_tell && count(probes) < kProbesPerColumn && i < range.size; ++i) {
      if (is_telling(values[i])) {
        probes.push_back(range.begin + i);
      }
    }
    if (column.is_plain() && count(probes) == kProbesPerColumn) {
      break;
    }
    runtime.advance();
  }
  return column;
}

// `chosen` lists rows for each column.
Matrix probe_rows(const Columns& data, const std::vector<Indices>& chosen) {
  Indices rows;
  for (const Indices& own : chosen) {
    rows.insert(rows.end(), own.begin(), own.end());
  }
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  Matrix probes(count(rows), data.cols());
  for (Index j = 0; j < data.cols(); ++j) {
    for (Index k = 0; k < count(rows); ++k) {
      probes(k, j) = *data.read(j, {rows[k], 1}, &probes(k, j));
    }
  }
  return probes;
}

}  // namespace

void ColumnProfile::add(const ColumnProfile& other) {
  count += other.count;
  squares += other.squares;
  smallest = std::min(smallest, other.smallest);
  largest = std::max(largest, other.largest);
  single_gap = std::max(single_gap, other.single_gap);
  digits = std::max(digits, other.digits);
  whole = whole && other.whole;
  if (is_plain()) {
    *this = plain_column();
  }
}

ColumnProfile ColumnProfile::times(double multiplier) const {
  const double size = std::abs(multiplier);
  if (size == 1 || count == 0) {
    return *this;
  }
  ColumnProfile scaled{count, squares * size * size, smallest * size, largest * size};
  scaled.single_gap = scaled.largest;
  scaled.whole = whole && is_whole(size) && is_whole(scaled.largest);
  scaled.digits = scaled.whole ? decade_of(scaled.largest) + 1 : kAllDigits;
  return scaled;
}

bool ColumnProfile::is_plain() const {
  return digits >= kPlainDigits && !whole && largest > kWide * smallest;
}

// Or such values written out in decimals. Whole numbers below 2^24 lose nothing by it.
bool ColumnProfile::is_single_precision() const {
  const double step = decimal_step();
  return single_gap <= 0.51 * step && largest * 0x1p-24 > step;
}

double ColumnProfile::decimal_step() const {
  if (digits == kAllDigits || count == 0) {
    return whole ? 1 : 0;
  }
  return power_of_ten(decade_of(largest) + 1 - digits);
}

double ColumnProfile::rounding() const {
  if (is_single_precision()) {
    return 0x1p-24;
  }
  return decimal_step() == 0 ? 0 : decimal_step() / 2 * std::sqrt(count / squares);
}

double ColumnProfile::spread() const {
  return is_level() || largest > kWide * smallest ? 0.25 : (1 - smallest / largest) / 4;
}

bool ColumnProfile::is_level() const {
  return largest - smallest <= (whole ? 0 : 64 * kEpsilon * largest);
}

Profile profile_of(const Columns& data, const double* weights, Runtime& runtime) {
  std::vector<ColumnProfile> columns(data.cols());
  std::vector<Indices> probes(data.cols());
  const auto rows = static_cast<double>(data.rows());
  runtime.for_each(data.cols(), rows * static_cast<double>(data.cols()),
                   [&](Index j) { columns[j] = scan(data, j, weights, probes[j], runtime); });
  return {std::move(columns), probe_rows(data, probes),
          weights == nullptr ? rows : Eigen::Map<const Vector>(weights, data.rows()).sum()};
}

Profile merge(const Profile& first, const Profile& second) {
  if (first.empty() || second.empty()) {
    return first.empty() ? second : first;
  }
  Matrix stacked(first.probes.rows() + second.probes.rows(), count(first.columns));
  stacked.topRows(first.probes.rows()) = first.probes;
  stacked.bottomRows(second.probes.rows()) = second.probes;
  std::vector<ColumnProfile> columns = first.columns;
  std::vector<Indices> probes(columns.size());
  for (Index j = 0; j < stacked.cols(); ++j) {
    columns[j].add(second.columns[j]);
    for (Index i = 0; i < stacked.rows() && count(probes[j]) < kProbesPerColumn; ++i) {
      if (is_telling(stacked(i, j))) {
        probes[j].push_back(i);
      }
    }
  }
  return {std::move(columns), probe_rows(Design(stacked), probes), first.weight + second.weight};
}

Profile recode(const Profile& profile, const std::vector<Coding>& codings, Index cols) {
  if (profile.empty()) {
    return {};
  }
  Profile coded{std::vector<ColumnProfile>(cols), Matrix::Zero(profile.probes.rows(), cols),
                profile.weight};
  for (const auto& [from, to, multiplier] : codings) {
    coded.columns[to].add(profile.columns[from].times(multiplier));
    coded.probes.col(to) += multiplier * profile.probes.col(from);
  }
  return coded;
}

}  // namespace lmkit

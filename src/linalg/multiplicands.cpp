#include "linalg/multiplicands.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lmkit {
namespace {

// Allows for three columns that were kept as text with 15 digits.
constexpr double kTolerance = 3e-14;
constexpr double kHighestPower = 20;

bool is_product(const Matrix& probes, Index column, const Indices& multiplicands) {
  for (Index i = 0; i < probes.rows(); ++i) {
    double product = 1;
    for (const Index k : multiplicands) {
      product *= probes(i, k);
    }
    if (!(std::abs(product - probes(i, column)) <= kTolerance * std::abs(probes(i, column)))) {
      return false;
    }
  }
  return true;
}

// The other columns that are not 0, 1 or -1 in a row, by the logarithm of their size there.
std::vector<std::pair<double, Index>> sorted_logs(const Matrix& probes, Index row, Index column) {
  std::vector<std::pair<double, Index>> logs;
  for (Index k = 0; k < probes.cols(); ++k) {
    const double log = std::log(std::abs(probes(row, k)));
    if (k != column && log != 0 && std::isfinite(log)) {
      logs.emplace_back(log, k);
    }
  }
  std::sort(logs.begin(), logs.end());
  return logs;
}

}  // namespace

Indices find_multiplicands(const Matrix& probes, Index column) {
  constexpr double kLogTolerance = 1e-12;
  Index row = 0;
  if (probes.rows() == 0 || probes.col(column).cwiseAbs().maxCoeff(&row) == 0) {
    return {};
  }
  const double target = std::log(std::abs(probes(row, column)));
  const auto logs = sorted_logs(probes, row, column);
  for (const auto& [log, first] : logs) {
    auto second = std::lower_bound(logs.begin(), logs.end(),
                                   std::pair(target - log - kLogTolerance, Index{0}));
    for (; second != logs.end() && second->first <= target - log + kLogTolerance; ++second) {
      if (is_product(probes, column, {first, second->second})) {
        return {first, second->second};
      }
    }
  }
  for (const auto& [log, base] : logs) {
    const double power = std::round(target / log);
    if (power > 2 && power <= kHighestPower) {
      Indices repeated(static_cast<std::size_t>(power), base);
      if (is_product(probes, column, repeated)) {
        return repeated;
      }
    }
  }
  return {};
}

}  // namespace lmkit

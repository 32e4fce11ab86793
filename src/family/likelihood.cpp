#include "family/likelihood.h"

#include <array>
#include <cmath>

namespace lmkit {
namespace {

constexpr double kTwoPi = 6.28318530717958647692;

// log(n!) - (n log(n) - n), which is minus the log-probability that a Poisson count is its mean.
// std::lgamma() would cancel, and it writes to a global.
double stirling_rest(double n) {
  if (n < 15) {
    return n == 0 ? 0 : std::log(std::tgamma(n + 1) / std::pow(n, n)) + n;
  }
  const double x = 1 / (n * n);
  return std::log(kTwoPi * n) / 2 +
         (1.0 / 12 - x * (1.0 / 360 - x * (1.0 / 1260 - x * (1.0 / 1680 - x / 1188)))) / n;
}

double stirling_rest_of_count(double count) {
  constexpr int kKnown = 256;
  static const std::array<double, kKnown> known = [] {
    std::array<double, kKnown> values{};
    for (int n = 0; n < kKnown; ++n) {
      values[n] = stirling_rest(n);
    }
    return values;
  }();
  const double nearest = count + 0.5;
  return nearest < kKnown ? known[static_cast<int>(nearest)] : stirling_rest(std::round(count));
}

template <typename Term>
double sum_of_observed(const Observations& rows, const Term& term) {
  double sum = 0;
  for (Index i = 0; i < rows.size; ++i) {
    sum += rows.weight(i) > 0 ? term(i, rows.y[i], rows.weight(i)) : 0;
  }
  return sum;
}

}  // namespace

double misfit_of_deviance(Distribution distribution, const Observations& rows, double deviance) {
  if (distribution == Distribution::kBinomial || distribution == Distribution::kPoisson) {
    return deviance;
  }
  const double n = distribution == Distribution::kGaussian ? static_cast<double>(rows.observed())
                                                           : rows.total_weight();
  if (distribution == Distribution::kGamma) {
    const double shape = n / deviance;
    return n * (1 + 2 * (stirling_rest(shape) - std::log(shape)));
  }
  return n * (1 + std::log(kTwoPi * deviance / n));
}

double misfit_of_response(Distribution distribution, const Observations& rows,
                          const double* trials) {
  const auto& rest = stirling_rest_of_count;
  switch (distribution) {
    case Distribution::kBinomial:
      return sum_of_observed(rows, [&](Index i, double y, double weight) {
        const double m = trials == nullptr ? weight : trials[i];
        return y * (1 - y) == 0 ? 0 : 2 * weight / m * (rest(m * y) + rest(m - m * y) - rest(m));
      });
    case Distribution::kPoisson:
      return sum_of_observed(rows, [&](Index, double y, double w) { return 2 * w * rest(y); });
    case Distribution::kGamma:
      return sum_of_observed(rows, [](Index, double y, double w) { return 2 * w * std::log(y); });
    case Distribution::kInverseGaussian:
      return sum_of_observed(rows, [](Index, double y, double w) { return 3 * w * std::log(y); });
    default:
      return sum_of_observed(rows, [](Index, double, double w) { return -std::log(w); });
  }
}

}  // namespace lmkit

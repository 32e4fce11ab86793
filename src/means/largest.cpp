// Every integrand here is smooth and vanishes at both ends, where equal steps converge fastest.
#include "means/largest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace lmkit {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr double kRootTwo = 1.41421356237309504880;
// In standard deviations: where a normal density is negligible, and where its tail underflows.
constexpr double kReach = 7.5;
constexpr double kLastNormal = 37;

double normal_density(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * kPi); }

double normal_tail(double z) { return std::erfc(z / kRootTwo) / 2; }

// The largest of many normal values has a narrower law, and needs a finer step.
double step_for_largest(double values) { return 0.5 / std::sqrt(1 + 2 * std::log(values)); }

// The pieces are of equal length in asinh(x / 4), since a far tail is nearly a parabola in logs.
double stretched(double x) { return std::asinh(x / 4) / std::asinh(kLastNormal / 4); }

double unstretched(double v) { return 4 * std::sinh(v * std::asinh(kLastNormal / 4)); }

// log(a^a e^-a / Gamma(a)), whose terms cancel if a is large.
double log_gamma_constant(double a) {
  if (a < 100) {
    return a * std::log(a) - a - std::lgamma(a);
  }
  return std::log(a / (2 * kPi)) / 2 - 1 / (12 * a) + 1 / (360 * a * a * a);
}

}  // namespace

// Given that the largest mean is z, the range is too wide if any other is below z - width.
NormalLaw all_pairs_law(Index groups) {
  const auto k = static_cast<double>(groups);
  const double step = step_for_largest(k);
  std::vector<double> below;
  std::vector<double> weights;
  for (int i = 0; i * step < 2 * kReach + kLastNormal / kRootTwo; ++i) {
    const double z = i * step - kReach;
    below.push_back(normal_tail(-z));
    weights.push_back(step * k * normal_density(z) * std::pow(below.back(), k - 1));
  }
  const auto tail = [=](double x) {
    const double width = kRootTwo * std::max(x, 0.0);
    const auto first = static_cast<Index>(width / 2 / step);
    const Index last = std::min(first + static_cast<Index>(2 * kReach / step), count(below));
    double sum = 0;
    for (Index i = first; i < last; ++i) {
      const double share = normal_tail(width + kReach - static_cast<double>(i) * step) / below[i];
      sum -= weights[i] * std::expm1((k - 1) * std::log1p(-std::min(share, 1.0)));
    }
    return sum;
  };
  return {tail, k * (k - 1) / 2};
}

// Given the control's mean z, the comparisons are independent. Groups of one size count together.
NormalLaw against_control_law(const std::vector<double>& ratios, bool two_sided, Runtime& runtime) {
  std::map<double, double> groups;
  for (const double ratio : ratios) {
    ++groups[ratio];
  }
  const auto comparisons = static_cast<double>(ratios.size());
  const double step = step_for_largest(comparisons) / std::sqrt(1 + groups.rbegin()->first);
  const auto tail = [=, &runtime](double x) {
    const double first = two_sided ? step / 2 : -kReach;
    double sum = 0;
    for (int i = 0; first + i * step < std::max(x, 0.0) + kReach; ++i) {
      const double z = first + i * step;
      double log_none = 0;
      for (const auto& [ratio, times] : groups) {
        const double bound = x * std::sqrt(1 + ratio);
        const double centre = z * std::sqrt(ratio);
        const double beyond =
            normal_tail(bound - centre) + (two_sided ? normal_tail(bound + centre) : 0);
        log_none += times * std::log1p(-std::min(beyond, 1.0));
      }
      sum -= normal_density(z) * std::expm1(log_none);
      runtime.advance();
    }
    return (two_sided ? 2 : 1) * step * sum;
  };
  return {tail, comparisons};
}

StudentisedLaw::Series StudentisedLaw::chebyshev_series(int piece) const {
  Series series{};
  for (int node = 0; node < kNodes; ++node) {
    const double angle = kPi * (node + 0.5) / kNodes;
    const double x = unstretched((piece + (1 + std::cos(angle)) / 2) / kPiecesPerSide - 1);
    const double value = std::log(law_.tail(x));
    for (int j = 0; j < kNodes; ++j) {
      series[j] += (j == 0 ? 1 : 2) * value * std::cos(j * angle) / kNodes;
    }
  }
  return series;
}

double StudentisedLaw::log_normal_tail(double x) {
  const double place = (stretched(x) + 1) * kPiecesPerSide;
  if (place < 0 || place >= static_cast<double>(pieces_.size())) {
    return x < 0 ? 0 : -HUGE_VAL;
  }
  const int piece = static_cast<int>(place);
  std::optional<Series>& known = pieces_[piece];
  const Series& series = known ? *known : known.emplace(chebyshev_series(piece));
  // Clenshaw's recurrence
  const double u = 2 * (place - piece) - 1;
  double next = 0;
  double after = 0;
  for (int j = kNodes - 1; j > 0; --j) {
    after = std::exchange(next, series[j] + 2 * u * next - after);
  }
  return series[0] + u * next - after;
}

// Averages the normal tail at t s over u = log(s), where df s^2 is chi-squared. The integrand has
// one peak, near `centre`, from which the sum runs both ways.
double StudentisedLaw::tail(double t, double df) {
  if (std::isnan(t) || std::isinf(t)) {
    return std::isnan(t) ? t : static_cast<double>(t < 0);
  }
  const double step = std::min(0.4 / std::sqrt(df), 0.2 / (1 + std::log(law_.comparisons)));
  const double centre = -std::log(std::hypot(1, std::max(t, 0.0) / std::sqrt(df)));
  const double log_constant = log_gamma_constant(df / 2) + std::log(2 * step);
  double sum = 0;
  for (const int direction : {1, -1}) {
    double term = HUGE_VAL;
    for (int i = direction > 0 ? 0 : -1; term > kEpsilon * sum; i += direction) {
      const double u = centre + i * step;
      const double log_density = log_constant + df * (u - std::expm1(2 * u) / 2);
      term = std::exp(log_density + log_normal_tail(t * std::exp(u)));
      sum += term;
    }
  }
  return std::min(sum, 1.0);
}

// The Illinois form of regula falsi, on the logarithm of the tail.
double StudentisedLaw::critical_value(double probability, double df, double lower, double upper) {
  constexpr int kMaxSteps = 100;
  const auto miss = [&](double t) { return std::log(tail(t, df) / probability); };
  double older = lower;
  double newer = upper;
  double older_miss = miss(older);
  double newer_miss = miss(newer);
  for (int i = 0; i < kMaxSteps && older_miss * newer_miss < 0 && std::abs(newer_miss) > 1e-13;
       ++i) {
    const double t = newer - newer_miss * (newer - older) / (newer_miss - older_miss);
    const double own_miss = miss(t);
    if (own_miss * newer_miss < 0) {
      older = newer;
      older_miss = newer_miss;
    } else {
      older_miss /= 2;
    }
    newer = t;
    newer_miss = own_miss;
  }
  return newer;
}

}  // namespace lmkit

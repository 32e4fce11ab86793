#include "family/links.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "kernels/elementary.h"

namespace lmkit {
namespace {

constexpr double kPi = 3.14159265358979323846;

double normal_density(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * kPi); }

double normal_probability(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

// By Newton's method on the logarithm of the smaller tail, which is concave.
double normal_quantile(double p) {
  const double tail = std::min(p, 1 - p);
  double x = -std::sqrt(-2 * std::log(2 * tail));
  for (double step = 1; std::isfinite(x) && std::abs(step) > 1e-8;) {
    const double reached = normal_probability(x);
    step = std::log(tail / reached) * reached / normal_density(x);
    x += step;
  }
  return p < 0.5 ? x : -x;
}

double cauchy_quantile(double p) {
  return p < 0.5 ? -1 / std::tan(kPi * p) : (p == 0.5 ? 0 : 1 / std::tan(kPi * (1 - p)));
}

template <bool kOfOdds>
struct Logarithm {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* mu, double* eta) {
    const Pack<W> mean = Pack<W>::load(mu + i);
    log(kOfOdds ? mean / (Pack<W>::all(1) - mean) : mean).store(eta + i);
  }
};

struct InverseLog {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* eta, double* mu, double* slope) {
    const Pack<W> mean = at_least(exp(Pack<W>::load(eta + i)), kEpsilon);
    mean.store(mu + i);
    mean.store(slope + i);
  }
};

struct InverseLogit {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* eta, double* mu, double* slope) {
    using P = Pack<W>;
    const P x = P::load(eta + i);
    const P limit = P::all(30);
    const P odds =
        if_less(limit, x, P::all(1 / kEpsilon), if_less(x, P{} - limit, P::all(kEpsilon), exp(x)));
    const P total = P::all(1) + odds;
    const P mean = odds / total;
    mean.store(mu + i);
    (mean / total).store(slope + i);
  }
};

}  // namespace

void Link::apply(Index size, const double* mu, double* eta) const {
  const auto each = [&](const auto& link) { std::transform(mu, mu + size, eta, link); };
  switch (kind) {
    case Kind::kIdentity:
      return each([](double x) { return x; });
    case Kind::kLog:
      return dispatch<Elementwise<Logarithm<false>>>(size, mu, eta);
    case Kind::kLogit:
      return dispatch<Elementwise<Logarithm<true>>>(size, mu, eta);
    case Kind::kProbit:
      return each(normal_quantile);
    case Kind::kCauchit:
      return each(cauchy_quantile);
    case Kind::kCloglog:
      return each([](double x) { return std::log(-std::log1p(-x)); });
    case Kind::kSqrt:
      return each([](double x) { return std::sqrt(x); });
    case Kind::kInverse:
      return each([](double x) { return 1 / x; });
    case Kind::kInverseSquare:
      return each([](double x) { return 1 / (x * x); });
    case Kind::kPower:
      return each([this](double x) { return std::pow(x, power); });
  }
}

void Link::invert(Index size, const double* eta, double* mu, double* slope) const {
  const auto each = [&](const auto& mean_and_slope) {
    for (Index i = 0; i < size; ++i) {
      std::tie(mu[i], slope[i]) = mean_and_slope(eta[i]);
    }
  };
  const auto positive = [](double x) { return std::max(x, kEpsilon); };
  switch (kind) {
    case Kind::kIdentity:
      return each([](double x) { return std::pair(x, 1.0); });
    case Kind::kLog:
      return dispatch<Elementwise<InverseLog>>(size, eta, mu, slope);
    case Kind::kLogit:
      return dispatch<Elementwise<InverseLogit>>(size, eta, mu, slope);
    case Kind::kProbit:
      return each([&, limit = -normal_quantile(kEpsilon)](double x) {
        return std::pair(normal_probability(std::clamp(x, -limit, limit)),
                         positive(normal_density(x)));
      });
    case Kind::kCauchit:
      return each([&, limit = -cauchy_quantile(kEpsilon)](double x) {
        return std::pair(std::atan2(1, -std::clamp(x, -limit, limit)) / kPi,
                         positive(1 / (kPi * (1 + x * x))));
      });
    case Kind::kCloglog:
      return each([&](double x) {
        const double rate = std::exp(std::min(x, 700.0));
        return std::pair(std::clamp(-std::expm1(-rate), kEpsilon, 1 - kEpsilon),
                         positive(rate * std::exp(-rate)));
      });
    case Kind::kSqrt:
      return each([](double x) { return std::pair(x * x, 2 * x); });
    case Kind::kInverse:
      return each([](double x) { return std::pair(1 / x, -1 / (x * x)); });
    case Kind::kInverseSquare:
      return each([](double x) { return std::pair(1 / std::sqrt(x), -0.5 / (x * std::sqrt(x))); });
    case Kind::kPower:
      return each([&](double x) {
        return std::pair(positive(std::pow(x, 1 / power)),
                         positive(std::pow(x, 1 / power - 1) / power));
      });
  }
}

bool Link::is_valid(Index size, const double* eta) const {
  if (kind == Kind::kInverse) {
    return std::all_of(eta, eta + size, [](double x) { return std::isfinite(x) && x != 0; });
  }
  if (kind == Kind::kSqrt || kind == Kind::kInverseSquare || kind == Kind::kPower) {
    return std::all_of(eta, eta + size, [](double x) { return std::isfinite(x) && x > 0; });
  }
  return true;
}

}  // namespace lmkit

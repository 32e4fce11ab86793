#include "family/native.h"

#include <limits>

#include "kernels/elementary.h"

namespace lmkit {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// y log(y / mu), which is 0 at y = 0.
template <int W>
LMKIT_INLINE Pack<W> log_ratio_times(const Pack<W>& y, const Pack<W>& mu) {
  return unless_zero(y, y * log(y / mu));
}

// Each has the variance and the deviance of one row, and the open range of its mean.
struct Gaussian {
  static constexpr double kLower = -kInfinity, kUpper = kInfinity;
  template <typename P>
  LMKIT_INLINE static P variance(const P& /*mu*/) {
    return P::all(1);
  }
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return (y - mu) * (y - mu);
  }
};

struct Binomial {
  static constexpr double kLower = 0, kUpper = 1;
  template <typename P>
  LMKIT_INLINE static P variance(const P& mu) {
    return mu * (P::all(1) - mu);
  }
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return P::all(2) * (log_ratio_times(y, mu) + log_ratio_times(P::all(1) - y, P::all(1) - mu));
  }
};

// Where every y is 0 or 1, one logarithm is enough.
struct Bernoulli {
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return P::all(-2) * log(y * mu + (P::all(1) - y) * (P::all(1) - mu));
  }
};

struct AllZeroOrOne {
  template <int W>
  LMKIT_INLINE static bool run(Index size, const double* y) {
    Pack<W> spread = {};
    Index i = 0;
    for (; i + W <= size; i += W) {
      const Pack<W> part = Pack<W>::load(y + i) * (Pack<W>::all(1) - Pack<W>::load(y + i));
      spread.add_product(part, part);
    }
    while (i < size && y[i] * (1 - y[i]) == 0) {
      ++i;
    }
    return i == size && spread.sum() == 0;
  }
};

struct Poisson {
  static constexpr double kLower = 0, kUpper = kInfinity;
  template <typename P>
  LMKIT_INLINE static P variance(const P& mu) {
    return mu;
  }
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return P::all(2) * (log_ratio_times(y, mu) - (y - mu));
  }
};

struct Gamma {
  static constexpr double kLower = 0, kUpper = kInfinity;
  template <typename P>
  LMKIT_INLINE static P variance(const P& mu) {
    return mu * mu;
  }
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return P::all(2) * ((y - mu) / mu - log(y / mu));
  }
};

// As in R, a mean of any sign is valid.
struct InverseGaussian {
  static constexpr double kLower = -kInfinity, kUpper = kInfinity;
  template <typename P>
  LMKIT_INLINE static P variance(const P& mu) {
    return mu * mu * mu;
  }
  template <typename P>
  LMKIT_INLINE static P deviance(const P& y, const P& mu) {
    return (y - mu) * (y - mu) / (y * mu * mu);
  }
};

template <typename Visit>
auto with_law(Distribution distribution, const Visit& visit) {
  switch (distribution) {
    case Distribution::kBinomial:
      return visit(Binomial{});
    case Distribution::kPoisson:
      return visit(Poisson{});
    case Distribution::kGamma:
      return visit(Gamma{});
    case Distribution::kInverseGaussian:
      return visit(InverseGaussian{});
    default:
      return visit(Gaussian{});
  }
}

template <typename Law>
struct Variances {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* mu, double* out) {
    Law::variance(Pack<W>::load(mu + i)).store(out + i);
  }
};

template <typename Law>
struct Deviances {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* y, const double* mu, double* out) {
    using P = Pack<W>;
    Law::deviance(P::load(y + i), P::load(mu + i)).store(out + i);
  }
};

struct Weigh {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* weights, double* values) {
    const Pack<W> weight = Pack<W>::load(weights + i);
    unless_zero(weight, weight * Pack<W>::load(values + i)).store(values + i);
  }
};

struct AllBetween {
  template <int W>
  LMKIT_INLINE static bool run(Index size, const double* x, double lower, double upper) {
    using P = Pack<W>;
    P outside = {};
    Index i = 0;
    for (; i + W <= size; i += W) {
      const P value = P::load(x + i);
      const P below_upper = if_less(value, P::all(upper), value, P::all(lower));
      outside = if_less(P::all(lower), below_upper, outside, P::all(1));
    }
    while (i < size && x[i] > lower && x[i] < upper) {
      ++i;
    }
    return i == size && outside.sum() == 0;
  }
};

}  // namespace

void NativeFamily::link(Index size, const double* mu, double* eta) const {
  link_.apply(size, mu, eta);
}

void NativeFamily::inverse_link(Index size, const double* eta, double* mu, double* slope) const {
  link_.invert(size, eta, mu, slope);
}

void NativeFamily::variance(Index size, const double* mu, double* out) const {
  with_law(distribution_,
           [&](auto law) { dispatch<Elementwise<Variances<decltype(law)>>>(size, mu, out); });
}

void NativeFamily::deviances(const Observations& rows, const double* mu, double* out) const {
  const auto run = [&](auto law) {
    dispatch<Elementwise<Deviances<decltype(law)>>>(rows.size, rows.y, mu, out);
  };
  if (distribution_ == Distribution::kBinomial && dispatch<AllZeroOrOne>(rows.size, rows.y)) {
    run(Bernoulli{});
  } else {
    with_law(distribution_, run);
  }
  if (rows.weights != nullptr) {
    dispatch<Elementwise<Weigh>>(rows.size, rows.weights, out);
  }
}

bool NativeFamily::is_valid(Index size, const double* eta, const double* mu) const {
  return link_.is_valid(size, eta) && with_law(distribution_, [&](auto law) {
           return dispatch<AllBetween>(size, mu, law.kLower, law.kUpper);
         });
}

}  // namespace lmkit

// The links of R's stats package. As there, a mean is kept a rounding error away from a limit that
// it could reach only at an infinite eta, and the slope is kept from 0.
#pragma once

#include <cstdint>

#include "base/types.h"

namespace lmkit {

struct Link {
  // In the order of `native_links` in R/family.R.
  enum class Kind : std::uint8_t {
    kIdentity,
    kLog,
    kLogit,
    kProbit,
    kCauchit,
    kCloglog,
    kSqrt,
    kInverse,
    kInverseSquare,
    kPower
  };

  Kind kind;
  double power = 1;  // Of kPower

  void apply(Index size, const double* mu, double* eta) const;
  void invert(Index size, const double* eta, double* mu, double* slope) const;
  bool is_valid(Index size, const double* eta) const;
};

}  // namespace lmkit

// The families of R's stats package. A quasi family has the arithmetic of the one with its
// variance.
#pragma once

#include "family/family.h"
#include "family/links.h"

namespace lmkit {

// Named for its variance: 1, mu (1 - mu), mu, mu^2 and mu^3. In the order of `native_variances` in
// R/family.R.
enum class Distribution : std::uint8_t { kGaussian, kBinomial, kPoisson, kGamma, kInverseGaussian };

class NativeFamily : public Family {
 public:
  NativeFamily(Distribution distribution, Link link) : distribution_(distribution), link_(link) {}

  Distribution distribution() const { return distribution_; }
  Link::Kind link_kind() const { return link_.kind; }

  bool is_native() const override { return true; }
  void link(Index size, const double* mu, double* eta) const override;
  void inverse_link(Index size, const double* eta, double* mu, double* slope) const override;
  void variance(Index size, const double* mu, double* out) const override;
  void deviances(const Observations& rows, const double* mu, double* out) const override;
  bool is_valid(Index size, const double* eta, const double* mu) const override;

 private:
  Distribution distribution_;
  Link link_;
};

}  // namespace lmkit

// Whether a column is more than a combination of others.
//
// lm() keeps a column if 1e-7 of its length is its own. So do we, unless that much is the rounding
// of the numbers that cancel. A column that lm() drops is dropped too, unless what all the kept
// columns leave of it can be shown to be real. Size cannot show that: harmonics of a date and
// shares from a file leave noise of up to 1e-8, and a cubic in years leaves a real 2e-9. The
// profile can.
//
// A triangle without a profile is judged by rounding alone.
#pragma once

#include <optional>

#include "linalg/rounding.h"

namespace lmkit {

// Its arguments are in the units of the triangle's columns times scales(), where no square
// overflows. It serves one thread at a time.
class RankRule {
 public:
  explicit RankRule(const Triangle& triangle);

  const Vector& scales() const { return scales_; }
  const ColumnSizes& sizes() const { return sizes_; }
  // The share of its length that a column must have for its own to be clearly independent.
  double least_share() const;

  // What double precision alone would leave of a column that the others give.
  double rounding(const Projection& projection) const;
  bool is_clear(const Projection& projection) const;

  // Entry k of `duals` is 1 / |what the other kept columns leave of projection.on[k]|.

  // As if the columns had come in the triangle's order, in which another may be the last of a
  // dependent set.
  bool is_clear_in_order(const Projection& projection, const Vector& duals) const;

  // For a column that is not clear. `aliased` are the columns that have been dropped.
  bool is_real(const Projection& projection, const Vector& duals, const Indices& aliased) const;
  // False if is_real() must be, whatever the projection's coefficients.
  bool may_be_real(Index column, double left) const;

  // Whether the remainder would be clearly larger without projection.on[k].
  static bool takes_part(const Projection& projection, const Vector& duals, Index k);

 private:
  // A column that takes part in a near dependence, and the norm of its term there.
  struct Part {
    Index column;
    double norm;
  };

  struct Monomial {
    Indices multiplicands;  // None for a variable
    int degree;
    double spread;  // The share of its length that is its own if only offsets make it collinear
  };

  std::vector<Part> parts_of(const Projection& projection, const Vector& duals) const;
  const Monomial& monomial(Index column) const;
  double doubt(const Part& part, double left) const;
  double product_doubt(std::vector<Part>& parts, const Indices& aliased) const;
  bool is_clock(const Projection& projection) const;

  Profile profile_;
  double tolerance_;
  ColumnSizes sizes_;
  Vector scales_;
  Vector centred_shares_;
  mutable std::vector<std::optional<Monomial>> monomials_;
};

}  // namespace lmkit

// Symmetric Gaussian elimination whose pivots are taken, and taken back, in any order.
#pragma once

#include "base/types.h"

namespace lmkit {

// For a positive definite A and a vector b, pivot j has the value b_j^2 / A_jj. With A = X'X and
// b = X'y, that is what column j would add to the fit. With A = (X'X)^-1 and the coefficients b, it
// is what dropping the column would cost. After a pivot the same holds for the other columns.
class Elimination {
 public:
  Elimination(const Matrix& a, const Vector& b, Index max_depth);

  // Takes `pivot` after the first `depth` pivots, and forgets any later ones.
  void eliminate(Index depth, Index pivot);

  // The values of the columns that are not among the first `depth` pivots.
  const double* values(Index depth) const { return &values_(0, depth); }
  const double* diagonal(Index depth) const { return &diagonals_(0, depth); }

 private:
  // Each has a column for each depth, padded to whole vectors.
  Matrix a_;
  Matrix columns_;
  Matrix diagonals_;
  Matrix right_sides_;
  Matrix values_;
  Vector inverse_pivots_;
  Vector multipliers_;
};

}  // namespace lmkit

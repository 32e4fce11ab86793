// Which columns are combinations of earlier ones, and the triangle of the others.
#pragma once

#include "base/runtime.h"
#include "linalg/triangle.h"

namespace lmkit {

// A column x is aliased when what the earlier columns leave of it is at most this share of
// |x| + sum |c_j| |x_j|, where c are its coefficients on them and the norms are unshifted.
// That sum is the size of the numbers that cancel, so what is left is rounding error.
double rank_tolerance(double rows);

// The triangle of [X Y], reduced to the columns of X that are not aliased.
struct Basis {
  Indices kept;
  Indices aliased;
  Matrix r;             // The triangle of the kept columns, shifted
  Vector shift;         // Of the kept columns
  Vector norms;         // Of the kept columns, unshifted
  Matrix dependencies;  // X_aliased = X_kept * dependencies, unshifted; 0 for a part that is noise
  Matrix effects;       // Q'Y for the shifted responses
  Vector residual_norms;  // Of the responses
  double condition = 1;   // Estimated, for the shifted columns scaled to equal length

  Index rank() const { return count(kept); }
};

// Takes the first `predictors` columns of the triangle from left to right. The rest are responses.
Basis find_basis(const Triangle& triangle, Index predictors, Runtime& runtime);

}  // namespace lmkit

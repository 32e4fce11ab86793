// Which columns are combinations of others, by the rule of rank_rule.h, and the triangle of the
// rest.
#pragma once

#include "base/runtime.h"
#include "linalg/rounding.h"

namespace lmkit {

// The triangle of [X Y], reduced to the columns of X that are not aliased.
struct Basis {
  Indices kept;
  Indices aliased;
  Indices rescued;      // Kept columns that lm() drops, and for more than their own offset
  Matrix r;             // The triangle of the kept columns, shifted
  Vector shift;         // Of the kept columns
  Matrix dependencies;  // X_aliased = X_kept * dependencies, unshifted; 0 for a part that is noise
  Vector slack;         // How far a row may be from each of these equations by the data's noise
  Matrix effects;       // Q'Y for the shifted responses
  Vector residual_norms;  // Of the responses
  ColumnSizes sizes;      // Of all the triangle's columns
  double condition = 1;   // Estimated, for the shifted columns scaled to equal length

  Index rank() const { return count(kept); }
};

// Takes the first `predictors` columns of the triangle from left to right. The rest are responses.
Basis find_basis(const Triangle& triangle, Index predictors, Runtime& runtime);

// For columns whose rank has been decided already. It says nothing of the aliased ones.
Basis basis_on(const Triangle& triangle, Index predictors, const Indices& kept, Runtime& runtime);

// The triangle of [1 X y] with each aliased column made exactly the combination that it nearly is.
// A solver that knows only of rounding then finds the same rank.
Triangle without_noise(Triangle triangle, bool intercept, Runtime& runtime);

}  // namespace lmkit

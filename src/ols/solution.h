// The least squares solution for one response.
#pragma once

#include "linalg/coefficients.h"
#include "linalg/rank.h"

namespace lmkit {

struct Solution {
  Coefficients coefficients;  // Of the kept columns
  Vector effects;             // Q'y for the unshifted response
  double residual_norm = 0;
  // The response is a combination of the columns, but for rounding. The residuals, and the
  // coefficients and effects that are only rounding error, are then exactly zero.
  bool exact = false;
};

// Solves R b = Q'y for one of the basis's responses, from which `shift` had been taken.
Solution solve_triangular(const Basis& basis, Index response, double shift);

}  // namespace lmkit

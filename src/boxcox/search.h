// The power that leaves the smallest residuals, and the powers at which they reach a limit.
#pragma once

#include "base/columns.h"
#include "base/runtime.h"
#include "linalg/triangle.h"

namespace lmkit {

struct BoxCoxData {
  const Columns& x;  // Independent columns
  VectorView log_y;  // With mean 0, so that the norms of different powers can be compared
  FoldOptions options;
};

// The norm of the residuals of each transform.
Vector boxcox_norms(const BoxCoxData& data, const VectorView& lambdas, Runtime& runtime);

struct BestPower {
  double lambda;
  double norm;
  double lower;  // NaN where the grid does not reach the limit
  double upper;
};

// Searches between the points of the grid, which may be in any order and has the given `norms`.
// The interval ends where the norm is `ratio` times the least.
BestPower best_power(const BoxCoxData& data, const VectorView& grid, const VectorView& norms,
                     double ratio, Runtime& runtime);

}  // namespace lmkit

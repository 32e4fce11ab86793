// The within transformation: each column's own least squares fit on the dummies of some factors.
//
// The factor with the most levels is taken out exactly, by the means of its groups. The equations
// that this leaves for the others are solved by iteration. No dummy and no transformed column is
// formed, so the memory is linear in the rows.
#pragma once

#include "absorb/conjugate_gradients.h"
#include "linalg/triangle.h"

namespace lmkit {

// For each factor, a row for each level and a column for each of the data's.
using EffectTables = std::vector<Eigen::Map<Matrix>>;

struct AbsorbOptions {
  const double* weights;  // Positive; null for equal weights
  Stopping stopping;
};

struct Within {
  Vector shift;   // Taken from each column before its effects
  Vector errors;  // Estimated: the norm of what exact effects would still take from each column
  Index iterations = 0;
  // Of [E X y], where the one column E stands for all the dummies. Its row holds the norm of what
  // they explain of each column, so that the rank rule sees the columns at their own size. The
  // rest is the triangle of the transformed columns.
  Triangle triangle;
};

// `data` is [X y], without an intercept. Fills `effects`.
Within absorb(const Design& data, const Factors& factors, const AbsorbOptions& options,
              EffectTables& effects, Runtime& runtime);

}  // namespace lmkit

// Least absolute deviations, and other quantiles, at an exact vertex.
#pragma once

#include "linalg/coefficients.h"
#include "linalg/rank.h"

namespace lmkit {

struct LadData {
  const Columns& x;  // The basis's kept columns, at least one
  VectorView y;
  const double* weights;     // Null for equal weights
  const Triangle& triangle;  // Of [X y], with the squares of the weights
  const Basis& basis;
};

struct LadSolution {
  Coefficients coefficients;
  Indices rows;  // Those that the fit passes through
  bool unique;   // False if another fit may be as good
  double noise;  // The rounding error of a typical fitted value
};

// One solution for each quantile, each of which is between 0 and 1. None at all if the arithmetic
// breaks down.
std::vector<LadSolution> solve_lad(const LadData& data, const VectorView& quantiles,
                                   Runtime& runtime);

// How far `upper` lies above `lower` in each row: 0 where they cross, or meet but for rounding.
Vector fit_gaps(const LadData& data, const LadSolution& lower, const LadSolution& upper,
                Runtime& runtime);

}  // namespace lmkit

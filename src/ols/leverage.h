// The diagonal of the hat matrix.
#pragma once

#include "linalg/rank.h"

namespace lmkit {

// x holds the basis's kept columns. A row that the fit must pass through gets exactly 1.
void leverages(const Design& x, const double* weights, const Basis& basis, double* out,
               Runtime& runtime);

}  // namespace lmkit

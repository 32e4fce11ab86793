// What a solver returns for several values of mu, in the standard form of path/problem.h.
#pragma once

#include "base/types.h"

namespace lmkit {

// One column or entry for each mu.
struct Solutions {
  Matrix coefficients;
  Vector residual_squares;
  Vector df;  // The trace of the hat matrix. Only the direct solver of ridge gives it.
};

}  // namespace lmkit

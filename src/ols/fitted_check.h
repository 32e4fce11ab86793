// Whether columns still give the fitted values that were computed from them. The user's data can
// have changed in place since the fit.
#pragma once

#include "ols/coefficients.h"

namespace lmkit {

class FittedCheck {
 public:
  FittedCheck(const LinearPredictor& predictor, const double* fitted, const Chunks& chunks);

  // Compares one block of a chunk. Several chunks may be compared at once.
  void add(Index chunk, RowRange range);

  // Allows for rounding error, which grows with the condition of the columns and with `size`, that
  // of anything that was added to the fitted values and taken away.
  bool passes(double condition, double size) const;

 private:
  const LinearPredictor& predictor_;
  const double* fitted_;
  // For each chunk, the largest of its blocks' sums
  Vector gaps_;
  Vector spreads_;
};

}  // namespace lmkit

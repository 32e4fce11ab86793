// Predictions at every point of a path.
#pragma once

#include "path/path.h"

namespace lmkit {

class PathPredictor {
 public:
  PathPredictor(const Path& path, Index cols);

  // For some rows of x, in increasing order: one row of the result for each.
  Matrix predict(const Columns& x, const Indices& rows, Runtime& runtime) const;
  // The weighted sums of squared errors on the rows behind a triangle of [1 X y].
  Vector squared_errors(const Triangle& triangle) const;

 private:
  void add_sparse(const SparseColumns& x, const Indices& rows, Matrix& out) const;

  Indices used_;  // The columns that have a slope at some point
  Matrix slopes_;
  Vector intercepts_;
};

}  // namespace lmkit

// The errors of several models, summed over the rows that all of them predict.
#pragma once

#include "base/types.h"

namespace lmkit {

// Weighted sums, in a unit in which the squares are in range.
struct GroupErrors {
  Vector weights;       // For each group
  Matrix squares;       // A row for each group and a column for each model
  Vector absolute;      // For each model
  double total = 0;     // The squares of the response about its mean
  Indices unpredicted;  // The rows with weight that were left out
};

// `errors` has a column for each model, with NaN where it has no prediction.
GroupErrors sum_errors(const MatrixView& errors, const VectorView& response,
                       const VectorView& weights, double unit, const Indices& group_of);

}  // namespace lmkit

// The scores of a fit, and the meat that they give. A meat M has a column for each of the fit's,
// and makes the covariance (R'R)^-1 M'M (R'R)^-1: see Sandwich in linalg/covariance.h.
#pragma once

#include "base/columns.h"
#include "base/group_codes.h"

namespace lmkit {

// Row i has the score (x_i - shift) values_i / unit.
struct Scores {
  const Design& x;
  const double* values;   // The weights times the residuals
  const double* weights;  // Null if they are equal
  double unit;
  MatrixView r;  // The triangle of x - shift with these weights
  VectorView shift;
  double condition;
};

// The scores of each group added up, as the rows of `sums`.
void sum_scores(const Scores& scores, GroupCodes groups, Eigen::Ref<Matrix> sums, Runtime& runtime);

// Fills `out` with the rows of W^1/2 (x - shift) that start at `rows`, which must not decrease.
void read_weighted_rows(const Scores& scores, const Index* rows, Eigen::Ref<Matrix> out);

// A matrix M of few rows, with M'M = rows' rows.
Matrix meat_of(const MatrixView& rows, Runtime& runtime);

// The same for rows that have been multiplied by R^-1.
Matrix meat_of_orthonormal(const MatrixView& rows, const MatrixView& r, Runtime& runtime);

}  // namespace lmkit

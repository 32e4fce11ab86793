// The triangular factor: all that least squares needs to know about the rows.
#pragma once

#include <vector>

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

// R'R = Z'WZ, where Z is the data with `shift` taken from each column and W holds the weights.
//
// A shift needs an intercept as the first column, and changes only the first row of R. The other
// rows are then the triangle of the centred columns. Rows of R have either sign, and a dependent
// column may leave a zero on the diagonal above a row that is not zero: see rank.h.
struct Triangle {
  Matrix r;         // Upper triangular. Very wide data gets only as many rows as it has.
  Vector shift;     // All zero without an intercept
  double rows = 0;  // Those with positive weight

  Index cols() const { return r.cols(); }
  // R for the same data with another shift.
  Matrix shifted_by(const Vector& other_shift) const;
  Matrix unshifted() const { return shifted_by(Vector::Zero(cols())); }
};

struct FoldOptions {
  const double* weights = nullptr;  // Finite and not negative; null for equal weights
  bool intercept = false;           // Whether the first column is all ones
};

// One pass over the rows. A value that is not finite gives a triangle that is not.
Triangle fold(const Columns& data, const FoldOptions& options, Runtime& runtime);

// As fold() for [X Y], but where Y is wide its columns' products with each other are left out, so
// that the work grows only linearly with them. X and any one response still give their own
// triangle.
Triangle fold_responses(const Design& data, Index predictors, const FoldOptions& options,
                        Runtime& runtime);

// The triangle of the rows of all the parts, which have the same columns.
Triangle merge(const std::vector<Triangle>& parts, Runtime& runtime);

// The triangle of some of the columns, in the order given. An intercept must stay first.
Triangle select(const Triangle& triangle, const Indices& columns, Runtime& runtime);

}  // namespace lmkit

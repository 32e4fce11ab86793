// The triangular factor: all that least squares needs to know about the rows.
#pragma once

#include <vector>

#include "base/columns.h"
#include "base/runtime.h"
#include "linalg/profile.h"

namespace lmkit {

// R'R = Z'WZ, where Z is the data with `shift` taken from each column and W holds the weights.
//
// A shift needs an intercept as the first column, and changes only the first row of R. The other
// rows are then the triangle of the centred columns. Rows of R have either sign, and a dependent
// column may leave a zero on the diagonal above a row that is not zero: see rank.h.
struct Triangle {
  Matrix r;              // Upper triangular. Very wide data gets only as many rows as it has.
  Vector shift;          // All zero without an intercept
  double rows = 0;       // Those with positive weight
  Profile profile = {};  // Empty unless the rank rule may need it
  double error = 0;      // The share of each column that an iteration may have left in it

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

// The triangle of [X Y], with a profile if a column comes near to depending on others. Where Y is
// wide its columns' products with each other are left out, so that the work grows only linearly
// with them. X and any one response still give their own triangle.
Triangle fold_regression(const Design& x, const Design& y, const FoldOptions& options,
                         Runtime& runtime);

// Gives the triangle of `data` its profile, if the rank or an exact fit may turn on it.
void profile_if_needed(Triangle& triangle, const Columns& data, Index predictors,
                       const double* weights, Runtime& runtime);

// The triangle of the rows of all the parts, which have the same columns.
Triangle merge(const std::vector<Triangle>& parts, Runtime& runtime);

// The triangle of some of the columns, in the order given.
Triangle select(const Triangle& triangle, const Indices& columns, Runtime& runtime);

// The same rows in `cols` new columns. The result is not triangular until it has been through
// merge(). The old columns of a new one must not be nonzero in the same row, and an intercept must
// stay first.
Triangle recode(const Triangle& triangle, const std::vector<Coding>& codings, Index cols);

}  // namespace lmkit

// Covariances of the coefficients, but for the variance of the errors.
#pragma once

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

// Of the coefficients of the columns as they were given.
struct Covariance {
  Matrix matrix;
  Vector standard_errors;  // Right even where their squares would overflow
};

// (X'WX)^-1, from the triangle of X - shift.
Covariance unscaled_covariance(const MatrixView& r, const VectorView& shift, Runtime& runtime);

// scale^2 (B'B)^-1 M'M (B'B)^-1, for the triangles B and M of X - shift under two sets of weights.
struct Sandwich {
  MatrixView bread;
  MatrixView meat;
  VectorView shift;
  double scale;
};

Covariance sandwich_covariance(const Sandwich& sandwich, Runtime& runtime);

// The standard error of x'b for each row x.
void row_errors(const Columns& x, const Sandwich& sandwich, double* out, Runtime& runtime);

// The triangle of x - shift with other weights.
Matrix weighted_triangle(const Columns& x, const double* weights, bool intercept,
                         const VectorView& shift, Runtime& runtime);

// Whether each column has kept some of what was its own in `r`, so that `weighted` can be bread.
bool keeps_rank(const MatrixView& weighted, const MatrixView& r);

}  // namespace lmkit

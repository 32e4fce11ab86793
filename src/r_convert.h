// R's objects as the core's, and back. Views point into R's memory, which is never written to.
#pragma once

#include <Rcpp/Lightest>

#include "base/columns.h"
#include "base/memory.h"
#include "linalg/rank.h"

namespace lmkit {

// A double vector is a matrix with one column.
Eigen::Map<const Matrix> matrix_view(SEXP x);
Eigen::Map<const Vector> vector_view(SEXP x);
// Null for R's NULL.
const double* optional_reals(SEXP x);
// From R's positions, which start at 1.
Indices as_indices(const Rcpp::IntegerVector& positions);

// For a new vector that is about to be filled: see expect_writes().
Rcpp::NumericVector unset_reals(Index size);

Rcpp::NumericMatrix matrix_to_r(const MatrixView& x);
Rcpp::NumericVector vector_to_r(const VectorView& x);
Rcpp::IntegerVector indices_to_r(const Indices& indices);

// Reads the list that new_design() in R/design.R makes.
Design as_design(const Rcpp::List& design);
// Appends the columns of a double, integer or logical vector or matrix.
void add_columns(Design& design, SEXP values);

// A triangle in R is list(r, shift, rows, profile), where the profile may be NULL or absent.
Triangle as_triangle(const Rcpp::List& triangle);
Rcpp::List triangle_to_r(const Triangle& triangle);

// In R a basis describes X alone: it has no effects, residual norms or sizes.
Basis as_basis(const Rcpp::List& basis);
Rcpp::List basis_to_r(const Basis& basis);

}  // namespace lmkit

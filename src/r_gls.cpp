// Bindings for generalised least squares.
#include "gls/ar1.h"
#include "gls/cholesky.h"
#include "gls/known.h"
#include "gls/likelihood.h"
#include "gls/power.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// Reads the list that ar1_series() in R/gls-estimated.R makes.
Ar1Series as_series(const Rcpp::List& series) {
  Ar1Series result{
      vector_view(series["first"]), vector_view(series["gaps"]), as_indices(series["kept"]), {}};
  for (SEXP triangle : Rcpp::as<Rcpp::List>(series["pairs"])) {
    result.pairs.push_back(as_triangle(triangle));
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_gls_likelihood(SEXP r, double residual_norm, double rows, double log_det,
                          bool restricted) {
  return gls_likelihood({matrix_view(r), residual_norm, rows, log_det}, restricted);
}

// NULL if the estimate does not settle. The design's columns must be independent.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_estimate_power(const Rcpp::List& design, SEXP target, SEXP y, SEXP sizes,
                                 bool restricted) {
  const Design x = as_design(design);
  Design rows = x;
  add_columns(rows, target);
  const PowerData data{x, rows, vector_view(y), Rcpp::as<bool>(design["intercept"]), restricted};
  RRuntime runtime;
  const std::optional<PowerLaw> law = estimate_power(data, vector_view(sizes), runtime);
  if (!law) {
    return R_NilValue;
  }
  return Rcpp::List::create(Named("power") = law->power, Named("sizes") = vector_to_r(law->sizes));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_ar1_likelihoods(const Rcpp::List& series, const Rcpp::NumericVector& rho,
                                        bool restricted) {
  const Ar1Series source = as_series(series);
  RRuntime runtime;
  Rcpp::NumericVector likelihoods(rho.size());
  for (Index k = 0; k < rho.size(); ++k) {
    likelihoods[k] = ar1_likelihood(source, rho[k], restricted, runtime);
  }
  return likelihoods;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ar1_whiten(const Rcpp::List& series, double rho) {
  RRuntime runtime;
  const Ar1Rows rows = whiten(as_series(series), rho, runtime);
  return Rcpp::List::create(Named("triangle") = triangle_to_r(rows.triangle),
                            Named("log_det") = rows.log_det);
}

// The triangle of the rows of [X y] beside their predecessors, and the first row, which has none.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fold_lagged(const Rcpp::List& design, SEXP y, SEXP weights) {
  Design data = as_design(design);
  add_columns(data, y);
  Vector first(data.cols());
  for (Index j = 0; j < data.cols(); ++j) {
    first[j] = *data.read(j, {0, 1}, &first[j]);
  }
  RRuntime runtime;
  const FoldOptions options{optional_reals(weights), Rcpp::as<bool>(design["intercept"])};
  return Rcpp::List::create(
      Named("triangle") = triangle_to_r(fold(LaggedColumns(data), options, runtime)),
      Named("first") = vector_to_r(first));
}

// NULL if the covariance is not positive definite.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_covariance_root(const Rcpp::NumericMatrix& covariance) {
  const int order = covariance.ncol();
  Rcpp::NumericMatrix root = Rcpp::no_init(order, order);
  Eigen::Map<Matrix> view(root.begin(), order, order);
  RRuntime runtime;
  return covariance_root(matrix_view(covariance), view, runtime) ? SEXP(root) : R_NilValue;
}

// The triangle of [X y] for errors with the covariance root'root. `ordinary` is that of [X y].
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fold_whitened(const Rcpp::List& design, SEXP y, SEXP root,
                             const Rcpp::List& ordinary) {
  Design data = as_design(design);
  add_columns(data, y);
  RRuntime runtime;
  return triangle_to_r(
      fold_whitened(data, matrix_view(root), vector_view(ordinary["shift"]), runtime));
}

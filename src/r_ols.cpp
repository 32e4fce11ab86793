// Bindings for least squares.
#include "ols/least_squares.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

Rcpp::List basis_to_r(const Basis& basis) {
  return Rcpp::List::create(
      Named("kept") = indices_to_r(basis.kept), Named("aliased") = indices_to_r(basis.aliased),
      Named("r") = matrix_to_r(basis.r), Named("shift") = vector_to_r(basis.shift),
      Named("dependencies") = matrix_to_r(basis.dependencies),
      Named("condition") = basis.condition);
}

Rcpp::List solution_to_r(const Solution& solution) {
  Rcpp::NumericVector high(solution.coefficients.size());
  Rcpp::NumericVector low(high.size());
  for (Index j = 0; j < high.size(); ++j) {
    high[j] = solution.coefficients[j].high;
    low[j] = solution.coefficients[j].low;
  }
  return Rcpp::List::create(Named("coefficients") = high, Named("remainders") = low,
                            Named("effects") = vector_to_r(solution.effects),
                            Named("residual_norm") = solution.residual_norm,
                            Named("exact") = solution.exact);
}

Rcpp::List solutions_to_r(const LeastSquares& fit) {
  Rcpp::List solutions(fit.solutions.size());
  for (Index k = 0; k < solutions.size(); ++k) {
    solutions[k] = solution_to_r(fit.solutions[k]);
  }
  return solutions;
}

Coefficients as_coefficients(const Rcpp::NumericVector& high, const Rcpp::NumericVector& low) {
  Coefficients b;
  for (Index j = 0; j < high.size(); ++j) {
    b.push_back({high[j], low.at(j)});
  }
  return b;
}

}  // namespace

// Least squares from the rows. NULL if a value is not finite. `shape` lists the attributes of the
// residuals and the fitted values, which R could not set without copying them.
// [[Rcpp::export(rng = false)]]
SEXP cpp_least_squares(const Rcpp::List& design, SEXP y, SEXP weights, const Rcpp::List& shape) {
  Design data = as_design(design);
  const Index predictors = data.cols();
  add_columns(data, y);
  const auto intercept = Rcpp::as<bool>(design["intercept"]);
  RRuntime runtime;
  const Factor factor = fold(data, {optional_reals(weights), intercept}, runtime);
  if (!factor.r.allFinite()) {
    return R_NilValue;
  }
  Rcpp::NumericVector residuals = Rcpp::no_init(Rf_xlength(y));
  Rcpp::NumericVector fitted = Rcpp::no_init(Rf_xlength(y));
  const Rows rows{data, optional_reals(weights), residuals.begin(), fitted.begin()};
  const LeastSquares fit = solve_least_squares(factor, {predictors, intercept, &rows}, runtime);
  for (Index k = 0; k < shape.size(); ++k) {
    SEXP attribute = Rf_installChar(STRING_ELT(shape.names(), k));
    Rf_setAttrib(residuals, attribute, shape[k]);
    Rf_setAttrib(fitted, attribute, shape[k]);
  }
  return Rcpp::List::create(Named("factor") = factor_to_r(factor),
                            Named("basis") = basis_to_r(fit.basis),
                            Named("solutions") = solutions_to_r(fit),
                            Named("residuals") = residuals, Named("fitted") = fitted);
}

// Least squares from a factor alone, whose last column is the response.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_factor(const Rcpp::List& factor, bool intercept) {
  const Factor source = as_factor(factor);
  RRuntime runtime;
  const LeastSquares fit = solve_least_squares(source, {source.cols() - 1, intercept}, runtime);
  return Rcpp::List::create(Named("factor") = factor, Named("basis") = basis_to_r(fit.basis),
                            Named("solutions") = solutions_to_r(fit));
}

// X (coefficients + remainders)
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_predict(const Rcpp::List& design, const Rcpp::NumericVector& coefficients,
                                const Rcpp::NumericVector& remainders, SEXP shift) {
  const Design x = as_design(design);
  const Coefficients b = as_coefficients(coefficients, remainders);
  Rcpp::NumericVector predictions = Rcpp::no_init(x.rows());
  RRuntime runtime;
  LinearPredictor(x, b, vector_view(shift)).predict(predictions.begin(), runtime);
  return predictions;
}

// Whether the design, of the kept columns, gives the fitted values of the state's response. The
// offset, which has been taken from them, adds to their rounding error.
// [[Rcpp::export(rng = false)]]
bool cpp_gives_fitted(const Rcpp::List& design, const Rcpp::List& state, SEXP fitted,
                      const Rcpp::Nullable<Rcpp::NumericVector>& offset) {
  const Design x = as_design(design);
  const Rcpp::List basis = state["basis"];
  const Rcpp::List solution = Rcpp::as<Rcpp::List>(state["solutions"])[0];
  const LinearPredictor predictor(x,
                                  as_coefficients(solution["coefficients"], solution["remainders"]),
                                  vector_view(basis["shift"]));
  const double offset_size =
      offset.isNull() ? 0
                      : vector_view(Rcpp::NumericVector(offset.get())).lpNorm<Eigen::Infinity>();
  RRuntime runtime;
  return predictor.gives(REAL_RO(fitted), Rcpp::as<double>(basis["condition"]), offset_size,
                         runtime);
}

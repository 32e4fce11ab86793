// Bindings for least squares.
#include "ols/least_squares.h"
#include "ols/leverage.h"
#include "ols/residuals.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// With R's own allocation: for many responses, Rcpp's protection of each vector outweighs the fit.
Rcpp::List solutions_to_r(const LeastSquares& fit) {
  const Rcpp::CharacterVector names{"coefficients", "low_order", "effects", "residual_norm",
                                    "exact"};
  Rcpp::List solutions(fit.solutions.size());
  for (Index k = 0; k < solutions.size(); ++k) {
    const Solution& solution = fit.solutions[k];
    const Coefficients& b = solution.coefficients;
    SEXP fields = SET_VECTOR_ELT(solutions, k, Rf_allocVector(VECSXP, names.size()));
    const auto reals = [&](int field) {
      return REAL(SET_VECTOR_ELT(fields, field, Rf_allocVector(REALSXP, count(b))));
    };
    std::transform(b.begin(), b.end(), reals(0), std::mem_fn(&DoubleDouble::high));
    std::transform(b.begin(), b.end(), reals(1), std::mem_fn(&DoubleDouble::low));
    std::copy_n(solution.effects.data(), count(b), reals(2));
    SET_VECTOR_ELT(fields, 3, Rf_ScalarReal(solution.residual_norm));
    SET_VECTOR_ELT(fields, 4, Rf_ScalarLogical(solution.exact ? TRUE : FALSE));
    Rf_setAttrib(fields, R_NamesSymbol, names);
  }
  return solutions;
}

// Those of one response, from vectors that hold the responses' coefficients one after another.
Coefficients as_coefficients(const Rcpp::NumericVector& high, const Rcpp::NumericVector& low,
                             Index size, Index response = 0) {
  Coefficients b;
  b.reserve(size);
  for (Index j = response * size; j < (response + 1) * size; ++j) {
    b.push_back({high.at(j), low.at(j)});
  }
  return b;
}

}  // namespace

// Least squares from the rows. NULL if a value is not finite. `shape` lists the attributes of the
// residuals and the fitted values, which R could not set without copying them.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_least_squares(const Rcpp::List& design, SEXP y, SEXP weights,
                                const Rcpp::List& shape) {
  const Design x = as_design(design);
  Design responses(x.rows());
  add_columns(responses, y);
  Rcpp::NumericVector residuals = unset_reals(Rf_xlength(y));
  Rcpp::NumericVector fitted = unset_reals(Rf_xlength(y));
  RRuntime runtime;
  const std::optional<LeastSquares> fit =
      least_squares(x, responses, {optional_reals(weights), Rcpp::as<bool>(design["intercept"])},
                    {residuals.begin(), fitted.begin()}, runtime);
  if (!fit) {
    return R_NilValue;
  }
  for (Index k = 0; k < shape.size(); ++k) {
    SEXP attribute = Rf_installChar(STRING_ELT(shape.names(), k));
    Rf_setAttrib(residuals, attribute, shape[k]);
    Rf_setAttrib(fitted, attribute, shape[k]);
  }
  return Rcpp::List::create(Named("triangle") = triangle_to_r(fit->triangle),
                            Named("basis") = basis_to_r(fit->basis),
                            Named("solutions") = solutions_to_r(*fit),
                            Named("residuals") = residuals, Named("fitted") = fitted);
}

// Least squares from a triangle alone, whose last column is the response. If its rows were
// transformed, `original` is the triangle from before.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_triangle(const Rcpp::List& triangle, bool intercept,
                              SEXP original = R_NilValue) {
  RRuntime runtime;
  const LeastSquares fit =
      Rf_isNull(original) ? least_squares(as_triangle(triangle), intercept, runtime)
                          : transformed_least_squares(as_triangle(triangle), as_triangle(original),
                                                      intercept, runtime);
  return Rcpp::List::create(Named("triangle") = triangle_to_r(fit.triangle),
                            Named("basis") = basis_to_r(fit.basis),
                            Named("solutions") = solutions_to_r(fit));
}

// A numeric field of the solutions, one response after another.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_solution_values(const Rcpp::List& solutions, const std::string& field) {
  const Index position = Rcpp::List(solutions.at(0)).findName(field);
  std::vector<double> values;
  for (SEXP solution : solutions) {
    const Eigen::Map<const Vector> own = vector_view(VECTOR_ELT(solution, position));
    values.insert(values.end(), own.data(), own.data() + own.size());
  }
  return values;
}

// X (coefficients + low_order), which is a matrix if the coefficients are one.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_predict(const Rcpp::List& design, const Rcpp::NumericVector& coefficients,
                                const Rcpp::NumericVector& low_order, SEXP shift) {
  const Design x = as_design(design);
  const bool is_matrix = Rf_isMatrix(coefficients) != 0;
  const Index responses = is_matrix ? Rf_ncols(coefficients) : 1;
  Rcpp::NumericVector predictions = unset_reals(x.rows() * responses);
  RRuntime runtime;
  for (Index k = 0; k < responses; ++k) {
    LinearPredictor(x, as_coefficients(coefficients, low_order, x.cols(), k), vector_view(shift))
        .predict(predictions.begin() + k * x.rows(), runtime);
  }
  if (is_matrix) {
    predictions.attr("dim") = Rcpp::Dimension(x.rows(), responses);
  }
  return predictions;
}

// The residuals and fitted values of any one solution. The design holds the kept columns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_residuals(const Rcpp::List& design, SEXP y, const Rcpp::List& solution, SEXP shift) {
  const Design x = as_design(design);
  Design response(x.rows());
  add_columns(response, y);
  Rcpp::NumericVector residuals = unset_reals(x.rows());
  Rcpp::NumericVector fitted = unset_reals(x.rows());
  RRuntime runtime;
  write_residuals({x, response, nullptr, residuals.begin(), fitted.begin()},
                  as_coefficients(solution["coefficients"], solution["low_order"], x.cols()),
                  vector_view(shift), runtime);
  return Rcpp::List::create(Named("residuals") = residuals, Named("fitted") = fitted);
}

// The design holds the kept columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_leverages(const Rcpp::List& design, SEXP weights, const Rcpp::List& basis) {
  const Design x = as_design(design);
  Rcpp::NumericVector values = unset_reals(x.rows());
  RRuntime runtime;
  leverages(x, optional_reals(weights), as_basis(basis), values.begin(), runtime);
  return values;
}

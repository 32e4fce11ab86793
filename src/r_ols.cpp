// Bindings for least squares.
#include "linalg/solve.h"
#include "ols/fitted_check.h"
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
      Named("slack") = vector_to_r(basis.slack), Named("rescued") = indices_to_r(basis.rescued),
      Named("condition") = basis.condition);
}

// With R's own allocation: for many responses, Rcpp's protection of each vector outweighs the fit.
Rcpp::List solutions_to_r(const LeastSquares& fit) {
  const Rcpp::CharacterVector names{"coefficients", "remainders", "effects", "residual_norm",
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
  return Rcpp::List::create(Named("factor") = triangle_to_r(fit->triangle),
                            Named("basis") = basis_to_r(fit->basis),
                            Named("solutions") = solutions_to_r(*fit),
                            Named("residuals") = residuals, Named("fitted") = fitted);
}

// Least squares from a triangle alone, whose last column is the response.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_factor(const Rcpp::List& triangle, bool intercept) {
  RRuntime runtime;
  const LeastSquares fit = least_squares(as_triangle(triangle), intercept, runtime);
  return Rcpp::List::create(Named("factor") = triangle, Named("basis") = basis_to_r(fit.basis),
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

// X (coefficients + remainders), which is a matrix if the coefficients are one.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_predict(const Rcpp::List& design, const Rcpp::NumericVector& coefficients,
                                const Rcpp::NumericVector& remainders, SEXP shift) {
  const Design x = as_design(design);
  const bool is_matrix = Rf_isMatrix(coefficients) != 0;
  const Index responses = is_matrix ? Rf_ncols(coefficients) : 1;
  Rcpp::NumericVector predictions = unset_reals(x.rows() * responses);
  RRuntime runtime;
  for (Index k = 0; k < responses; ++k) {
    LinearPredictor(x, as_coefficients(coefficients, remainders, x.cols(), k), vector_view(shift))
        .predict(predictions.begin() + k * x.rows(), runtime);
  }
  if (is_matrix) {
    predictions.attr("dim") = Rcpp::Dimension(x.rows(), responses);
  }
  return predictions;
}

// Checks that the design, of the kept columns, gives the fitted values of the state's response. The
// offset, which has been taken from them, adds to their rounding error. Returns NULL if it does
// not, and otherwise the result of cpp_row_variances(), which is empty unless `with_variances`.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_check_fitted(const Rcpp::List& design, const Rcpp::List& state, SEXP fitted,
                               const Rcpp::Nullable<Rcpp::NumericVector>& offset,
                               bool with_variances) {
  const Design x = as_design(design);
  const Rcpp::List basis = state["basis"];
  const Rcpp::List solution = Rcpp::as<Rcpp::List>(state["solutions"])[0];
  const Eigen::Map<const Vector> shift = vector_view(basis["shift"]);
  const LinearPredictor predictor(
      x, as_coefficients(solution["coefficients"], solution["remainders"], x.cols()), shift);
  const Chunks chunks = with_variances ? orthonormal_chunks(x) : stream_chunks(x.rows());
  FittedCheck check(predictor, REAL_RO(fitted), chunks);
  Rcpp::NumericVector variances = unset_reals(with_variances ? x.rows() : 0);
  RRuntime runtime;
  if (with_variances) {
    row_variances(x, matrix_view(basis["r"]), shift, variances.begin(), runtime,
                  [&](Index chunk, RowRange range) { check.add(chunk, range); });
  } else {
    chunks.run(runtime, x.cols() + 4, [&](Index chunk) {
      chunks.for_each_block(chunk, runtime, [&](RowRange range) { check.add(chunk, range); });
    });
  }
  const double offset_size =
      offset.isNull() ? 0
                      : vector_view(Rcpp::NumericVector(offset.get())).lpNorm<Eigen::Infinity>();
  if (!check.passes(Rcpp::as<double>(basis["condition"]), offset_size)) {
    return R_NilValue;
  }
  return Rcpp::RObject(variances);
}

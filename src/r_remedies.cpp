// Bindings for least absolute deviations and Box-Cox transforms.
#include "boxcox/search.h"
#include "lad/lad.h"
#include "ols/coefficients.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// `level` has been taken from the response.
Rcpp::List lad_solution_to_r(const LadSolution& solution, const VectorView& shift, double level) {
  const Coefficients b = unshifted(solution.coefficients, shift, level);
  Rcpp::NumericVector high(b.size());
  Rcpp::NumericVector low(b.size());
  for (Index j = 0; j < count(b); ++j) {
    high[j] = b[j].high;
    low[j] = b[j].low;
  }
  return Rcpp::List::create(Named("coefficients") = high, Named("remainders") = low,
                            Named("rows") = indices_to_r(solution.rows),
                            Named("unique") = solution.unique);
}

}  // namespace

// A solution, or NULL, for each quantile. The design holds the kept columns of the basis, at least
// one. `level` is a typical response if the first column is an intercept, and otherwise 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lad(const Rcpp::List& design, SEXP y, double level, SEXP weights,
                   const Rcpp::List& basis, SEXP quantiles) {
  const Design x = as_design(design);
  const Vector response = vector_view(y).array() - level;
  const LadData data{x, response, optional_reals(weights), matrix_view(basis["r"]),
                     vector_view(basis["shift"])};
  RRuntime runtime;
  const std::vector<LadSolution> solutions = solve_lad(data, vector_view(quantiles), runtime);
  Rcpp::List result(solutions.size());
  for (Index k = 0; k < result.size(); ++k) {
    if (solutions[k].found) {
      result[k] = lad_solution_to_r(solutions[k], data.shift, level);
    }
  }
  return result;
}

// See src/boxcox/search.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_boxcox(const Rcpp::List& design, SEXP log_y, SEXP weights, SEXP grid, double ratio) {
  const Design x = as_design(design);
  const BoxCoxData data{
      x, vector_view(log_y), {optional_reals(weights), Rcpp::as<bool>(design["intercept"])}};
  RRuntime runtime;
  const Vector norms = boxcox_norms(data, vector_view(grid), runtime);
  const BestPower best = best_power(data, vector_view(grid), norms, ratio, runtime);
  return Rcpp::List::create(Named("norms") = vector_to_r(norms), Named("lambda") = best.lambda,
                            Named("least") = best.norm,
                            Named("interval") = Rcpp::NumericVector{best.lower, best.upper});
}

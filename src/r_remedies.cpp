// Bindings for least absolute deviations and Box-Cox transforms.
#include "boxcox/search.h"
#include "lad/lad.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// The design holds the kept columns of the state's basis.
struct LadFromR {
  LadFromR(const Rcpp::List& design, SEXP y, SEXP weights, const Rcpp::List& state)
      : x(as_design(design)),
        triangle(as_triangle(state["triangle"])),
        basis(as_basis(state["basis"])),
        data{x, vector_view(y), optional_reals(weights), triangle, basis} {}

  Design x;
  Triangle triangle;
  Basis basis;
  LadData data;
};

}  // namespace

// The median's solution, or NULL if the arithmetic breaks down.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_lad(const Rcpp::List& design, SEXP y, SEXP weights, const Rcpp::List& state) {
  const LadFromR problem(design, y, weights, state);
  RRuntime runtime;
  const std::vector<LadSolution> fits = solve_lad(problem.data, Vector::Constant(1, 0.5), runtime);
  if (fits.empty()) {
    return R_NilValue;
  }
  const Coefficients& b = fits[0].coefficients;
  Rcpp::NumericVector high(b.size());
  Rcpp::NumericVector low(b.size());
  for (Index j = 0; j < count(b); ++j) {
    high[j] = b[j].high;
    low[j] = b[j].low;
  }
  return Rcpp::List::create(Named("coefficients") = high, Named("low_order") = low,
                            Named("rows") = indices_to_r(fits[0].rows),
                            Named("unique") = fits[0].unique);
}

// The gaps between the fits of two quantiles, or NULL as above.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_lad_gaps(const Rcpp::List& design, SEXP y, SEXP weights, const Rcpp::List& state,
                           SEXP quantiles) {
  const LadFromR problem(design, y, weights, state);
  RRuntime runtime;
  const std::vector<LadSolution> fits = solve_lad(problem.data, vector_view(quantiles), runtime);
  if (fits.empty()) {
    return R_NilValue;
  }
  return Rcpp::RObject(vector_to_r(fit_gaps(problem.data, fits.at(0), fits.at(1), runtime)));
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

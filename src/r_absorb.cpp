// Bindings for absorbed effects. A factor is a result of group_codes() in R/groups.R.
#include "absorb/projection.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

Factor as_factor(const Rcpp::List& groups) {
  SEXP codes = groups["codes"];
  SEXP first = groups["first"];
  return {INTEGER_RO(codes), INTEGER_RO(first), Rf_xlength(codes), Rf_xlength(first)};
}

Factors as_factors(const Rcpp::List& groups) {
  Factors factors;
  for (SEXP factor : groups) {
    factors.push_back(as_factor(factor));
  }
  return factors;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_idle_rows(const Rcpp::List& factors, SEXP weights) {
  RRuntime runtime;
  return indices_to_r(idle_rows(as_factors(factors), optional_reals(weights), runtime));
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_connected_parts(const Rcpp::List& factor, const Rcpp::List& through) {
  RRuntime runtime;
  return indices_to_r(connected_parts(as_factor(factor), as_factor(through), runtime));
}

// The design is [X y], without an intercept. See Within in absorb/projection.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_absorb(const Rcpp::List& design, const Rcpp::List& groups, SEXP weights,
                      int max_iterations, double tolerance) {
  const Design data = as_design(design);
  const Factors factors = as_factors(groups);
  Rcpp::List effects(groups.size());
  EffectTables tables;
  for (Index k = 0; k < count(factors); ++k) {
    Rcpp::NumericVector table = unset_reals(factors[k].levels * data.cols());
    table.attr("dim") = Rcpp::Dimension(factors[k].levels, data.cols());
    effects[k] = table;
    tables.emplace_back(table.begin(), factors[k].levels, data.cols());
  }
  RRuntime runtime;
  const Within within = absorb(
      data, factors, {optional_reals(weights), {tolerance, max_iterations}}, tables, runtime);
  Rcpp::List triangle = triangle_to_r(within.triangle);
  triangle["error"] = within.triangle.error;
  return Rcpp::List::create(Named("shift") = vector_to_r(within.shift), Named("effects") = effects,
                            Named("errors") = vector_to_r(within.errors),
                            Named("iterations") = static_cast<int>(within.iterations),
                            Named("triangle") = triangle);
}

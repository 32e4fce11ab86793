// Bindings for least trimmed squares.
#include "lts/lts.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;

// See src/lts/lts.h. The design holds the kept columns.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_lts_rows(const Rcpp::List& design, SEXP y, SEXP weights, int kept,
                                 int starts, bool thorough) {
  Design xy = as_design(design);
  add_columns(xy, y);
  const LtsData data{xy, optional_reals(weights), Rcpp::as<bool>(design["intercept"])};
  RRuntime runtime;
  return indices_to_r(least_trimmed_rows(data, {kept, starts, thorough}, runtime));
}

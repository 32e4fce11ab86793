// Bindings for the adjusted p-values of Tukey, Games and Howell, and Dunnett.
#include "means/largest.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;

namespace {

// `df` has one value for each t.
Rcpp::NumericVector tails(StudentisedLaw law, const Rcpp::NumericVector& t,
                          const Rcpp::NumericVector& df, Runtime& runtime) {
  Rcpp::NumericVector p(t.size());
  runtime.begin_stage(static_cast<double>(t.size()));
  for (Index i = 0; i < t.size(); ++i) {
    p[i] = law.tail(t[i], df.at(i));
    runtime.advance(1);
  }
  return p;
}

}  // namespace

// The studentised range is sqrt(2) t.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_tukey_tails(const Rcpp::NumericVector& t, const Rcpp::NumericVector& df,
                                    int groups) {
  RRuntime runtime;
  return tails(StudentisedLaw(all_pairs_law(groups)), t, df, runtime);
}

// [[Rcpp::export(rng = false)]]
double cpp_tukey_critical_value(double alpha, double df, int groups, double lower, double upper) {
  return StudentisedLaw(all_pairs_law(groups)).critical_value(alpha, df, lower, upper);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_dunnett_tails(const Rcpp::NumericVector& t, const Rcpp::NumericVector& df,
                                      const std::vector<double>& ratios, bool two_sided) {
  RRuntime runtime;
  return tails(StudentisedLaw(against_control_law(ratios, two_sided, runtime)), t, df, runtime);
}

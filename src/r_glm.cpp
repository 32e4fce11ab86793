// Bindings for generalised linear models.
#include "r_glm.h"

#include <algorithm>
#include <cmath>

#include "family/likelihood.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

RGlm::RGlm(const Rcpp::List& glm)
    : family(as_family(Rcpp::as<Rcpp::List>(glm["family"]))),
      rows{Rf_xlength(glm["y"]), optional_reals(glm["y"]), optional_reals(glm["weights"])},
      offset(optional_reals(glm["offset"])),
      start_eta(optional_reals(glm["start_eta"])),
      control{Rcpp::as<double>(glm["epsilon"]), Rcpp::as<int>(glm["maxit"])},
      limits{Rcpp::as<bool>(glm["reaches_zero"]), Rcpp::as<bool>(glm["reaches_one"])} {}

GlmProblem RGlm::on(const Rcpp::List& design) const {
  return {as_design(design), Rcpp::as<bool>(design["intercept"]), rows, offset, *family};
}

namespace {

Rcpp::List rounds_to_r(const std::vector<Round>& rounds) {
  Rcpp::NumericVector full(rounds.size()), deviance(rounds.size());
  Rcpp::LogicalVector is_halved(rounds.size());
  for (Index k = 0; k < count(rounds); ++k) {
    full[k] = rounds[k].full_deviance;
    deviance[k] = rounds[k].deviance;
    is_halved[k] = rounds[k].is_halved ? TRUE : FALSE;
  }
  return Rcpp::List::create(Named("full_deviance") = full, Named("deviance") = deviance,
                            Named("is_halved") = is_halved);
}

Rcpp::List solution_to_r(const Coefficients& b) {
  Rcpp::NumericVector high(b.size()), low(b.size());
  std::transform(b.begin(), b.end(), high.begin(), std::mem_fn(&DoubleDouble::high));
  std::transform(b.begin(), b.end(), low.begin(), std::mem_fn(&DoubleDouble::low));
  return Rcpp::List::create(Named("coefficients") = high, Named("low_order") = low);
}

// The values for each row. The weights and the working response are those of the last round.
Rcpp::List rows_to_r(const GlmProblem& problem, const GlmFit& fit, SEXP names, Runtime& runtime) {
  const auto named = [&] {
    Rcpp::NumericVector values = unset_reals(problem.rows.size);
    Rf_setAttrib(values, R_NamesSymbol, names);
    return values;
  };
  Rcpp::NumericVector eta = named(), mu = named(), residuals = named(), weights = named();
  Rcpp::NumericVector previous_eta = unset_reals(problem.rows.size);
  std::copy_n(fit.eta.data(), eta.size(), eta.begin());
  std::copy_n(fit.previous_eta.data(), eta.size(), previous_eta.begin());
  // A row without weight has a residual too.
  evaluate(problem.family, {problem.rows.size, problem.rows.y, nullptr}, eta.begin(),
           {mu.begin(), nullptr, residuals.begin()}, runtime);
  evaluate(problem.family, problem.rows, previous_eta.begin(), {nullptr, weights.begin(), nullptr},
           runtime);
  return Rcpp::List::create(Named("eta") = eta, Named("mu") = mu, Named("residuals") = residuals,
                            Named("weights") = weights, Named("previous_eta") = previous_eta);
}

}  // namespace

// `start` has coefficients, or is NULL. Only with `is_whole` does the result have the separation,
// the deviance of the mean, and the values of the rows, which get the `names`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm(const Rcpp::List& design, const Rcpp::List& glm, SEXP start, bool is_whole,
                   SEXP names) {
  const RGlm source(glm);
  const GlmProblem problem = source.on(design);
  RRuntime runtime;
  IrlsStart from{source.start_eta};
  if (Rf_isNull(start) == 0) {
    from.coefficients = vector_view(start);
  }
  const GlmFit fit = fit_glm(problem, from, source.control, runtime);
  Rcpp::List result = Rcpp::List::create(
      Named("outcome") = static_cast<int>(fit.outcome) + 1, Named("deviance") = fit.deviance,
      Named("basis") = basis_to_r(fit.basis), Named("solution") = solution_to_r(fit.coefficients),
      Named("boundary") = fit.is_on_boundary, Named("rounds") = rounds_to_r(fit.rounds),
      Named("rows") = R_NilValue, Named("separation") = R_NilValue,
      Named("mean_deviance") = R_NilValue);
  if (fit.exists() && is_whole) {
    const Separation separation = find_separation(problem, fit, source.limits, true, runtime);
    result["separation"] = Rcpp::List::create(Named("rows") = indices_to_r(separation.rows),
                                              Named("infinite") = vector_to_r(separation.infinite));
    result["rows"] = rows_to_r(problem, fit, names, runtime);
    result["mean_deviance"] = deviance_of_mean(problem, runtime);
  }
  return result;
}

// Each row's part of the deviance. With `as_residuals`, its root with the sign of y - mu.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_deviances(const Rcpp::List& family, const Rcpp::NumericVector& y,
                                  SEXP weights, const Rcpp::NumericVector& mu, bool as_residuals) {
  Rcpp::NumericVector values = unset_reals(y.size());
  const Observations rows{y.size(), y.begin(), optional_reals(weights)};
  double* const out = values.begin();
  const double* const means = mu.begin();
  as_family(family)->deviances(rows, means, out);
  for (Index i = 0; as_residuals && i < rows.size; ++i) {
    out[i] = std::copysign(std::sqrt(std::max(out[i], 0.0)), rows.y[i] - means[i]);
  }
  return values;
}

// Minus twice the log-likelihood, for a native family.
// [[Rcpp::export(rng = false)]]
double cpp_glm_misfit(const Rcpp::List& glm, SEXP trials, double deviance) {
  const RGlm source(glm);
  const Distribution distribution = dynamic_cast<NativeFamily&>(*source.family).distribution();
  return misfit_of_deviance(distribution, source.rows, deviance) +
         misfit_of_response(distribution, source.rows, optional_reals(trials));
}

// The first row in which y times the weight is further than `tolerance` from a whole number, or 0.
// [[Rcpp::export(rng = false)]]
double cpp_first_fraction(const Rcpp::NumericVector& y, SEXP weights, double tolerance) {
  const Observations rows{y.size(), y.begin(), optional_reals(weights)};
  // Adding this rounds a count, and a number that is larger is whole already.
  constexpr double kRounder = 0x1p52;
  for (Index i = 0; i < rows.size; ++i) {
    const double count = rows.y[i] * rows.weight(i);
    if (std::abs(count + kRounder - kRounder - count) > tolerance && count < kRounder) {
      return static_cast<double>(i + 1);
    }
  }
  return 0;
}

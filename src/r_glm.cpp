// Bindings for generalised linear models.
#include "r_glm.h"

#include <algorithm>
#include <cmath>

#include "family/auc.h"
#include "family/likelihood.h"
#include "glm/submodels.h"
#include "r_convert.h"
#include "r_runtime.h"
#include "r_search.h"

using namespace lmkit;
using Rcpp::Named;

RGlm::RGlm(const Rcpp::List& glm)
    : family_(as_family(Rcpp::as<Rcpp::List>(glm["family"]))),
      source_{*family_,
              {Rf_xlength(glm["y"]), optional_reals(glm["y"]), optional_reals(glm["weights"])},
              optional_reals(glm["offset"]),
              optional_reals(glm["start_eta"]),
              {Rcpp::as<double>(glm["epsilon"]), Rcpp::as<int>(glm["maxit"])},
              {Rcpp::as<bool>(glm["reaches_zero"]), Rcpp::as<bool>(glm["reaches_one"])}} {}

GlmProblem RGlm::on(const Rcpp::List& design) const {
  return source_.on(as_design(design), Rcpp::as<bool>(design["intercept"]));
}

GlmScoring lmkit::as_glm_scoring(const Rcpp::List& scoring) {
  GlmScoring read{
      {}, Rcpp::as<double>(scoring["dispersion"]), Rcpp::as<bool>(scoring["is_gaussian"])};
  if (SEXP misfit = scoring["own_misfit"]; Rf_isNull(misfit) == 0) {
    read.own_misfit = [misfit](const Indices& rows, const Vector& mu, double deviance) {
      const Rcpp::Function function(misfit);
      return Rcpp::as<double>(function(indices_to_r(rows), vector_to_r(mu), deviance));
    };
  }
  return read;
}

Procedure lmkit::as_glm_procedure(const Rcpp::List& procedure) {
  const auto glm = std::make_shared<RGlm>(Rcpp::as<Rcpp::List>(procedure["core"]));
  Procedure read = Rcpp::as<std::string>(procedure["kind"]) == "glm"
                       ? glm_procedure(glm->source())
                       : glm_stepwise_procedure(glm->source(), as_glm_scoring(procedure["scoring"]),
                                                as_space(procedure["space"]),
                                                as_stepwise_options(procedure["settings"]),
                                                Rcpp::as<bool>(procedure["is_bic"]));
  // The procedure owns its family.
  read.run = [glm, run = std::move(read.run)](const Sample& sample, Runtime& runtime) {
    return run(sample, runtime);
  };
  return read;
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

// `start` has coefficients, or is NULL: see IrlsStart. Only with `is_whole` does the result have
// the separation, the deviance of the mean, and the values of the rows, which get the `names`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm(const Rcpp::List& design, const Rcpp::List& glm, SEXP start, bool is_whole,
                   SEXP names) {
  const RGlm read(glm);
  const GlmSource& source = read.source();
  const GlmProblem problem = read.on(design);
  RRuntime runtime;
  IrlsStart from{source.start_eta};
  if (Rf_isNull(start) == 0) {
    from.coefficients = unshifted(vector_view(start), Vector::Zero(problem.x.cols()), 0);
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

// The rank and the deviance of the model of the columns `current`, and then of each of `others`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm_submodels(const Rcpp::List& design, const Rcpp::List& glm,
                             const Rcpp::IntegerVector& current, const Rcpp::List& others) {
  const RGlm read(glm);
  RRuntime runtime;
  Submodels submodels(read.on(design), read.source().start_eta, read.source().control, runtime);
  const GlmFit& fit = submodels.move_to(as_indices(current));
  std::vector<double> ranks{static_cast<double>(fit.basis.rank())};
  std::vector<double> deviances{fit.exists() ? fit.deviance : std::nan("")};
  std::vector<Indices> models;
  for (SEXP columns : others) {
    models.push_back(as_indices(columns));
  }
  for (const Submodel& model : submodels.fit_near(models)) {
    ranks.push_back(static_cast<double>(model.rank));
    deviances.push_back(model.deviance);
  }
  return Rcpp::List::create(Named("rank") = ranks, Named("deviance") = deviances,
                            Named("unfinished") = static_cast<double>(submodels.unfinished()));
}

// As cpp_stepwise(), with the number of `unfinished` fits.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_glm_stepwise(const Rcpp::List& design, const Rcpp::List& glm,
                            const Rcpp::List& scoring, const Rcpp::List& space,
                            const Rcpp::List& settings) {
  const RGlm read(glm);
  RRuntime runtime;
  const GlmSearch search =
      search_glm(read.source(), as_design(design), as_space(space), as_stepwise_options(settings),
                 as_glm_scoring(scoring), runtime);
  Rcpp::List result = stepwise_to_r(search.path);
  result["unfinished"] = static_cast<double>(search.unfinished);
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
  const RGlm read(glm);
  const GlmSource& source = read.source();
  const Distribution distribution = dynamic_cast<const NativeFamily&>(source.family).distribution();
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

// [[Rcpp::export(rng = false)]]
double cpp_area_under_curve(const Rcpp::NumericVector& y, SEXP weights,
                            const Rcpp::NumericVector& scores) {
  return area_under_curve({y.size(), y.begin(), optional_reals(weights)}, scores.begin());
}

// The procedures of generalised linear models. A sample has a row for each copy of a row.
#pragma once

#include "glm/separation.h"
#include "resample/procedure.h"
#include "search/stepwise.h"

namespace lmkit {

// All but the columns, for all the rows. What it refers to must outlive the procedures.
struct GlmSource {
  const Family& family;
  Observations rows;
  const double* offset;
  const double* start_eta;
  IrlsControl control;
  Limits limits;

  GlmProblem on(Design x, bool intercept) const {
    return {std::move(x), intercept, rows, offset, family};
  }
};

// How a search scores a model: by minus twice its log-likelihood, but for a constant.
struct GlmScoring {
  // For a family whose likelihood the core lacks; it runs R code. `rows` is empty for all of them.
  std::function<double(const Indices& rows, const Vector& mu, double deviance)> own_misfit;
  // As in step(), a candidate is scored by the change in its deviance over the dispersion. That is
  // estimated if this is 0, except that the Gaussian family is then scored exactly.
  double dispersion;
  bool is_gaussian;
};

struct GlmSearch {
  StepwisePath path;
  Index unfinished;  // Fits that have not converged
};

GlmSearch search_glm(const GlmSource& source, const Design& x, const Space& space,
                     const StepwiseOptions& options, const GlmScoring& scoring, Runtime& runtime);

Procedure glm_procedure(const GlmSource& source);
Procedure glm_stepwise_procedure(const GlmSource& source, GlmScoring scoring, Space space,
                                 StepwiseOptions options, bool penalty_is_log_rows);

}  // namespace lmkit

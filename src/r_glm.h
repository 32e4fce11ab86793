// A generalised linear model from R, for the bindings that fit one.
#pragma once

#include "glm/separation.h"
#include "r_family.h"

namespace lmkit {

// Reads the list that glm_core() in R/glm-fit.R makes, which must outlive it.
struct RGlm {
  explicit RGlm(const Rcpp::List& glm);

  GlmProblem on(const Rcpp::List& design) const;

  std::unique_ptr<Family> family;
  Observations rows;
  const double* offset;
  const double* start_eta;
  IrlsControl control;
  Limits limits;
};

}  // namespace lmkit

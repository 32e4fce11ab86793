// A generalised linear model from R, for the bindings that fit one.
#pragma once

#include "r_family.h"
#include "resample/generalised.h"

namespace lmkit {

// Reads the list that glm_core() in R/glm-fit.R makes, which must outlive it.
class RGlm {
 public:
  explicit RGlm(const Rcpp::List& glm);

  const GlmSource& source() const { return source_; }
  GlmProblem on(const Rcpp::List& design) const;

 private:
  std::unique_ptr<Family> family_;
  GlmSource source_;
};

// Reads the list that glm_scoring() in R/step-glm.R makes, which must outlive the result.
GlmScoring as_glm_scoring(const Rcpp::List& scoring);

// Of the kind "glm" or "glm_step": see R/procedure-glm.R.
Procedure as_glm_procedure(const Rcpp::List& procedure);

}  // namespace lmkit

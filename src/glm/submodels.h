// The fits of many subsets of one problem's columns, each of which is near a current model.
#pragma once

#include "glm/irls.h"

namespace lmkit {

struct Submodel {
  Index rank;
  double deviance;  // NaN if there is no fit
};

// Columns are given in increasing order.
class Submodels {
 public:
  Submodels(GlmProblem whole, const double* start_eta, const IrlsControl& control, Runtime& runtime)
      : whole_(std::move(whole)), start_eta_(start_eta), control_(control), runtime_(runtime) {}

  // Makes this the current model. It is fitted from the default start, as glm() would fit it.
  const GlmFit& move_to(const Indices& columns);
  // One model to a thread.
  std::vector<Submodel> fit_near(const std::vector<Indices>& models);

  // How many of those fits have not converged.
  Index unfinished() const { return unfinished_; }

 private:
  std::optional<Coefficients> guess(const Indices& columns, Runtime& runtime) const;

  GlmProblem whole_;
  const double* start_eta_;
  IrlsControl control_;
  Runtime& runtime_;
  GlmFit current_;
  Indices kept_;
  std::optional<Triangle> predictor_;  // Of [X_kept, X_kept b] in the working weights
  std::atomic<Index> unfinished_{0};
};

}  // namespace lmkit

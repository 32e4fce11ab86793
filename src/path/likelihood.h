// A penalised generalised linear model in the standard form of path/problem.h. In place of the sum
// of squares it has the deviance at
//
//   eta = offset + y_scale * (level * q + Z c) / q,
//
// where q is the intercept's column at length 1. The scales are such that at the null model the
// residual has length 1 and the curvature averages 1, as in least squares.
#pragma once

#include "family/family.h"
#include "path/problem.h"

namespace lmkit {

// What turns the rows of a path into a generalised linear model.
struct Generalised {
  const Family& family;
  const double* offset;  // Null for none
};

// Thrown where the model without columns has no mean within the family's range.
struct NoNullModel : std::runtime_error {
  NoNullModel() : std::runtime_error("The null model is outside the family's range.") {}
};

// Some coefficients, and what the likelihood gives there. Gradients point downhill.
struct Iterate {
  double level = 0;
  Vector c;

  double loss = 0;  // Half the deviance, scaled. It is infinite outside the family's range.
  double level_gradient = 0;
  Vector gradient;    // Only that of the working set is current
  Residual residual;  // Whose product with a column is its gradient
  Vector weights;     // The family's working weights
};

class Likelihood {
 public:
  Likelihood(const PathData& data, const Generalised& outcome, const PathModel& model,
             Runtime& runtime);

  // Completes the iterate, whose c is zero outside the working set.
  void evaluate(const Indices& working, Iterate& at, Runtime& runtime) const;
  Iterate null_model(Runtime& runtime) const;
  // The diagonal D for which Z'DZ is the expected curvature of the loss.
  Vector curvature(const Iterate& at) const;
  // (level * q + Z c) / q
  Vector predictor(const Indices& working, double level, const Vector& c) const;

  const Vector& q() const { return q_; }
  double null_deviance() const { return null_deviance_; }
  double unexplained(const Iterate& at) const;
  double mu_of(double lambda) const { return problem.mu_of(lambda / mean_weight_); }
  double lambda_of(double mu) const { return mu * problem.y_scale * mean_weight_; }

  // Its response is the residual of the null model.
  Problem problem;

 private:
  Observations rows() const;
  void keep_weighted_rows(const PathData& data, const double* offset);
  double fit_null_model(bool has_intercept, Runtime& runtime);
  Deviance evaluate_rows(RowRange range, double* values, Iterate& at) const;
  Deviance evaluate_in_blocks(const Indices& working, Iterate& at, Runtime& runtime) const;
  Deviance evaluate_whole(const Indices& working, Iterate& at, Runtime& runtime) const;

  const Family& family_;
  Vector y_, prior_, offset_;  // Those of the rows with weight. The last two may be empty.
  Vector q_, inverse_q_;
  double total_weight_ = 0;
  double null_intercept_ = 0;
  double null_deviance_ = 0;
  double mean_weight_ = 1;  // The null model's working weight, per unit of prior weight
};

}  // namespace lmkit

// Cross-validation: the path of each training set, and its errors on the group that was left out.
#pragma once

#include <vector>

#include "path/fit.h"
#include "path/scoring.h"

namespace lmkit {

struct CrossValidationOptions {
  Scoring scoring;                 // With a family, the paths are those of its likelihood
  double* predictions = nullptr;   // If not null, gets a row for each row and a column per point
  const double* offset = nullptr;  // Of such a likelihood. The predictions include it.
  Relaxation relaxation = {};
  Vector gamma = {};  // Of relaxed fits, whose points are all of lambda for each of these in turn

  Index points(const Vector& lambda) const {
    return lambda.size() * (relaxation.is_wanted ? gamma.size() : 1);
  }
};

struct CrossValidation {
  Matrix errors;  // Weighted sums: a row for each group and a column for each point
  Index unconverged = 0;
};

// `parts` has the triangle of each group, or is empty, and then each training set is fitted from
// its rows. Every training set must have a row of positive weight.
CrossValidation cross_validate(const PathData& data, const std::vector<Indices>& groups,
                               const std::vector<Triangle>& parts, const PathModel& model,
                               const Vector& lambda, const CrossValidationOptions& options,
                               Runtime& runtime);

// The weighted sums for some rows, whose predictions have a row for each and a column per point.
Vector score_rows(const PathData& data, const Indices& rows, const Matrix& predictions,
                  const Scoring& scoring);

}  // namespace lmkit

// Cross-validation: the path of each training set, and its errors on the group that was left out.
#pragma once

#include <vector>

#include "path/path.h"

namespace lmkit {

struct CrossValidationOptions {
  bool absolute = false;          // Absolute errors in place of squared ones
  double* predictions = nullptr;  // If not null, gets a row for each row and a column per lambda
};

struct CrossValidation {
  Matrix errors;  // Weighted sums: a row for each group and a column for each lambda
  Index unconverged = 0;
};

// `parts` has the triangle of each group, or is empty, and then each training set is fitted from
// its rows. Every training set must have a row of positive weight.
CrossValidation cross_validate(const PathData& data, const std::vector<Indices>& groups,
                               const std::vector<Triangle>& parts, const PathModel& model,
                               const Vector& lambda, const CrossValidationOptions& options,
                               Runtime& runtime);

}  // namespace lmkit

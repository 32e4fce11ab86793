// Least trimmed squares: the fit whose h smallest squared residuals have the least sum.
//
// The search is that of Rousseeuw and Van Driessen (2006): fits through a few rows are improved by
// concentration steps, at first on samples of the rows. The best are then shaken and improved
// again, since the objective has many local minima close together.
#pragma once

#include "base/columns.h"
#include "base/runtime.h"

namespace lmkit {

struct LtsData {
  const Columns& xy;      // X, of full rank in the rows with weight, and then y. All are finite.
  const double* weights;  // Of the squared residuals; null for equal weights
  bool intercept;
};

struct LtsOptions {
  Index kept;     // h: more than the columns of X, and at most the rows with weight
  Index starts;   // The fits through a few rows
  bool thorough;  // False stops at the first local minima, which is enough to show outliers
};

// The h rows of the best fit, in order. If X has a lower rank in them, they are followed by as many
// others as it takes to restore it. The result is the same in every run.
Indices least_trimmed_rows(const LtsData& data, const LtsOptions& options, Runtime& runtime);

}  // namespace lmkit

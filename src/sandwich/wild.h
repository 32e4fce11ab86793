// The wild cluster bootstrap of least squares. A replicate multiplies the residuals of each cluster
// by one number, so all that it gives follows from the clusters' sums, and no row is read for it.
#pragma once

#include <vector>

#include "sandwich/scores.h"

namespace lmkit {

// The test that a coefficient is t clustered standard errors below its estimate takes its samples
// from the fit that is restricted to that. A replicate's own t statistic is then
// (a + b t) / sqrt(c + 2 d t + e t^2), with no small-sample factor on either side.
inline constexpr Index kWildTerms = 5;

struct WildTest {
  double standard_error;
  Matrix terms;  // a, ..., e as a row for each replicate
};

struct WildReplicates {
  Matrix changes;  // Of the coefficients, with no restriction: a row for each replicate
  std::vector<WildTest> tests;
};

// `multipliers` has a row for each cluster and a column for each replicate.
WildReplicates wild_replicates(const Scores& scores, GroupCodes groups,
                               const MatrixView& multipliers, const Indices& tested,
                               Runtime& runtime);

}  // namespace lmkit

// The procedures that choose terms. Each sample puts its own triangle in the space.
#pragma once

#include "resample/procedure.h"
#include "search/stepwise.h"
#include "search/subsets.h"

namespace lmkit {

// With `penalty_is_log_rows` the criterion is BIC, whose penalty follows the sample's size.
Procedure stepwise_procedure(Space space, StepwiseOptions options, bool penalty_is_log_rows);

enum class SizeCriterion { kAic, kBic, kCp, kAdjustedRSquared, kCrossValidation };

struct BestSubsetOptions {
  SubsetMethod search;
  bool nested;
  Indices forced;
  Indices free;
  Index max_rank;
  bool may_grow;  // Past max_rank, where a larger model could win
  SizeCriterion criterion;
  std::vector<Indices> groups;  // For cross-validation
};

Procedure best_subset_procedure(Space space, BestSubsetOptions options);

}  // namespace lmkit

// The stretches of a line on which a search chooses the model that it chose, by whatever way.
//
// `chosen` holds that model's terms, and the line belongs to one of its coefficients. A `scale` is
// in the line's units, those of sigma squared.
#pragma once

#include "search/stepwise.h"
#include "selective/line_model.h"

namespace lmkit {

Stretches stepwise_stretches(const Space& space, const StepwiseOptions& options,
                             const Indices& chosen, const Line& line, Runtime& runtime);

// A search of search/subsets.h, and then the best of its models by a criterion.
struct SubsetChoice {
  Indices forced;
  Indices free;
  Index max_rank;
  Tradeoff tradeoff;
  Indices chosen;
};

Stretches exhaustive_stretches(const Space& space, const SubsetChoice& choice, const Line& line,
                               Runtime& runtime);

// For a nested search, forward or backward, in which every term is one column.
Stretches nested_stretches(const Space& space, const SubsetChoice& choice, bool is_forward,
                           const Line& line, Runtime& runtime);

}  // namespace lmkit

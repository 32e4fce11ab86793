// Branch and bound over single columns, at a few hundred operations for each node.
#pragma once

#include "base/runtime.h"
#include "search/best.h"

namespace lmkit {

// Finds the subsets of the independent columns of `data` that best fit its last column, and lists
// them with residual norms relative to that column. It works with cross products, so it returns
// false at once if the columns are too ill-conditioned or the fit too close for those.
bool search_drop_tree(const Matrix& data, BestSubsets& best, Runtime& runtime);

}  // namespace lmkit

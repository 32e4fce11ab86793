// Triangles of groups of rows, and of the rows outside each group.
#pragma once

#include <functional>
#include <vector>

#include "linalg/triangle.h"

namespace lmkit {

// The triangle of [X y] for each group, whose rows must not decrease. The weights are those of all
// the rows.
std::vector<Triangle> fold_groups(const Columns& data, const std::vector<Indices>& groups,
                                  const FoldOptions& options, Runtime& runtime);

// Calls visit(k, triangle of all the parts but k) for each k in one `half`, 0 or 1, of two or more
// parts. The halves share no work, so that two threads can take one each.
void for_each_complement(const std::vector<Triangle>& parts, Index half, Runtime& runtime,
                         const std::function<void(Index, const Triangle&)>& visit);

}  // namespace lmkit

// A step of Newton's method for a working set that is too large to hold its products: the weighted
// least squares problem, on a copy of those columns, solved roughly by descent.
#pragma once

#include "path/likelihood.h"
#include "path/penalty.h"

namespace lmkit {

// Writes the level and c of `to`, whose conditions in that problem hold to the penalty's tolerance
// unless `max_passes` run out. Returns the passes made.
double reweighted_step(const Likelihood& likelihood, Indices working, const Penalty& penalty,
                       double max_passes, const Iterate& from, Iterate& to, Runtime& runtime);

}  // namespace lmkit

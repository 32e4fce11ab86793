// The relaxed lasso: the columns of each point fitted again without a penalty, within their limits,
// and blends of the two fits.
#pragma once

#include "path/likelihood.h"
#include "path/path.h"

namespace lmkit {

// The result has the points with at most `max_columns` columns, under their own lambdas.
Path relax(Problem& problem, const Path& path, Index max_columns, Runtime& runtime);

// This one also ends before the first point whose columns separate the rows completely.
Path relax(Likelihood& likelihood, const Path& path, Index max_columns, Runtime& runtime);

// gamma * path + (1 - gamma) * relaxed: all the points for one gamma, and then for the next. A
// point with no relaxed fit of its own takes the last one, or itself if there is none.
Path blend(const Path& path, const Path& relaxed, const Vector& gamma);

}  // namespace lmkit

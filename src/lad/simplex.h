// The simplex method for least absolute deviations, with the long steps of Barrodale and Roberts.
//
// An optimum passes through as many rows as there are coefficients. Each step frees one of those
// rows, and moves along the resulting edge to its lowest point, which is a weighted median.
#pragma once

#include "base/runtime.h"
#include "lad/rows.h"

namespace lmkit {

struct Vertex {
  Vector b;
  Indices rows;         // Those that the fit passes through
  Matrix edges;         // The inverse of their matrix: column k frees rows[k] and holds the others
  Vector signs;         // Of the residuals, and 0 in `rows`
  bool found = false;   // False if the objective has no lowest vertex; b is then as far as it got
  bool strict = false;  // Whether every edge rises, so that no other point is as good
};

// Minimises sum |y - x b| - pull'b, starting from any b. The columns should be near orthonormal,
// and no fit may pass through more rows than it has coefficients.
Vertex descend(const LadRows& rows, const Vector& pull, const Vector& start, Runtime& runtime);

}  // namespace lmkit

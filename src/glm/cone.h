// The cone of the directions d with A d >= 0.
#pragma once

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// The point of the cone that is nearest to `point`, or exactly 0 if that is but for rounding. The
// rows of A have length 1, or 0. `operations` grows by the work done.
//
// It is point + A'v for the v >= 0 that makes this shortest: non-negative least squares, solved by
// Lawson and Hanson's active set method.
Vector project_on_cone(const Matrix& a, const Vector& point, double& operations, Runtime& runtime);

}  // namespace lmkit

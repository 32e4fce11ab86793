// For one coefficient of a chosen model, the responses that differ from the observed one in its
// estimate, and in nothing that is independent of that estimate.
#pragma once

#include <vector>

#include "linalg/triangle.h"

namespace lmkit {

// The responses are origin + z * direction, as columns of the triangle and in units of sigma. So z
// is the estimate over its standard error.
struct Line {
  Index column;
  Vector origin;
  Vector direction;  // Of length 1: what the model's other columns leave of this one
  double observed;
  double unscaled_error;  // The standard error over sigma

  Vector at(double z) const { return origin + z * direction; }
};

// For each of `columns` that is not aliased. The model has them and any intercept, which is not
// among them.
std::vector<Line> coefficient_lines(const Triangle& triangle, bool intercept,
                                    const Indices& columns, double sigma, Runtime& runtime);

// The same predictors with another response.
Triangle with_response(Triangle triangle, const VectorView& response);

}  // namespace lmkit

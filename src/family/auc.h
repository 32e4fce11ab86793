// The area under the ROC curve.
#pragma once

#include "family/family.h"

namespace lmkit {

// The chance that a success has a higher score than a failure, with ties counting half. A row has
// weight * y successes and weight * (1 - y) failures. NaN if either is lacking, or a score is NaN.
double area_under_curve(const Observations& rows, const double* scores);

}  // namespace lmkit

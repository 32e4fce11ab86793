// The procedures that make no choice.
#pragma once

#include "linalg/coefficients.h"
#include "resample/procedure.h"

namespace lmkit {

Procedure least_squares_procedure();
Procedure lad_procedure();

// `b` is for the kept columns of the support.
Estimate new_estimate(Index cols, const Coefficients& b, Support support);

// Least squares on some of the columns of the triangle of [X y], in increasing order.
Estimate fit_columns(const Triangle& triangle, Indices columns, bool intercept, Runtime& runtime);

}  // namespace lmkit

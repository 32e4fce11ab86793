// The procedures that make no choice.
#pragma once

#include "resample/procedure.h"

namespace lmkit {

Procedure least_squares_procedure();
Procedure lad_procedure();

// Least squares on some of the columns of the triangle of [X y], in increasing order.
Estimate fit_columns(const Triangle& triangle, Indices columns, bool intercept, Runtime& runtime);

}  // namespace lmkit

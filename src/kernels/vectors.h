// Kernels on plain arrays of any length.
#pragma once

#include "base/types.h"

namespace lmkit {

// out = (x - shift) * scale, times `row_scale` unless that is null. `out` may be `x`.
void shift_and_scale(Index size, const double* x, double shift, double scale,
                     const double* row_scale, double* out);

// out = x - shift, for one block of a long x, whose next block it fetches. `out` may be `x`.
void subtract(Index size, const double* x, double shift, double* out);

// out += (x - shift) * coefficient
void add_multiple(Index size, const double* x, double shift, double coefficient, double* out);

// out += x * x
void add_squares(Index size, const double* x, double* out);

double dot(Index size, const double* x, const double* y);

bool all_finite(Index size, const double* x);

}  // namespace lmkit

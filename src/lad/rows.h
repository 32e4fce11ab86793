// The rows that the simplex works on.
#pragma once

#include "base/types.h"

namespace lmkit {

struct LadRows {
  Matrix x;
  Vector y;
  Vector norms;  // Of the rows of x
};

LadRows take_rows(const LadRows& all, const Indices& rows);

// out = x b
void multiply(const Matrix& x, const VectorView& b, Vector& out);

// x' values
Vector multiply_transposed(const Matrix& x, const VectorView& values);

// y - x b
Vector residuals_at(const LadRows& rows, const VectorView& b);

}  // namespace lmkit

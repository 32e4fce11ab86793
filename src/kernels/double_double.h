// Sums and products in twice the working precision.
#pragma once

#include "base/types.h"

namespace lmkit {

// The number high + low, where low is below the last digit of high.
struct DoubleDouble {
  double high = 0;
  double low = 0;

  DoubleDouble operator-() const { return {-high, -low}; }
  DoubleDouble operator+(DoubleDouble other) const;
  DoubleDouble operator*(double factor) const;
};

// An array of such numbers, kept as two arrays.
struct DoubleDoubleSpan {
  double* high;
  double* low;
};

// out += x * coefficient
void add_multiple_exactly(Index size, const double* x, DoubleDouble coefficient,
                          DoubleDoubleSpan out);

// values *= x
void multiply_exactly(Index size, const double* x, DoubleDoubleSpan values);

DoubleDouble dot_exactly(Index size, const double* x, DoubleDoubleSpan y);

}  // namespace lmkit

// One look at the absolute values of an array, without its zeros.
#pragma once

#include "base/types.h"

namespace lmkit {

struct Survey {
  double count;
  double squares;
  double smallest;
  double largest;
  double single_gap;  // The furthest that a value is from one with 24 bits
  bool whole;
  bool on_grid;
};

// `on_grid` tells whether each value times `scale` is whole, but for `tolerance` times its size.
Survey survey(Index size, const double* x, double scale, double tolerance);

}  // namespace lmkit

// When a response is a combination of the columns, but for rounding.
#pragma once

#include <cmath>

#include "base/types.h"

namespace lmkit {

// The norm of the residuals that rounding the data alone would leave, where `size` is
// |Q'y| + sum |b_j| |x_j|. Without refinement, the fold's own error comes on top.
inline double rounding_noise(double size, double rows, bool refined) {
  return size * kEpsilon * (refined ? 8 : 8 + std::sqrt(rows) / 16);
}

// Small beside the response is not enough: a response with a large mean can vary in its last
// digits alone. So the fit must also explain all the variation, unless there is none.
inline bool is_exact_fit(double residual, double noise, double variation, double explained) {
  return residual <= noise && (residual <= 1e-3 * variation || variation <= kEpsilon * explained);
}

}  // namespace lmkit

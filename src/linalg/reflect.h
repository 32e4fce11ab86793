// Householder reflections and scaling for matrices of the triangle's size.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/types.h"
#include "kernels/reflector.h"
#include "kernels/vectors.h"

namespace lmkit {

// The power of two that brings `size` near 1. Scaling by it rounds nothing.
inline double unit_scale(double size) {
  constexpr int kMaxExponent = 1000;
  if (size == 0 || !std::isfinite(size)) {
    return 1;
  }
  return std::ldexp(1.0, std::clamp(-std::ilogb(size), -kMaxExponent, kMaxExponent));
}

// Reflects the rows of `part` so that its first column is zero below its first entry.
inline void reflect_first_column(Eigen::Ref<Matrix> part) {
  const Index height = part.rows();
  if (height < 2) {
    return;
  }
  double* const u = &part(0, 0);
  const Reflector reflector = reflector_of(u[0], dot(height - 1, u + 1, u + 1));
  u[0] = reflector.head;
  for (Index j = 1; reflector.tau != 0 && j < part.cols(); ++j) {
    double* const column = &part(0, j);
    add_multiple(height, u, 0, -reflector.tau * dot(height, u, column), column);
  }
  part.col(0).setZero();
  u[0] = reflector.image;
}

}  // namespace lmkit

// The Householder reflection that takes a vector x to a multiple of the first axis.
#pragma once

#include <cmath>

#include "kernels/simd.h"

namespace lmkit {

// I - tau u u', where u is x with `head` for its first entry. It takes x to (image, 0, ..., 0).
struct Reflector {
  double head;
  double tau;
  double image;
};

// `rest_squares` is the sum of the squares of x after its first entry. What is left of a dependent
// column shrinks towards underflow; it then counts as zero, and the result is the identity.
LMKIT_INLINE Reflector reflector_of(double first, double rest_squares) {
  constexpr double kNegligibleSquare = 1e-280;
  if (rest_squares < kNegligibleSquare) {
    return {0, 0, first};
  }
  const double image = -std::copysign(std::sqrt(first * first + rest_squares), first);
  const double head = first - image;
  return {head, -1 / (image * head), image};
}

}  // namespace lmkit

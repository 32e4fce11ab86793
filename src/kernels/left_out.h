// The leave-one-out errors of ridge, for a block of rows in the coordinates of path/bidiagonal.h.
#pragma once

#include "base/types.h"

namespace lmkit {

// For each coordinate k, how a row w is solved by the transpose of a bidiagonal triangle,
// s[k] = scale * w[k] + carry * s[k - 1], and its coefficient.
struct RidgeCoordinate {
  double scale, carry, coefficient;
};

struct LeftOut {
  double squares;     // The sum of (e / (1 - h))^2
  double least_rest;  // The smallest 1 - h
};

// A row has the residual e = response - w . coefficients, and 1 - h = rest - |s|^2.
LeftOut left_out_errors(const MatrixView& rows, const RidgeCoordinate* coordinates,
                        const double* response, const double* rest);

}  // namespace lmkit

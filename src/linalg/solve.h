// Solves with the triangle R of a basis. Its diagonal has no zero.
#pragma once

#include <functional>

#include "base/chunks.h"
#include "kernels/block.h"

namespace lmkit {

// b becomes R^-1 b.
void back_substitute(const MatrixView& r, Eigen::Ref<Vector> b);

// b becomes R'^-1 b.
void forward_substitute(const MatrixView& r, Eigen::Ref<Vector> b);

// The inverse of the unshifted triangle. Times its transpose it is (X'WX)^-1.
Matrix inverse_triangle(const MatrixView& r, const VectorView& shift, Runtime& runtime);

// Visits (X - shift) R^-1 in blocks, without weights: times their roots, these are rows of Q.
// The visitor gets the rows and the block, which it may change.
void for_each_orthonormal_block(const Columns& x, const MatrixView& r, const VectorView& shift,
                                Runtime& runtime,
                                const std::function<void(RowRange, Block&)>& visit);

// x'(X'WX)^-1 x for each row x: its leverage, but for its weight.
void row_variances(const Columns& x, const MatrixView& r, const VectorView& shift, double* out,
                   Runtime& runtime);

// (X'WX)^-1 x times `scale` for each row x, as the rows of `out`.
void row_coefficients(const Columns& x, const MatrixView& r, const VectorView& shift,
                      const double* scale, Eigen::Ref<Matrix> out, Runtime& runtime);

}  // namespace lmkit

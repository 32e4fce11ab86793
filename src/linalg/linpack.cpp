#include "linalg/linpack.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"

namespace lmkit {

// A reflection is I - u u' / u[0], where u is the column at length 1 with 1 added to its first
// entry.
Vector linpack_qr(Eigen::Ref<Matrix> x, Eigen::Ref<Matrix> y, Index rank, Runtime& runtime) {
  const Index steps = std::min(x.cols(), x.rows() - 1);
  Vector heads = Vector::Zero(x.cols());
  runtime.begin_stage(static_cast<double>(steps));
  for (Index j = 0; j < steps; ++j) {
    auto u = x.col(j).tail(x.rows() - j);
    const double length = u[0] < 0 ? -u.stableNorm() : u.stableNorm();
    if (length == 0) {
      continue;
    }
    u /= length;
    heads[j] = u[0] += 1;
    const Index later = x.cols() - j - 1;
    const Index targets = later + (j < rank ? y.cols() : 0);
    runtime.for_each(targets, static_cast<double>(targets * u.size()), [&](Index k) {
      double* const column = k < later ? &x(j, j + 1 + k) : &y(j, k - later);
      add_multiple(u.size(), u.data(), 0, -dot(u.size(), u.data(), column) / u[0], column);
      runtime.advance();
    });
    u[0] = -length;
    runtime.advance(1);
  }
  // The last row needs no reflection, and LINPACK leaves the lengths of what remains there.
  heads.tail(x.cols() - steps) = x.bottomRightCorner(1, x.cols() - steps).cwiseAbs().transpose();
  return heads;
}

}  // namespace lmkit

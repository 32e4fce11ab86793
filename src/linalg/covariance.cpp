#include "linalg/covariance.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"
#include "linalg/solve.h"
#include "linalg/triangle.h"

namespace lmkit {
namespace {

// The covariance is root' root. Where `is_lower`, column j of the root is zero above row j.
Covariance covariance_of(const Matrix& root, bool is_lower, Runtime& runtime) {
  const Index order = root.cols();
  Matrix upper(order, order);
  Vector errors(order);
  const auto size = static_cast<double>(order);
  runtime.begin_stage(size);
  runtime.for_each(order, size * size * size / 6, [&](Index j) {
    const Index top = is_lower ? j : 0;
    for (Index i = 0; i <= j; ++i) {
      upper(i, j) = dot(root.rows() - top, &root(top, i), &root(top, j));
    }
    errors[j] = root.col(j).stableNorm();
    runtime.advance(1);
  });
  return {upper.selfadjointView<Eigen::Upper>(), errors};
}

// scale B'^-1 M', which is lower triangular.
Matrix filling(const Sandwich& sandwich, Runtime& runtime) {
  Matrix product = sandwich.meat.transpose();
  for (Index j = 0; j < product.cols(); ++j) {
    forward_substitute(sandwich.bread, product.col(j));
    runtime.advance();
  }
  return sandwich.scale * product;
}

}  // namespace

Covariance unscaled_covariance(const MatrixView& r, const VectorView& shift, Runtime& runtime) {
  return covariance_of(inverse_triangle(r, shift, runtime).transpose(), true, runtime);
}

Covariance sandwich_covariance(const Sandwich& sandwich, Runtime& runtime) {
  Matrix root = filling(sandwich, runtime);
  for (Index j = 0; j < root.cols(); ++j) {
    back_substitute(sandwich.bread, root.col(j));
    root(0, j) -= sandwich.shift.dot(root.col(j));
    runtime.advance();
  }
  return covariance_of(root.transpose(), false, runtime);
}

void row_errors(const Columns& x, const Sandwich& sandwich, double* out, Runtime& runtime) {
  const Matrix lower = filling(sandwich, runtime);
  const auto add_block = [&](RowRange range, Block& block) {
    Eigen::Map<Vector> errors(out + range.begin, range.size);
    errors.setZero();
    Vector values(range.size);
    for (Index j = 0; j < lower.cols(); ++j) {
      values.setZero();
      for (Index k = j; k < x.cols(); ++k) {
        add_multiple(range.size, block.column(k), 0, lower(k, j), values.data());
      }
      add_squares(range.size, values.data(), errors.data());
    }
    errors = errors.cwiseSqrt();
  };
  for_each_orthonormal_block(x, sandwich.bread, sandwich.shift, runtime, add_block);
}

Matrix weighted_triangle(const Columns& x, const double* weights, bool intercept,
                         const VectorView& shift, Runtime& runtime) {
  return fold(x, {weights, intercept}, runtime).shifted_by(shift);
}

bool keeps_rank(const MatrixView& weighted, const MatrixView& r) {
  constexpr double kLeastKept = 1e-6;
  const auto own_share = [](const MatrixView& triangle, Index j) {
    return std::abs(triangle(j, j)) / Vector(triangle.col(j)).stableNorm();
  };
  for (Index j = 0; j < r.cols(); ++j) {
    if (!(own_share(weighted, j) > kLeastKept * own_share(r, j))) {
      return false;
    }
  }
  return true;
}

}  // namespace lmkit

#include "gls/cholesky.h"

#include <algorithm>
#include <cmath>

#include "kernels/substitution.h"
#include "kernels/vectors.h"

namespace lmkit {
namespace {

constexpr Index kColumnsAtOnce = 256;

// The rows above `first` of some columns are one triangular solve with the root so far.
void solve_above(Index first, Index width, Eigen::Ref<Matrix> root, Runtime& runtime) {
  const PackedTriangle triangle(root.topLeftCorner(first, first));
  const auto operations = static_cast<double>(first * first * width) / 8;
  runtime.for_each(round_up(width, kStrip) / kStrip, operations, [&](Index strip) {
    auto columns =
        root.block(0, first + strip * kStrip, first, std::min(kStrip, width - strip * kStrip));
    Block block(columns.cols(), first);
    Eigen::Map<Matrix, 0, Eigen::OuterStride<>> rows(block.column(0), columns.cols(), first,
                                                     Eigen::OuterStride<>(block.stride()));
    rows = columns.transpose();
    triangle.solve_block(block);
    columns = rows.transpose();
    runtime.advance(static_cast<double>(columns.cols()));
  });
}

}  // namespace

bool covariance_root(const MatrixView& covariance, Eigen::Ref<Matrix> root, Runtime& runtime) {
  const Index order = covariance.cols();
  root = covariance.triangularView<Eigen::Upper>();
  runtime.begin_stage(static_cast<double>(order));
  for (Index first = 0; first < order; first += kColumnsAtOnce) {
    const Index width = std::min(kColumnsAtOnce, order - first);
    solve_above(first, width, root, runtime);
    for (Index j = first; j < first + width; ++j) {
      for (Index i = first; i < j; ++i) {
        root(i, j) = (root(i, j) - dot(i, &root(0, i), &root(0, j))) / root(i, i);
      }
      const double left = root(j, j) - dot(j, &root(0, j), &root(0, j));
      if (!(left > 8 * static_cast<double>(order) * kEpsilon * std::abs(root(j, j)))) {
        return false;
      }
      root(j, j) = std::sqrt(left);
    }
  }
  return true;
}

}  // namespace lmkit

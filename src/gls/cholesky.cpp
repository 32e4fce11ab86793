#include "gls/cholesky.h"

#include <algorithm>

#include <Eigen/Cholesky>

namespace lmkit {

// A panel of rows at a time, so that the work can be interrupted and shared.
bool covariance_root(const MatrixView& covariance, Eigen::Ref<Matrix> root, Runtime& runtime) {
  constexpr Index kPanelRows = 128;
  const Index order = covariance.cols();
  const double rounding = 8 * static_cast<double>(order) * kEpsilon;
  root = covariance;
  runtime.begin_stage(static_cast<double>(order));
  for (Index top = 0; top < order; top += kPanelRows) {
    const Index height = std::min(kPanelRows, order - top);
    const Index next = top + height;
    const Eigen::LLT<Matrix, Eigen::Upper> corner(root.block(top, top, height, height));
    const Vector left = corner.matrixLLT().diagonal().cwiseAbs2();
    const Vector variances = covariance.diagonal().segment(top, height);
    if (corner.info() != Eigen::Success || !(left.array() > rounding * variances.array()).all()) {
      return false;
    }
    root.block(top, top, height, height) = corner.matrixU();
    root.block(next, top, order - next, height).setZero();
    auto panel = root.block(top, next, height, order - next);
    corner.matrixL().solveInPlace(panel);

    const Index strips = (panel.cols() + kPanelRows - 1) / kPanelRows;
    runtime.for_each(
        strips, static_cast<double>(panel.size() * panel.cols()) / 4, [&](Index strip) {
          const Index first = strip * kPanelRows;
          const Index width = std::min(kPanelRows, panel.cols() - first);
          root.block(next, next + first, first + width, width).noalias() -=
              panel.leftCols(first + width).transpose() * panel.middleCols(first, width);
          runtime.advance();
        });
    runtime.advance(static_cast<double>(height));
  }
  return true;
}

}  // namespace lmkit

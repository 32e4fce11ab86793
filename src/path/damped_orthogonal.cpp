// solve_damped_orthogonally() of damped.h. With A' = Q T, the solution is Q times that for the
// square matrix T'.
#include <algorithm>
#include <vector>

#include <Eigen/QR>
#include "path/damped.h"

namespace lmkit {

Solutions solve_damped_orthogonally(const MatrixView& a, const VectorView& r, const Vector& mu,
                                    Runtime& runtime) {
  // Eigen cannot be interrupted, so it gets a panel of columns at a time.
  constexpr Index kPanel = 64;
  const Index order = a.rows();
  Matrix work = a.transpose();
  std::vector<Eigen::HouseholderQR<Matrix>> panels;
  for (Index first = 0; first < order; first += kPanel) {
    auto rest = work.bottomRightCorner(work.rows() - first, order - first);
    panels.emplace_back(rest.leftCols(std::min(kPanel, rest.cols())));
    rest.applyOnTheLeft(panels.back().householderQ().transpose());
    runtime.advance();
  }
  const Matrix t = work.topRows(order).triangularView<Eigen::Upper>();
  Solutions solutions = DampedSystem(Matrix(t.transpose()), r, runtime).solve(mu);
  Matrix c = Matrix::Zero(a.cols(), mu.size());
  c.topRows(order) = solutions.coefficients;
  for (auto panel = panels.rbegin(); panel != panels.rend(); ++panel) {
    c.bottomRightCorner(panel->rows(), c.cols()).applyOnTheLeft(panel->householderQ());
    runtime.advance();
  }
  solutions.coefficients = std::move(c);
  return solutions;
}

}  // namespace lmkit

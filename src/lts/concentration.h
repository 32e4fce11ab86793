// The concentration step: least squares on the h rows that a fit is closest to never raises the
// sum of the h smallest squared residuals.
#pragma once

#include <cstdint>
#include <vector>

#include "base/runtime.h"
#include "kernels/block.h"

namespace lmkit {

struct TrimmedFit {
  Vector b;
  double objective = 0;
};

// The workspace of one thread. `xy` holds X and then y, scaled so that no square overflows, and
// must outlive it.
class Concentration {
 public:
  Concentration(const Matrix& xy, Index kept, Runtime& runtime);

  // Least squares on `rows`. Where they leave a coefficient open, as when they miss a level of a
  // factor, the row with the least `cost` that settles it is added to them. If there is none, the
  // coefficient is that of `fallback`.
  Vector fit_rows(Indices& rows, const Vector& fallback, const std::function<double(Index)>& cost);

  // Takes steps from b until they gain nothing, or `steps` have been taken.
  TrimmedFit descend(const Vector& b, Index steps);

  // The rows of the step from b, with any that fit_rows() adds.
  Indices rows_of(const Vector& b);

  // The change of the coefficients that moves the last rows that were fitted by the orthonormal
  // coordinates `move`.
  Vector coefficient_change(Vector move) const;

 private:
  using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Index predictors() const { return xy_.cols() - 1; }
  // Sets `squares_` and `rows_`, and returns the objective.
  double trim(const Vector& b);
  double kept_limit();
  Vector fit_kept(const Vector& b);
  void fold_rows(const Index* rows, Index size);
  void fold(Block& block, Index height);
  void settle(Index column, Indices& rows, double fallback,
              const std::function<double(Index)>& cost);
  bool is_open(Index column) const;

  const Matrix& xy_;
  Index kept_;
  Runtime& runtime_;
  std::vector<const double*> columns_;
  Block long_block_;
  Block short_block_;
  std::vector<const double*> upcoming_;
  RowMajorMatrix r_;
  Vector squares_;
  Vector scratch_;
  Indices rows_;
};

}  // namespace lmkit

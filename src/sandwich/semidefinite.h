// Equations whose matrix is positive semidefinite, with no entry much above 1.
#pragma once

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// Cholesky's factor with pivoting. A pivot up to `tolerance` is taken for 0.
class Semidefinite {
 public:
  Semidefinite(Matrix a, double tolerance, Runtime& runtime);

  // One of the solutions of A x = b, where there are any.
  Vector solve(const VectorView& b) const;

  // A basis of the solutions of A x = 0.
  std::vector<Vector> null_space() const;

 private:
  Matrix a_;
  Indices pivots_;
  Matrix r_;  // The triangle of the pivots' rows and columns
};

}  // namespace lmkit

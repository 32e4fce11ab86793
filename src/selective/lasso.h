// The stretches of a line on which the lasso keeps the same columns, with whatever signs.
#pragma once

#include "path/cholesky.h"
#include "selective/line.h"
#include "selective/stretches.h"

namespace lmkit {

// It minimises |y - X b|^2 / 2 + sum_j penalties[j] |b_j|. Its solution is piecewise linear in the
// response, and is followed from the observed one to either end of the line.
class LassoOnLine {
 public:
  // Vectors have an entry for each column of the triangle but the response, and the penalties are
  // in units of sigma. That of a column which is left out, or is the intercept, is infinite.
  // `slopes` is the observed solution, whose columns must be independent.
  LassoOnLine(const Triangle& triangle, bool intercept, const Vector& penalties,
              const Vector& slopes);

  Stretches stretches(const Line& line, Runtime& runtime) const;

 private:
  struct ActiveSet {
    Indices columns;
    Vector signs;  // For every column; 0 for one that is not active
    Cholesky products;
  };

  // Where a column next enters with a sign, or with sign 0 leaves.
  struct Event {
    double distance;
    Index column;
    double sign;
  };

  void enter(ActiveSet& active, Index column, double sign, Runtime& runtime) const;
  Vector solve(const ActiveSet& active, Vector& response, bool is_penalised) const;
  Event next_event(const ActiveSet& active, Vector response, Vector velocity) const;
  void follow(const Line& line, double end, Stretches& found, Runtime& runtime) const;

  Matrix x_;  // Centred if there is an intercept, and of length 1
  Vector penalties_;
  Vector signs_;
};

}  // namespace lmkit

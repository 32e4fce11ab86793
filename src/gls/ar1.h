// AR(1) errors. The rows are folded once, beside their predecessors. That gives the triangle of
// row - rho * previous row for any rho, without another pass over the data.
#pragma once

#include <vector>

#include "linalg/triangle.h"

namespace lmkit {

// Each row but the first, followed by the row before it.
class LaggedColumns : public Columns {
 public:
  explicit LaggedColumns(const Columns& data) : data_(data) {}

  Index rows() const override { return data_.rows() - 1; }
  Index cols() const override { return 2 * data_.cols(); }
  const double* read(Index column, RowRange range, double* scratch) const override {
    const Index ahead = column < data_.cols() ? 1 : 0;
    return data_.read(column % data_.cols(), {range.begin + ahead, range.size}, scratch);
  }

 private:
  const Columns& data_;
};

struct Ar1Series {
  Vector first;                 // The row of [X y] that has no predecessor
  Vector gaps;                  // The distinct distances in time between successive rows
  Indices kept;                 // The columns of X that are not aliased
  std::vector<Triangle> pairs;  // For each gap, the triangle of its lagged rows
};

struct Ar1Rows {
  Triangle triangle;  // Of the rows made uncorrelated
  double log_det;     // Of the correlation matrix
};

Ar1Rows whiten(const Ar1Series& series, double rho, Runtime& runtime);

// NaN if the triangle is not finite.
double ar1_likelihood(const Ar1Series& series, double rho, bool restricted, Runtime& runtime);

}  // namespace lmkit

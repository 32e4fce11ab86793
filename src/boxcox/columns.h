// A design followed by Box-Cox transforms of its response, which are made a block at a time.
#pragma once

#include "base/columns.h"

namespace lmkit {

class BoxCoxColumns : public Columns {
 public:
  // Each |lambda * log_y| must be below 700.
  BoxCoxColumns(const Columns& x, const double* log_y, Vector lambdas)
      : x_(x), log_y_(log_y), lambdas_(std::move(lambdas)) {}

  Index rows() const override { return x_.rows(); }
  Index cols() const override { return x_.cols() + lambdas_.size(); }
  const double* read(Index column, RowRange range, double* scratch) const override;

 private:
  const Columns& x_;
  const double* log_y_;
  Vector lambdas_;
};

}  // namespace lmkit

// Each row but the first, followed by the row before it. The factor of these columns gives that of
// row - rho * previous row for any rho, without another pass over the data.
#pragma once

#include "base/columns.h"

namespace lmkit {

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

}  // namespace lmkit

// Some of the rows of other columns, read without a copy.
#pragma once

#include "base/columns.h"

namespace lmkit {

// The rows must not decrease, and may repeat. Both arguments must outlive it.
class RowSubset : public Columns {
 public:
  RowSubset(const Columns& all, const Indices& rows) : all_(all), rows_(rows) {}

  Index rows() const override { return count(rows_); }
  Index cols() const override { return all_.cols(); }
  const double* read(Index column, RowRange range, double* scratch) const override;

 private:
  const Columns& all_;
  const Indices& rows_;
};

}  // namespace lmkit

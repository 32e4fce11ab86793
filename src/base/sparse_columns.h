// A sparse matrix as the core reads it.
#pragma once

#include "base/columns.h"

namespace lmkit {

// Compressed sparse columns, with increasing rows in each column. It owns nothing.
class SparseColumns : public Columns {
 public:
  SparseColumns(Index rows, Index cols, const int* column_starts, const int* entry_rows,
                const double* entry_values)
      : starts(column_starts), row_of(entry_rows), values(entry_values), rows_(rows), cols_(cols) {}

  Index rows() const override { return rows_; }
  Index cols() const override { return cols_; }
  const double* read(Index column, RowRange range, double* scratch) const override;

  const int* starts;
  const int* row_of;
  const double* values;

 private:
  Index rows_;
  Index cols_;
};

}  // namespace lmkit

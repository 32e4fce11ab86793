// The rows of a penalised fit, dense or sparse, and their factors.
#pragma once

#include <vector>

#include "linalg/triangle.h"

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

// Some rows, in increasing order, of other columns. Both must outlive it.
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

struct PathData {
  const Columns& x;  // Without an intercept
  const double* y;
  const double* weights;  // Null for equal weights

  double weight(Index row) const { return weights == nullptr ? 1 : weights[row]; }
  // Null for dense data.
  const SparseColumns* sparse() const { return dynamic_cast<const SparseColumns*>(&x); }
};

// The factor of [1 X y].
Triangle fold_data(const PathData& data, Runtime& runtime);

// That factor for each group of rows.
std::vector<Triangle> fold_groups(const PathData& data, const std::vector<Indices>& groups,
                                  Runtime& runtime);

}  // namespace lmkit

// Matrix products, of columns that may lie anywhere.
#pragma once

#include <vector>

#include "base/types.h"

namespace lmkit {

// A run of pointers to columns. It owns nothing.
struct ColumnList {
  ColumnList(const double* const* first, Index length) : columns(first), size(length) {}
  ColumnList(const std::vector<const double*>& all) : ColumnList(all.data(), count(all)) {}

  const double* const* columns;
  Index size;
};

std::vector<const double*> column_pointers(const MatrixView& matrix);

// out = A'B, over the first `rows` rows. B should fit in the cache.
void cross_product(Index rows, ColumnList a, ColumnList b, Eigen::Ref<Matrix> out);

// out += A B
void add_product(ColumnList a, const MatrixView& b, Eigen::Ref<Matrix> out);

// out += A b
void add_combination(Index rows, ColumnList a, const double* b, double* out);

}  // namespace lmkit

#include "base/sparse_columns.h"

#include <algorithm>

namespace lmkit {

const double* SparseColumns::read(Index column, RowRange range, double* scratch) const {
  std::fill_n(scratch, range.size, 0.0);
  const int* const end = row_of + starts[column + 1];
  for (const int* row = std::lower_bound(row_of + starts[column], end, range.begin);
       row != end && *row < range.begin + range.size; ++row) {
    scratch[*row - range.begin] = values[row - row_of];
  }
  return scratch;
}

}  // namespace lmkit

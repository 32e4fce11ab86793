// Large allocations.
#pragma once

#include <cstddef>

#include "base/types.h"

namespace lmkit {

// For new memory that is about to be filled. Asks Linux for large pages, because faulting in small
// ones takes longer than a pass over the rows.
void expect_writes(void* start, std::size_t bytes);

// A matrix without values yet, for which that has been asked.
template <typename Dense = Matrix>
Dense unset_matrix(Index rows, Index cols) {
  Dense matrix(rows, cols);
  expect_writes(matrix.data(), sizeof(typename Dense::Scalar) * matrix.size());
  return matrix;
}

}  // namespace lmkit

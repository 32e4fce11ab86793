#include "base/row_subset.h"

#include <algorithm>
#include <array>

namespace lmkit {

const double* RowSubset::read(Index column, RowRange range, double* scratch) const {
  const Index* const wanted = rows_.data() + range.begin;
  if (const double* values = all_.in_place(column)) {
    for (Index i = 0; i < range.size; ++i) {
      scratch[i] = values[wanted[i]];
    }
    return scratch;
  }
  constexpr Index kSpan = 1024;
  std::array<double, kSpan> buffer;
  for (Index i = 0; i < range.size;) {
    const Index first = wanted[i];
    const Index size = std::min(kSpan, wanted[range.size - 1] - first + 1);
    const double* const values = all_.read(column, {first, size}, buffer.data());
    for (; i < range.size && wanted[i] < first + size; ++i) {
      scratch[i] = values[wanted[i] - first];
    }
  }
  return scratch;
}

}  // namespace lmkit

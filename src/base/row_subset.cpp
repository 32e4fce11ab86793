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
  // Making this many rows in vain costs more than another read.
  constexpr Index kGap = 32;
  std::array<double, kSpan> buffer;
  for (Index i = 0; i < range.size;) {
    const Index first = wanted[i];
    Index end = i + 1;
    while (end < range.size && wanted[end] < std::min(first + kSpan, wanted[end - 1] + kGap)) {
      ++end;
    }
    const double* const values =
        all_.read(column, {first, wanted[end - 1] - first + 1}, buffer.data());
    for (; i < end; ++i) {
      scratch[i] = values[wanted[i] - first];
    }
  }
  return scratch;
}

}  // namespace lmkit

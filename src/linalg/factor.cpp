#include "linalg/factor.h"

#include <algorithm>

namespace lmkit {

Matrix Factor::shifted_by(const Vector& other_shift) const {
  Matrix moved = r;
  if (moved.size() > 0) {
    moved.row(0) += r(0, 0) * (shift - other_shift).transpose();
  }
  return moved;
}

Factor merge(const std::vector<Factor>& parts, Runtime& runtime) {
  const Factor& largest = *std::max_element(
      parts.begin(), parts.end(), [](const Factor& a, const Factor& b) { return a.rows < b.rows; });
  Index height = 0;
  double rows = 0;
  for (const Factor& part : parts) {
    height += part.r.rows();
    rows += part.rows;
  }
  Matrix stacked(height, largest.cols());
  Index top = 0;
  for (const Factor& part : parts) {
    stacked.middleRows(top, part.r.rows()) = part.shifted_by(largest.shift);
    top += part.r.rows();
  }
  return {fold(Design(stacked), {}, runtime).r, largest.shift, rows};
}

Factor select(const Factor& factor, const Indices& columns, Runtime& runtime) {
  Vector shift(count(columns));
  for (Index j = 0; j < count(columns); ++j) {
    shift[j] = factor.shift[columns[j]];
  }
  return {fold(Design(factor.r).select(columns), {}, runtime).r, shift, factor.rows};
}

}  // namespace lmkit

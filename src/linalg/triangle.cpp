#include "linalg/triangle.h"

#include <algorithm>
#include <numeric>

namespace lmkit {

Matrix Triangle::shifted_by(const Vector& other_shift) const {
  Matrix moved = r;
  if (moved.size() > 0) {
    moved.row(0) += r(0, 0) * (shift - other_shift).transpose();
  }
  return moved;
}

Triangle fold_responses(const Design& data, Index predictors, const FoldOptions& options,
                        Runtime& runtime) {
  const Index batch = std::max<Index>(predictors, 16);
  if (data.cols() - predictors <= 2 * batch) {
    return fold(data, options, runtime);
  }
  Triangle all{Matrix::Zero(predictors + 1, data.cols()), Vector(data.cols())};
  Indices columns(predictors + batch);
  std::iota(columns.begin(), columns.end(), 0);
  for (Index next = predictors; next < data.cols(); next += batch) {
    // The last batch overlaps the one before: equal widths give X the same reflections.
    std::iota(columns.end() - batch, columns.end(), std::min(next, data.cols() - batch));
    const Triangle part = fold(data.select(columns), options, runtime);
    const Index height = std::min(predictors, part.r.rows());
    for (Index j = 0; j < count(columns); ++j) {
      all.r.col(columns[j]).head(height) = part.r.col(j).head(height);
      all.r(predictors, columns[j]) = part.r.col(j).tail(part.r.rows() - height).stableNorm();
      all.shift[columns[j]] = part.shift[j];
    }
    all.rows = part.rows;
  }
  return all;
}

Triangle merge(const std::vector<Triangle>& parts, Runtime& runtime) {
  const Triangle& largest =
      *std::max_element(parts.begin(), parts.end(),
                        [](const Triangle& a, const Triangle& b) { return a.rows < b.rows; });
  Index height = 0;
  double rows = 0;
  for (const Triangle& part : parts) {
    height += part.r.rows();
    rows += part.rows;
  }
  Matrix stacked(height, largest.cols());
  Index top = 0;
  for (const Triangle& part : parts) {
    stacked.middleRows(top, part.r.rows()) = part.shifted_by(largest.shift);
    top += part.r.rows();
  }
  return {fold(Design(stacked), {}, runtime).r, largest.shift, rows};
}

Triangle select(const Triangle& triangle, const Indices& columns, Runtime& runtime) {
  Vector shift(count(columns));
  for (Index j = 0; j < count(columns); ++j) {
    shift[j] = triangle.shift[columns[j]];
  }
  return {fold(Design(triangle.r).select(columns), {}, runtime).r, shift, triangle.rows};
}

}  // namespace lmkit

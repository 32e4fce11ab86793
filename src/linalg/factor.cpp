#include "linalg/factor.h"

#include <algorithm>
#include <numeric>

namespace lmkit {

Matrix Factor::shifted_by(const Vector& other_shift) const {
  Matrix moved = r;
  if (moved.size() > 0) {
    moved.row(0) += r(0, 0) * (shift - other_shift).transpose();
  }
  return moved;
}

Factor fold_responses(const Design& data, Index predictors, const FoldOptions& options,
                      Runtime& runtime) {
  const Index batch = std::max<Index>(predictors, 16);
  if (data.cols() - predictors <= 2 * batch) {
    return fold(data, options, runtime);
  }
  Factor all{Matrix::Zero(predictors + 1, data.cols()), Vector(data.cols())};
  Indices columns(predictors + batch);
  std::iota(columns.begin(), columns.end(), 0);
  for (Index next = predictors; next < data.cols(); next += batch) {
    // The last batch overlaps the one before: equal widths give X the same reflections.
    std::iota(columns.end() - batch, columns.end(), std::min(next, data.cols() - batch));
    const Factor part = fold(data.select(columns), options, runtime);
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

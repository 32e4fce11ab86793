#include "sandwich/scores.h"

#include <array>
#include <cmath>

#include "base/chunks.h"
#include "base/memory.h"
#include "base/row_subset.h"
#include "kernels/products.h"
#include "kernels/vectors.h"
#include "linalg/triangle.h"

namespace lmkit {
namespace {

constexpr Index kWidth = 4;

// At most kWidth columns. A group's sums lie side by side, so a row costs one visit to memory.
void sum_panel(const Scores& scores, GroupCodes groups, Index first, Eigen::Ref<Matrix> sums,
               Runtime& runtime) {
  constexpr Index kAhead = 24;
  const Index rows = scores.x.rows();
  const double scale = 1 / scores.unit;
  Eigen::Matrix<double, kWidth, Eigen::Dynamic> totals(kWidth, groups.count);
  expect_writes(totals.data(), sizeof(double) * totals.size());
  totals.setZero();
  Matrix scratch(std::min(rows, kStreamRows), kWidth);
  Chunks(rows, kStreamRows, 1, 1).for_each_block(0, runtime, [&](RowRange range) {
    std::array<const double*, kWidth> columns{};
    std::array<double, kWidth> shifts{};
    for (Index k = 0; k < kWidth; ++k) {
      const bool is_used = k < sums.cols();
      columns[k] = is_used ? scores.x.read(first + k, range, scratch.col(k).data()) : columns[0];
      shifts[k] = is_used ? scores.shift[first + k] : 0;
    }
    for (Index i = 0; i < range.size; ++i) {
      const Index row = range.begin + i;
      __builtin_prefetch(&totals(0, groups.codes[std::min(row + kAhead, rows - 1)] - 1));
      const double value = scores.values[row] * scale;
      totals.col(groups.codes[row] - 1) +=
          value * Eigen::Vector4d(columns[0][i] - shifts[0], columns[1][i] - shifts[1],
                                  columns[2][i] - shifts[2], columns[3][i] - shifts[3]);
    }
  });
  sums = totals.topRows(sums.cols()).transpose();
}

}  // namespace

// By columns, so that no two threads share a sum.
void sum_scores(const Scores& scores, GroupCodes groups, Eigen::Ref<Matrix> sums,
                Runtime& runtime) {
  const Index cols = scores.x.cols();
  const Index panels = (cols + kWidth - 1) / kWidth;
  const Index rows = scores.x.rows();
  runtime.begin_stage(static_cast<double>(rows * panels));
  runtime.for_each(panels, 4 * static_cast<double>(rows * cols), [&](Index panel) {
    const Index first = cols * panel / panels;
    const Index width = cols * (panel + 1) / panels - first;
    sum_panel(scores, groups, first, sums.middleCols(first, width), runtime);
  });
}

void read_weighted_rows(const Scores& scores, const Index* rows, Eigen::Ref<Matrix> out) {
  const Index size = out.rows();
  const Indices chosen(rows, rows + size);
  const RowSubset x(scores.x, chosen);
  Vector roots = Vector::Ones(size);
  for (Index i = 0; scores.weights != nullptr && i < size; ++i) {
    roots[i] = std::sqrt(scores.weights[rows[i]]);
  }
  for (Index j = 0; j < x.cols(); ++j) {
    double* const column = out.col(j).data();
    shift_and_scale(size, x.read(j, {0, size}, column), scores.shift[j], 1, roots.data(), column);
  }
}

Matrix meat_of(const MatrixView& rows, Runtime& runtime) {
  if (rows.rows() <= rows.cols()) {
    return rows;
  }
  Design columns(rows.rows());
  for (const double* column : column_pointers(rows)) {
    columns.add({Variable{column}});
  }
  return fold(columns, {}, runtime).r;
}

Matrix meat_of_orthonormal(const MatrixView& rows, const MatrixView& r, Runtime& runtime) {
  const Matrix triangle = meat_of(rows, runtime);
  Matrix meat = Matrix::Zero(triangle.rows(), r.cols());
  add_product(column_pointers(triangle), r, meat);
  return meat;
}

}  // namespace lmkit

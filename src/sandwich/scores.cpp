#include "sandwich/scores.h"

#include "base/chunks.h"
#include "kernels/products.h"
#include "linalg/triangle.h"

namespace lmkit {

// A column at a time: its sums then stay in the cache, and no two threads share one.
void sum_scores(const Scores& scores, GroupCodes groups, Eigen::Ref<Matrix> sums,
                Runtime& runtime) {
  const Design& x = scores.x;
  const Chunks whole(x.rows(), kStreamRows, 1, 1);
  const auto size = static_cast<double>(x.rows() * x.cols());
  runtime.begin_stage(size);
  runtime.for_each(x.cols(), 4 * size, [&](Index j) {
    sums.col(j).setZero();
    double* const totals = sums.col(j).data();
    const double shift = scores.shift[j];
    const double scale = 1 / scores.unit;
    Vector scratch(std::min(x.rows(), kStreamRows));
    whole.for_each_block(0, runtime, [&](RowRange range) {
      const double* const column = x.read(j, range, scratch.data());
      const double* const values = scores.values + range.begin;
      const int* const codes = groups.codes + range.begin;
      for (Index i = 0; i < range.size; ++i) {
        totals[codes[i] - 1] += (column[i] - shift) * (values[i] * scale);
      }
    });
  });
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

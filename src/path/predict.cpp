#include "path/predict.h"

#include <algorithm>

#include "base/chunks.h"
#include "base/row_subset.h"
#include "kernels/products.h"

namespace lmkit {

PathPredictor::PathPredictor(const Path& path, Index cols)
    : intercepts_(Eigen::Map<const Vector>(path.intercepts.data(), count(path.intercepts))) {
  Indices place(cols, -1);
  for (const int j : path.columns) {
    place[j] = 0;
  }
  for (Index j = 0; j < cols; ++j) {
    if (place[j] == 0) {
      place[j] = count(used_);
      used_.push_back(j);
    }
  }
  slopes_.setZero(count(used_), intercepts_.size());
  for (Index point = 0; point < intercepts_.size(); ++point) {
    for (Index k = path.starts[point]; k < path.starts[point + 1]; ++k) {
      slopes_(place[path.columns[k]], point) = path.slopes[k];
    }
  }
}

void PathPredictor::add_sparse(const SparseColumns& x, const Indices& rows, Matrix& out) const {
  Indices place(rows.back() - rows.front() + 1, -1);
  for (Index i = 0; i < count(rows); ++i) {
    place[rows[i] - rows.front()] = i;
  }
  Matrix sums = Matrix::Zero(out.cols(), out.rows());
  for (Index k = 0; k < count(used_); ++k) {
    const Vector slopes = slopes_.row(k);
    const int* const end = x.row_of + x.starts[used_[k] + 1];
    for (const int* row = std::lower_bound(x.row_of + x.starts[used_[k]], end, rows.front());
         row != end && *row <= rows.back(); ++row) {
      if (const Index i = place[*row - rows.front()]; i >= 0) {
        sums.col(i) += x.values[row - x.row_of] * slopes;
      }
    }
  }
  out += sums.transpose();
}

Matrix PathPredictor::predict(const Columns& x, const Indices& rows, Runtime& runtime) const {
  Matrix out = intercepts_.transpose().replicate(count(rows), 1);
  if (rows.empty() || used_.empty()) {
    return out;
  }
  if (const auto* sparse = dynamic_cast<const SparseColumns*>(&x)) {
    add_sparse(*sparse, rows, out);
    return out;
  }
  const RowSubset subset(x, rows);
  const Chunks chunks(count(rows), 128, 512);
  const double operations = static_cast<double>(count(rows) * slopes_.size()) / 8;
  runtime.for_each(chunks.size(), operations, [&](Index chunk) {
    Matrix block(std::min<Index>(count(rows), 128), count(used_));
    const std::vector<const double*> columns = column_pointers(block);
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      for (Index k = 0; k < count(used_); ++k) {
        subset.read(used_[k], range, &block(0, k));
      }
      add_product(columns, slopes_, out.middleRows(range.begin, range.size));
    });
  });
  return out;
}

Vector PathPredictor::squared_errors(const Triangle& triangle) const {
  const Matrix& r = triangle.r;
  const Index y = r.cols() - 1;
  std::vector<const double*> columns;
  Vector shift(count(used_));
  for (const Index j : used_) {
    shift[count(columns)] = triangle.shift[j + 1];
    columns.push_back(r.col(j + 1).data());
  }
  Matrix errors = -r.col(y).replicate(1, intercepts_.size());
  add_product(columns, slopes_, errors);
  for (Index point = 0; point < intercepts_.size(); ++point) {
    const double level = intercepts_[point] + shift.dot(slopes_.col(point)) - triangle.shift[y];
    errors(0, point) += r(0, 0) * level;
  }
  return errors.colwise().squaredNorm();
}

}  // namespace lmkit

#include "gls/known.h"

#include "kernels/vectors.h"
#include "linalg/solve.h"

namespace lmkit {

Triangle fold_whitened(const Columns& data, const MatrixView& root, const VectorView& shift,
                       Runtime& runtime) {
  Matrix whitened(data.rows(), data.cols());
  runtime.begin_stage(static_cast<double>(data.cols()));
  runtime.for_each(data.cols(), static_cast<double>(data.cols() * root.size()) / 4, [&](Index j) {
    double* const column = &whitened(0, j);
    subtract(data.rows(), data.read(j, {0, data.rows()}, column), shift[j], column);
    forward_substitute(root, whitened.col(j));
    runtime.advance(1);
  });
  Triangle triangle = fold(Design(whitened), {}, runtime);
  triangle.shift = shift;
  return triangle;
}

}  // namespace lmkit

#include "linalg/solve.h"

#include <algorithm>

#include "kernels/substitution.h"
#include "kernels/vectors.h"

namespace lmkit {

void back_substitute(const MatrixView& r, Eigen::Ref<Vector> b) {
  for (Index j = b.size() - 1; j >= 0; --j) {
    b[j] /= r(j, j);
    add_multiple(j, r.col(j).data(), 0, -b[j], b.data());
  }
}

void forward_substitute(const MatrixView& r, Eigen::Ref<Vector> b) {
  for (Index j = 0; j < b.size(); ++j) {
    b[j] = (b[j] - dot(j, r.col(j).data(), b.data())) / r(j, j);
  }
}

Matrix inverse_triangle(const MatrixView& r, const VectorView& shift, Runtime& runtime) {
  const Index order = r.cols();
  const PackedTriangle triangle(r);
  Matrix inverse(order, order);
  const auto size = static_cast<double>(order);
  runtime.begin_stage(size);
  runtime.for_each(round_up(order, kStrip) / kStrip, size * size * size / 24, [&](Index strip) {
    const Index top = strip * kStrip;
    const Index height = std::min(kStrip, order - top);
    Block block(height, order);
    for (Index i = 0; i < height; ++i) {
      block.column(top + i)[i] = 1;
    }
    triangle.solve_block(block, top);
    for (Index j = 0; j < order; ++j) {
      std::copy_n(block.column(j), height, &inverse(top, j));
    }
    runtime.advance(static_cast<double>(height));
  });
  for (Index j = 1; j < order; ++j) {
    inverse(0, j) -= shift.dot(inverse.col(j));
  }
  return inverse;
}

void for_each_orthonormal_block(const Columns& x, const MatrixView& r, const VectorView& shift,
                                Runtime& runtime,
                                const std::function<void(RowRange, Block&)>& visit) {
  const PackedTriangle triangle(r);
  const Chunks chunks(x.rows(), Block::rows_for(x.cols()), kStreamRows);
  chunks.run(runtime, x.cols() * (x.cols() / 16 + 2), [&](Index chunk) {
    Block block(std::min(x.rows(), Block::rows_for(x.cols())), x.cols());
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      for (Index j = 0; j < x.cols(); ++j) {
        double* const column = block.column(j);
        subtract(range.size, x.read(j, range, column), shift[j], column);
      }
      block.clear_rows_from(range.size);
      triangle.solve_block(block);
      visit(range, block);
    });
  });
}

void row_variances(const Columns& x, const MatrixView& r, const VectorView& shift, double* out,
                   Runtime& runtime) {
  for_each_orthonormal_block(x, r, shift, runtime, [&](RowRange range, Block& block) {
    std::fill_n(out + range.begin, range.size, 0.0);
    for (Index j = 0; j < x.cols(); ++j) {
      add_squares(range.size, block.column(j), out + range.begin);
    }
  });
}

void row_coefficients(const Columns& x, const MatrixView& r, const VectorView& shift,
                      const double* scale, Eigen::Ref<Matrix> out, Runtime& runtime) {
  const Matrix inverse = inverse_triangle(r, shift, runtime).transpose();
  for_each_orthonormal_block(x, r, shift, runtime, [&](RowRange range, Block& block) {
    for (Index j = 0; j < x.cols(); ++j) {
      double* const values = &out(range.begin, j);
      std::fill_n(values, range.size, 0.0);
      for (Index k = j; k < x.cols(); ++k) {
        add_multiple(range.size, block.column(k), 0, inverse(k, j), values);
      }
      shift_and_scale(range.size, values, 0, 1, scale + range.begin, values);
    }
  });
}

}  // namespace lmkit

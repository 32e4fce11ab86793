#include "lad/rows.h"

#include "kernels/simd.h"
#include "kernels/vectors.h"

namespace lmkit {
namespace {

struct Multiply {
  // S packs of rows stay in registers while the columns pass.
  template <int W, Index S>
  LMKIT_INLINE static void tile(const double* x, Index rows, Index cols, const double* b,
                                double* out) {
    using P = Pack<W>;
    P sums[S] = {};
    for (Index j = 0; j < cols; ++j) {
      LMKIT_UNROLL
      for (Index k = 0; k < S; ++k) {
        sums[k].add_product(P::load(x + j * rows + k * W), P::all(b[j]));
      }
    }
    LMKIT_UNROLL
    for (Index k = 0; k < S; ++k) {
      sums[k].store(out + k * W);
    }
  }

  template <int W>
  LMKIT_INLINE static void run(const double* x, Index rows, Index cols, const double* b,
                               double* out) {
    constexpr Index kPacks = 8;
    Index i = 0;
    for (; i + kPacks * W <= rows; i += kPacks * W) {
      tile<W, kPacks>(x + i, rows, cols, b, out + i);
    }
    for (; i + W <= rows; i += W) {
      tile<W, 1>(x + i, rows, cols, b, out + i);
    }
    for (; i < rows; ++i) {
      tile<1, 1>(x + i, rows, cols, b, out + i);
    }
  }
};

}  // namespace

LadRows take_rows(const LadRows& all, const Indices& rows) {
  LadRows part{Matrix(count(rows), all.x.cols()), Vector(count(rows)), Vector(count(rows))};
  const auto gather = [&](const double* from, double* to) {
    for (const Index row : rows) {
      *to++ = from[row];
    }
  };
  for (Index j = 0; j < all.x.cols(); ++j) {
    gather(all.x.col(j).data(), part.x.col(j).data());
  }
  gather(all.y.data(), part.y.data());
  gather(all.norms.data(), part.norms.data());
  return part;
}

void multiply(const Matrix& x, const VectorView& b, Vector& out) {
  out.resize(x.rows());
  dispatch<Multiply>(x.data(), x.rows(), x.cols(), b.data(), out.data());
}

Vector multiply_transposed(const Matrix& x, const VectorView& values) {
  Vector products(x.cols());
  for (Index j = 0; j < x.cols(); ++j) {
    products[j] = dot(x.rows(), x.col(j).data(), values.data());
  }
  return products;
}

Vector residuals_at(const LadRows& rows, const VectorView& b) {
  Vector residuals;
  multiply(rows.x, b, residuals);
  residuals = rows.y - residuals;
  return residuals;
}

}  // namespace lmkit

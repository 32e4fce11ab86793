#include "kernels/substitution.h"

#include "kernels/simd.h"

namespace lmkit {
namespace {

struct Substitute {
  // Solves the panel at column j for S packs of rows, which stay in registers.
  template <int W, Index S>
  LMKIT_INLINE static void solve_tile(double* x, Index stride, const double* r, Index order,
                                      Index first, Index j) {
    using P = Pack<W>;
    P sums[kPanel][S];
    LMKIT_UNROLL
    for (Index at = 0; at < kPanel * S; ++at) {
      sums[at / S][at % S] = P::load(x + (j + at / S) * stride + at % S * W);
    }
    for (Index k = first; k < j; ++k) {
      LMKIT_UNROLL
      for (Index at = 0; at < kPanel * S; ++at) {
        sums[at / S][at % S].add_product(P::load(x + k * stride + at % S * W),
                                         P::all(r[k + (j + at / S) * order]));
      }
    }
    LMKIT_UNROLL
    for (Index at = 0; at < kPanel * S; ++at) {
      const Index c = at / S;
      const double* const r_column = r + j + (j + c) * order;
      P& solved = sums[c][at % S];
      LMKIT_UNROLL
      for (Index k = 0; k < c; ++k) {
        solved.add_product(sums[k][at % S], P::all(r_column[k]));
      }
      solved = solved * P::all(r_column[c]);
      solved.store(x + (j + c) * stride + at % S * W);
    }
  }

  template <int W>
  LMKIT_INLINE static void run(Block* block, const double* r, Index first) {
    constexpr Index kPacks = W == 8 ? 4 : 2;
    for (Index j = first; j < block->cols(); j += kPanel) {
      for (Index row = 0; row < block->rows(); row += kPacks * W) {
        solve_tile<W, kPacks>(block->column(0) + row, block->stride(), r, block->cols(), first, j);
      }
    }
  }
};

}  // namespace

PackedTriangle::PackedTriangle(const MatrixView& r)
    : entries_(Matrix::Zero(round_up(r.cols(), kPanel), round_up(r.cols(), kPanel))) {
  entries_.topLeftCorner(r.cols(), r.cols()) = -r;
  for (Index j = 0; j < r.cols(); ++j) {
    entries_(j, j) = 1 / r(j, j);
  }
}

void PackedTriangle::solve_block(Block& block, Index first) const {
  dispatch<Substitute>(&block, entries_.data(), first / kPanel * kPanel);
}

}  // namespace lmkit

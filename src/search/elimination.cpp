#include "search/elimination.h"

#include "kernels/block.h"
#include "kernels/simd.h"

namespace lmkit {
namespace {

constexpr Index kWidestPack = 8;

// The arrays of one pivot. Those of the next depth follow `size` entries later.
struct Pivot {
  Index size;
  Index depth;
  const double* original;
  const double* multipliers;
  double* columns;
  double* diagonal;
  double* right_side;
  double* next_values;
  double inverse;
  double slope;
};

// Only the pivot's own column is brought up to date: the rest of the matrix is rarely needed.
struct Eliminate {
  template <int W, int kPacks>
  LMKIT_INLINE static void strip(const Pivot& pivot, Index first) {
    using P = Pack<W>;
    P column[kPacks];
    LMKIT_UNROLL
    for (Index k = 0; k < kPacks; ++k) {
      column[k] = P::load(pivot.original + first + k * W);
    }
    double* earlier = pivot.columns + first;
    for (Index e = 0; e < pivot.depth; ++e, earlier += pivot.size) {
      const P multiplier = P::all(pivot.multipliers[e]);
      LMKIT_UNROLL
      for (Index k = 0; k < kPacks; ++k) {
        column[k].add_product(P::load(earlier + k * W), multiplier);
      }
    }
    LMKIT_UNROLL
    for (Index k = 0; k < kPacks; ++k) {
      const Index i = first + k * W;
      const P diagonal =
          P::load(pivot.diagonal + i) - column[k] * column[k] * P::all(pivot.inverse);
      const P right_side = P::load(pivot.right_side + i) - column[k] * P::all(pivot.slope);
      column[k].store(earlier + k * W);
      diagonal.store(pivot.diagonal + pivot.size + i);
      right_side.store(pivot.right_side + pivot.size + i);
      P{(right_side * right_side).lanes / diagonal.lanes}.store(pivot.next_values + i);
    }
  }

  template <int W>
  LMKIT_INLINE static void run(const Pivot* arrays) {
    const Pivot pivot = *arrays;
    Index i = 0;
    for (; i + Index{4} * W <= pivot.size; i += Index{4} * W) {
      strip<W, 4>(pivot, i);
    }
    for (; i + Index{2} * W <= pivot.size; i += Index{2} * W) {
      strip<W, 2>(pivot, i);
    }
    for (; i < pivot.size; i += W) {
      strip<W, 1>(pivot, i);
    }
  }
};

}  // namespace

Elimination::Elimination(const Matrix& a, const Vector& b, Index max_depth)
    : a_(Matrix::Zero(round_up(b.size(), kWidestPack), b.size())),
      columns_(Matrix::Zero(a_.rows(), max_depth + 1)),
      diagonals_(Matrix::Ones(a_.rows(), max_depth + 1)),
      right_sides_(columns_),
      values_(columns_),
      inverse_pivots_(max_depth),
      multipliers_(max_depth) {
  a_.topRows(b.size()) = a;
  diagonals_.col(0).head(b.size()) = a.diagonal();
  right_sides_.col(0).head(b.size()) = b;
  values_.col(0).head(b.size()) = b.cwiseAbs2().cwiseQuotient(a.diagonal());
}

void Elimination::eliminate(Index depth, Index pivot) {
  for (Index e = 0; e < depth; ++e) {
    multipliers_[e] = -columns_(pivot, e) * inverse_pivots_[e];
  }
  const double inverse = 1 / diagonals_(pivot, depth);
  inverse_pivots_[depth] = inverse;
  const Pivot arrays{a_.rows(),
                     depth,
                     &a_(0, pivot),
                     multipliers_.data(),
                     columns_.data(),
                     &diagonals_(0, depth),
                     &right_sides_(0, depth),
                     &values_(0, depth + 1),
                     inverse,
                     right_sides_(pivot, depth) * inverse};
  dispatch<Eliminate>(&arrays);
}

}  // namespace lmkit

// Column j of [R; block] is zero below the diagonal but for the block, so its reflection is
// I - tau u u' with u = (head, v): one entry in row j of R, and the block's column v as it stands.
// The reflections of a panel of columns are found together and applied to the rest in one sweep.
#include "kernels/householder.h"

#include "kernels/reflector.h"
#include "kernels/simd.h"

namespace lmkit {
namespace {

struct Panel {
  double* v;  // The first column in the block
  double* r;  // The first diagonal entry of R
  Index rows;
  Index stride;
  Index order;
  double head[kPanel];
  double tau[kPanel];
  double gram[kPanel][kPanel];  // gram[i][k] is v_i . v_k, for k < i
};

// Hands out the columns of the next block, one for each sweep to fetch while it computes. The
// tiles take as many as they can, since their sweeps are the longer ones.
struct Upcoming {
  const double* const* column;
  const double* const* end;
  const double* cached;
  Index left_for_panels;

  LMKIT_INLINE const double* next() { return column == end ? cached : *column++; }
  LMKIT_INLINE const double* next_for_panel() { return left_for_panels-- > 0 ? next() : cached; }
};

// Adds multiples[k] times column I - 1 to each later column k of the panel, and in the same sweep
// takes the products of column I with every column.
template <int W, int I>
LMKIT_INLINE void sweep_panel(const Panel& panel, const double* multiples, const double* upcoming,
                              double* products) {
  using P = Pack<W>;
  P sums[kPanel] = {};
  P multipliers[kPanel];
  LMKIT_UNROLL
  for (Index k = 0; k < kPanel; ++k) {
    multipliers[k] = P::all(multiples[k]);
  }
  double* const v = panel.v;
  const Index stride = panel.stride;
  for (Index row = 0, rows = panel.rows; row < rows; row += W) {
    __builtin_prefetch(upcoming + row, 0, 2);
    P x[kPanel];
    LMKIT_UNROLL
    for (Index k = 0; k < kPanel; ++k) {
      x[k] = P::load(v + k * stride + row);
    }
    if constexpr (I > 0) {
      LMKIT_UNROLL
      for (Index k = I; k < kPanel; ++k) {
        x[k].add_product(multipliers[k], x[I - 1]);
        x[k].store(v + k * stride + row);
      }
    }
    LMKIT_UNROLL
    for (Index k = 0; k < kPanel; ++k) {
      sums[k].add_product(x[I], x[k]);
    }
  }
  LMKIT_UNROLL
  for (Index k = 0; k < kPanel; ++k) {
    products[k] = sums[k].sum();
  }
}

// Finds the reflections of columns I and later of the panel.
template <int W, int I>
LMKIT_INLINE void reflect_panel(Panel& panel, double* multiples, Upcoming& upcoming) {
  double* const products = panel.gram[I];
  sweep_panel<W, I>(panel, multiples, upcoming.next_for_panel(), products);
  double* const r_row = panel.r + I * panel.order;
  const Reflector reflector = reflector_of(r_row[I], products[I]);
  panel.head[I] = reflector.head;
  panel.tau[I] = reflector.tau;
  r_row[I] = reflector.image;
  if constexpr (I + 1 < kPanel) {
    for (Index k = I + 1; k < kPanel; ++k) {
      multiples[k] = -panel.tau[I] * (panel.head[I] * r_row[k] + products[k]);
      r_row[k] += multiples[k] * panel.head[I];
    }
    reflect_panel<W, I + 1>(panel, multiples, upcoming);
  }
}

// Applies the panel's reflections to the C columns that start `offset` columns after its first.
template <int W, Index C>
LMKIT_INLINE void reflect_tile(const Panel& panel, Index offset, const double* upcoming) {
  using P = Pack<W>;
  const double* const v = panel.v;
  const Index stride = panel.stride;
  const Index rows = panel.rows;
  double* const tile = panel.v + offset * stride;

  P sums[kPanel][C] = {};
  for (Index row = 0; row < rows; row += W) {
    LMKIT_UNROLL
    for (Index i = 0; i < kPanel; ++i) {
      LMKIT_UNROLL
      for (Index c = 0; c < C; ++c) {
        sums[i][c].add_product(P::load(v + i * stride + row), P::load(tile + c * stride + row));
      }
    }
  }

  // Each reflection sees the tile as the earlier ones left it; the Gram matrix accounts for that.
  Pack<C> multiples[kPanel];
  P multipliers[kPanel][C];
  LMKIT_UNROLL
  for (Index i = 0; i < kPanel; ++i) {
    double* const r_row = panel.r + i * panel.order + offset;
    Pack<C> r_entries = Pack<C>::load(r_row);
    Pack<C> products = {};
    LMKIT_UNROLL
    for (Index c = 0; c < C; ++c) {
      products.lanes[c] = sums[i][c].sum();
    }
    products.add_product(Pack<C>::all(panel.head[i]), r_entries);
    LMKIT_UNROLL
    for (Index k = 0; k < i; ++k) {
      products.add_product(Pack<C>::all(panel.gram[i][k]), multiples[k]);
    }
    multiples[i] = products * Pack<C>::all(-panel.tau[i]);
    r_entries.add_product(multiples[i], Pack<C>::all(panel.head[i]));
    r_entries.store(r_row);
    LMKIT_UNROLL
    for (Index c = 0; c < C; ++c) {
      multipliers[i][c] = P::all(multiples[i].lanes[c]);
    }
  }

  for (Index row = 0; row < rows; row += W) {
    __builtin_prefetch(upcoming + row, 0, 2);
    P reflectors[kPanel];
    LMKIT_UNROLL
    for (Index i = 0; i < kPanel; ++i) {
      reflectors[i] = P::load(v + i * stride + row);
    }
    LMKIT_UNROLL
    for (Index c = 0; c < C; ++c) {
      P x = P::load(tile + c * stride + row);
      LMKIT_UNROLL
      for (Index i = 0; i < kPanel; ++i) {
        x.add_product(multipliers[i][c], reflectors[i]);
      }
      x.store(tile + c * stride + row);
    }
  }
}

struct Fold {
  template <int W>
  LMKIT_INLINE static void run(Block* block, double* r, const double* const* columns) {
    // As many columns at once as the registers hold.
    constexpr Index kTile = W == 8 ? 4 : 2;
    const Index order = block->cols();
    const Index panels = order / kPanel;
    const Index tiles = panels * (panels - 1) / 2 * (kPanel / kTile);
    Upcoming upcoming{columns, columns + order, block->column(0), order - tiles};
    for (Index j = 0; j < order; j += kPanel) {
      Panel panel{
          block->column(j), r + j * (order + 1), block->rows(), block->stride(), order, {}, {}, {}};
      double multiples[kPanel] = {};
      reflect_panel<W, 0>(panel, multiples, upcoming);
      // Triangles and sorted dummies have whole panels of zeros.
      if (panel.tau[0] + panel.tau[1] + panel.tau[2] + panel.tau[3] == 0) {
        continue;
      }
      for (Index offset = kPanel; j + offset < order; offset += kTile) {
        reflect_tile<W, kTile>(panel, offset, upcoming.next());
      }
    }
  }
};

}  // namespace

void fold_block(Block& block, double* r, const double* const* upcoming) {
  dispatch<Fold>(&block, r, upcoming);
}

}  // namespace lmkit

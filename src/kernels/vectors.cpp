#include "kernels/vectors.h"

#include "kernels/simd.h"

namespace lmkit {
namespace {

// Asks for what lies a block further on. An address past the array's end is simply ignored.
LMKIT_INLINE void fetch_ahead(const double* x) {
  constexpr Index kDistance = 256;
  __builtin_prefetch(x + kDistance, 0, 2);
}

struct ShiftAndScale {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* x, double shift, double scale,
                              const double* row_scale, double* out) {
    using P = Pack<W>;
    const P value = (P::load(x + i) - P::all(shift)) * P::all(scale);
    (row_scale == nullptr ? value : value * P::load(row_scale + i)).store(out + i);
  }
};

struct Subtract {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* x, double shift, double* out) {
    fetch_ahead(x + i);
    (Pack<W>::load(x + i) - Pack<W>::all(shift)).store(out + i);
  }
};

struct AddMultiple {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* x, double shift, double coefficient,
                              double* out) {
    using P = Pack<W>;
    fetch_ahead(x + i);
    P total = P::load(out + i);
    total.add_product(P::load(x + i) - P::all(shift), P::all(coefficient));
    total.store(out + i);
  }
};

struct AddSquares {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* x, double* out) {
    using P = Pack<W>;
    P total = P::load(out + i);
    total.add_product(P::load(x + i), P::load(x + i));
    total.store(out + i);
  }
};

// The sum of x * y, where y is an array or, with kTimesZero, 0.
template <bool kTimesZero>
struct Dot {
  template <int W>
  LMKIT_INLINE static double run(Index size, const double* x, const double* y) {
    using P = Pack<W>;
    constexpr Index kChains = 4;
    P sums[kChains] = {};
    Index i = 0;
    for (; i + kChains * W <= size; i += kChains * W) {
      LMKIT_UNROLL
      for (Index k = 0; k < kChains; ++k) {
        sums[k].add_product(P::load(x + i + k * W), kTimesZero ? P{} : P::load(y + i + k * W));
      }
    }
    for (; i + W <= size; i += W) {
      sums[0].add_product(P::load(x + i), kTimesZero ? P{} : P::load(y + i));
    }
    double total = ((sums[0] + sums[1]) + (sums[2] + sums[3])).sum();
    for (; i < size; ++i) {
      total += x[i] * (kTimesZero ? 0 : y[i]);
    }
    return total;
  }
};

}  // namespace

void shift_and_scale(Index size, const double* x, double shift, double scale,
                     const double* row_scale, double* out) {
  dispatch<Elementwise<ShiftAndScale>>(size, x, shift, scale, row_scale, out);
}

void subtract(Index size, const double* x, double shift, double* out) {
  dispatch<Elementwise<Subtract>>(size, x, shift, out);
}

void add_multiple(Index size, const double* x, double shift, double coefficient, double* out) {
  dispatch<Elementwise<AddMultiple>>(size, x, shift, coefficient, out);
}

void add_squares(Index size, const double* x, double* out) {
  dispatch<Elementwise<AddSquares>>(size, x, out);
}

double dot(Index size, const double* x, const double* y) {
  return dispatch<Dot<false>>(size, x, y);
}

// Zero times a number is zero, and zero times anything else is NaN.
bool all_finite(Index size, const double* x) { return dispatch<Dot<true>>(size, x, x) == 0; }

}  // namespace lmkit

#include "boxcox/columns.h"

#include <cmath>

#include "kernels/simd.h"

namespace lmkit {
namespace {

// (exp(x) - 1) / lambda for x = lambda * log(y). With x = k log(2) + r and r small, the numerator
// is 2^k (exp(r) - 1) + 2^k - 1, which loses no digits near 0.
struct Transform {
  template <int W>
  LMKIT_INLINE static void at(Index i, const double* log_y, double lambda, double* out) {
    using P = Pack<W>;
    // Adding it rounds to a whole number, which then stands in the lowest bits.
    const P rounder = P::all(0x1.8p52);
    const P x = P::load(log_y + i) * P::all(lambda);
    const P rounded = x * P::all(1.4426950408889634) + rounder;
    const P k = rounded - rounder;
    // log(2) in two parts, the first of which multiplies without rounding
    const P r = x - k * P::all(0x1.62e42feep-1) - k * P::all(0x1.a39ef35793c76p-33);
    P series = P::all(1);
    LMKIT_UNROLL
    for (int term = 13; term > 1; --term) {
      series = P::all(1) + series * (r * P::all(1.0 / term));
    }
    const auto bits = (reinterpret_cast<typename P::Bits>(rounded.lanes) + 1023U) << 52U;
    const P power{reinterpret_cast<typename P::Lanes>(bits)};
    ((power * (series * r) + (power - P::all(1))) * P::all(1 / lambda)).store(out + i);
  }
};

}  // namespace

const double* BoxCoxColumns::read(Index column, RowRange range, double* scratch) const {
  if (column < x_.cols()) {
    return x_.read(column, range, scratch);
  }
  const double lambda = lambdas_[column - x_.cols()];
  if (std::abs(lambda) < 1e-20) {
    return log_y_ + range.begin;
  }
  dispatch<Elementwise<Transform>>(range.size, log_y_ + range.begin, lambda, scratch);
  return scratch;
}

}  // namespace lmkit

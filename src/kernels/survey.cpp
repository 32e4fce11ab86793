#include "kernels/survey.h"

#include "kernels/simd.h"

namespace lmkit {
namespace {

template <int W>
struct Tally {
  using P = Pack<W>;
  using Lanes = typename P::Lanes;
  using Bits = typename P::Bits;

  LMKIT_INLINE static P abs(const P& x) {
    return {reinterpret_cast<Lanes>(reinterpret_cast<Bits>(x.lanes) & (~std::uint64_t{0} >> 1U))};
  }
  LMKIT_INLINE static P max(const P& a, const P& b) {
    return {a.lanes < b.lanes ? b.lanes : a.lanes};
  }

  // Adding 2^52 rounds to a whole number, and from there on every number is one.
  LMKIT_INLINE static P distance_to_whole(const P& size) {
    const P limit = P::all(0x1p52);
    const P below{size.lanes < limit.lanes ? size.lanes : limit.lanes};
    return abs(((below + limit) - limit) - below);
  }

  LMKIT_INLINE static P nearest_single(const P& size) {
    constexpr std::uint64_t kHalf = std::uint64_t{1} << 28U;
    return {
        reinterpret_cast<Lanes>((reinterpret_cast<Bits>(size.lanes) + kHalf) & ~(2 * kHalf - 1))};
  }

  LMKIT_INLINE void add(const P& x, const P& scale, const P& tolerance) {
    const P size = abs(x);
    const P zero = {};
    count.lanes += size.lanes > zero.lanes ? P::all(1).lanes : zero.lanes;
    squares.add_product(size, size);
    largest = max(largest, size);
    negated_smallest =
        max(negated_smallest, {size.lanes > zero.lanes ? -size.lanes : negated_smallest.lanes});
    single_gap = max(single_gap, abs(size - nearest_single(size)));
    off_whole = max(off_whole, distance_to_whole(size));
    off_grid = max(off_grid, distance_to_whole(size * scale) - size * scale * tolerance);
  }

  P count;
  P squares;
  P negated_smallest;
  P largest;
  P single_gap;
  P off_whole;
  P off_grid;
};

template <int W>
LMKIT_INLINE double largest_lane(const Pack<W>& values) {
  double largest = values.lanes[0];
  for (int k = 1; k < W; ++k) {
    largest = values.lanes[k] > largest ? values.lanes[k] : largest;
  }
  return largest;
}

struct SurveyKernel {
  template <int W>
  LMKIT_INLINE static Survey run(Index size, const double* x, double scale, double tolerance) {
    using P = Pack<W>;
    Tally<W> tally = {};
    tally.negated_smallest = P::all(-std::numeric_limits<double>::infinity());
    Index i = 0;
    for (; i + W <= size; i += W) {
      tally.add(P::load(x + i), P::all(scale), P::all(tolerance));
    }
    P rest = {};
    for (int k = 0; i + k < size; ++k) {
      rest.lanes[k] = x[i + k];
    }
    tally.add(rest, P::all(scale), P::all(tolerance));
    return {tally.count.sum(),
            tally.squares.sum(),
            -largest_lane(tally.negated_smallest),
            largest_lane(tally.largest),
            largest_lane(tally.single_gap),
            largest_lane(tally.off_whole) == 0,
            largest_lane(tally.off_grid) == 0};
  }
};

}  // namespace

Survey survey(Index size, const double* x, double scale, double tolerance) {
  return dispatch<SurveyKernel>(size, x, scale, tolerance);
}

}  // namespace lmkit

// Division, choice, exp() and log() on packs, for use inside kernels: see simd.h. The results of
// exp() and log() are within two units of the last place, with the C library's special values.
#pragma once

#include <limits>

#include "kernels/simd.h"

namespace lmkit {

template <int W>
LMKIT_INLINE Pack<W> operator/(const Pack<W>& a, const Pack<W>& b) {
  return {a.lanes / b.lanes};
}

// a < b ? yes : no, in each lane.
template <int W>
LMKIT_INLINE Pack<W> if_less(const Pack<W>& a, const Pack<W>& b, const Pack<W>& yes,
                             const Pack<W>& no) {
  return {a.lanes < b.lanes ? yes.lanes : no.lanes};
}

// x != 0 ? value : 0, so that a weight of 0 also removes a value that is not finite.
template <int W>
LMKIT_INLINE Pack<W> unless_zero(const Pack<W>& x, const Pack<W>& value) {
  const typename Pack<W>::Lanes zero = {};
  return {x.lanes != zero ? value.lanes : zero};
}

// These two keep a NaN.
template <int W>
LMKIT_INLINE Pack<W> at_least(const Pack<W>& x, double limit) {
  return if_less(x, Pack<W>::all(limit), Pack<W>::all(limit), x);
}

template <int W>
LMKIT_INLINE Pack<W> at_most(const Pack<W>& x, double limit) {
  return if_less(Pack<W>::all(limit), x, Pack<W>::all(limit), x);
}

namespace elementary {

// Adding this rounds to a whole number, which the last bits of the sum then hold.
inline constexpr double kRounder = 0x1.8p52;
// log(2) in two parts. Whole multiples of the first are exact.
inline constexpr double kLog2High = 0x1.62e42feep-1;
inline constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

// The highest power's coefficient comes first.
template <int W, int N>
LMKIT_INLINE Pack<W> polynomial(const Pack<W>& x, const double (&coefficients)[N]) {
  Pack<W> value = Pack<W>::all(coefficients[0]);
  LMKIT_UNROLL
  for (int k = 1; k < N; ++k) {
    value.lanes = value.lanes * x.lanes + coefficients[k];
  }
  return value;
}

// 2^k for a whole k in the range of normal doubles.
template <int W>
LMKIT_INLINE Pack<W> power_of_two(const Pack<W>& k) {
  using P = Pack<W>;
  return {(typename P::Lanes)((typename P::Bits)(k.lanes + (kRounder + 1023)) << 52)};
}

}  // namespace elementary

// exp(x) = 2^k exp(r), with r so small that Taylor's series serves.
template <int W>
LMKIT_INLINE Pack<W> exp(const Pack<W>& value) {
  using namespace elementary;
  using P = Pack<W>;
  constexpr double kSeries[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
                                1.0 / 362880,     1.0 / 40320,     1.0 / 5040,     1.0 / 720,
                                1.0 / 120,        1.0 / 24,        1.0 / 6,        1.0 / 2,
                                1.0 / 1,          1.0 / 1};
  const P x = at_most(at_least(value, -746), 710);
  const P k = {(x.lanes * 0x1.71547652b82fep0 + kRounder) - kRounder};
  const P r = {(x.lanes - k.lanes * kLog2High) - k.lanes * kLog2Low};
  const P half = {(k.lanes * 0.5 + kRounder) - kRounder};
  return polynomial(r, kSeries) * power_of_two(half) * power_of_two(k - half);
}

// log(2^k (1 + f)) = k log(2) + 2 atanh(s), with s = f / (2 + f) and 1 + f within sqrt(2) of 1.
template <int W>
LMKIT_INLINE Pack<W> log(const Pack<W>& x) {
  using namespace elementary;
  using P = Pack<W>;
  using Lanes = typename P::Lanes;
  using Bits = typename P::Bits;
  using Limits = std::numeric_limits<double>;
  constexpr double kSeries[] = {2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13,
                                2.0 / 11, 2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3};
  constexpr std::uint64_t kOne = 0x3ff0000000000000;
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  const P smallest = P::all(Limits::min());
  const Bits bits = (Bits)if_less(x, smallest, x * P::all(0x1p54), x).lanes + (kOne - kRootHalf);
  const P exponent = {(Lanes)((bits >> 52) | (Bits)P::all(0x1p52).lanes) - (0x1p52 + 1023)};
  const P k = if_less(x, smallest, exponent - P::all(54), exponent);
  const P f = {(Lanes)((bits << 12 >> 12) + kRootHalf) - 1.0};
  const P s = f / (f + P::all(2));
  const P tail = s * (f - s * s * polynomial(s * s, kSeries));
  const P value = k * P::all(kLog2High) + (f - (tail - k * P::all(kLog2Low)));
  const P infinity = P::all(Limits::infinity());
  const P special =
      if_less(x, P{}, P::all(Limits::quiet_NaN()), if_less(x, smallest, P{} - infinity, x));
  return if_less(P{}, if_less(x, infinity, x, P{}), value, special);
}

}  // namespace lmkit

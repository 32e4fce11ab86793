// How far rounding may have moved a value, judged from its bits.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "base/types.h"

namespace lmkit {

// Within `radius`, another value may be the same number. Beyond `margin` it is clearly another.
// The wider the band between them, the less often chance leaves it empty.
struct Rounding {
  double radius = 0;
  double margin = 0;

  Rounding operator+(Rounding other) const {
    return {radius + other.radius, margin + other.margin};
  }
};

// The value of the lowest bit that is set in a positive, finite number.
inline double lowest_bit(double size) {
  constexpr std::uint64_t kFraction = (std::uint64_t{1} << 52) - 1;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &size, sizeof bits);
  bits = (bits & kFraction) == 0 ? 0 : bits & (bits - 1);
  double rest = 0;
  std::memcpy(&rest, &bits, sizeof rest);
  return size - rest;
}

// `largest` is the largest finite size in the data.
inline Rounding rounding_of(double value, double largest) {
  constexpr double kLargestExactInteger = 0x1p53;
  const double size = std::abs(value);
  if (size == 0 || std::isinf(size)) {
    return {};
  }
  // A difference has the error of the larger numbers that it came from, and ends in zeros where
  // their bits ended. Short fractions, single precision and the fractions of a timestamp end early
  // too, but far earlier. The second test is for a difference of which only the error is left.
  const double unit = lowest_bit(size);
  if (unit <= 0x1p-26 && (unit <= 0x1p-26 * size || unit <= 0x1p-40 * largest)) {
    return {4 * unit, 0x1p16 * unit};
  }
  if (unit >= 0x1p-4 && size <= kLargestExactInteger) {
    return {};
  }
  return {kEpsilon * size, 0x1p8 * kEpsilon * size};
}

}  // namespace lmkit

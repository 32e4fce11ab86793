#include "kernels/bfloat16.h"

#include <algorithm>
#include <cstring>

#include "kernels/block.h"
#include "kernels/simd.h"

namespace lmkit {
namespace {

constexpr std::uint32_t kUpperHalf = 0xFFFF0000;
constexpr Index kWidestPack = 16;

// As VectorTypes: 2 W floats take the room of W doubles.
template <int W>
struct FloatTypes;
#define LMKIT_FLOAT_TYPES(W)                                                                  \
  template <>                                                                                 \
  struct FloatTypes<W> {                                                                      \
    using Floats __attribute__((vector_size(8 * (W)), aligned(4), may_alias)) = float;        \
    using Words __attribute__((vector_size(8 * (W)), aligned(4), may_alias)) = std::uint32_t; \
  }
LMKIT_FLOAT_TYPES(2);
LMKIT_FLOAT_TYPES(4);
LMKIT_FLOAT_TYPES(8);

struct Bfloat16Dot {
  template <int W>
  LMKIT_INLINE static double run(Index words, const std::uint32_t* x, const float* y) {
    using Floats = typename FloatTypes<W>::Floats;
    using Words = typename FloatTypes<W>::Words;
    constexpr Index kLanes = Index{2} * W;
    constexpr Index kAhead = 512;  // Into the next column, or past the end, which does no harm
    Floats first = {};
    Floats second = {};
    for (Index i = 0; i < words; i += kLanes) {
      __builtin_prefetch(x + i + kAhead);
      const Words packed = *reinterpret_cast<const Words*>(x + i);
      first +=
          reinterpret_cast<Floats>(packed & kUpperHalf) * *reinterpret_cast<const Floats*>(y + i);
      second +=
          reinterpret_cast<Floats>(packed << 16) * *reinterpret_cast<const Floats*>(y + words + i);
    }
    first += second;
    Pack<W> sums = {};
    LMKIT_UNROLL
    for (Index k = 0; k < W; ++k) {
      sums.lanes[k] = first[k] + first[k + W];
    }
    return sums.sum();
  }
};

LMKIT_INLINE std::uint32_t rounded_upper_half(double value) {
  const auto single = static_cast<float>(value);
  std::uint32_t bits = 0;
  std::memcpy(&bits, &single, sizeof bits);
  return (bits + 0x8000) & kUpperHalf;
}

// Runs of a fixed length, which the compiler turns into vector instructions.
struct PackPairs {
  template <int W>
  LMKIT_INLINE static void run(Index words, const double* upper, const double* lower,
                               std::uint32_t* out) {
    for (Index first = 0; first < words; first += kWidestPack) {
      for (Index i = 0; i < kWidestPack; ++i) {
        out[first + i] =
            rounded_upper_half(upper[first + i]) | rounded_upper_half(lower[first + i]) >> 16;
      }
    }
  }
};

}  // namespace

Bfloat16Columns::Bfloat16Columns(Index rows, Index cols)
    : rows_(rows), words_(round_up((rows + 1) / 2, kWidestPack)), data_(words_, cols) {}

void Bfloat16Columns::store(Index column, const double* values) {
  std::uint32_t* const out = &data_(0, column);
  const Index full = std::max<Index>(rows_ - words_, 0) / kWidestPack * kWidestPack;
  dispatch<PackPairs>(full, values, values + std::min(words_, rows_), out);
  for (Index i = full; i < words_; ++i) {
    out[i] = (i < rows_ ? rounded_upper_half(values[i]) : 0) |
             (words_ + i < rows_ ? rounded_upper_half(values[words_ + i]) >> 16 : 0);
  }
}

std::vector<float> Bfloat16Columns::prepare(const double* values) const {
  std::vector<float> prepared(2 * words_);
  std::transform(values, values + rows_, prepared.begin(),
                 [](double value) { return static_cast<float>(value); });
  return prepared;
}

double Bfloat16Columns::dot(Index column, const std::vector<float>& prepared) const {
  return dispatch<Bfloat16Dot>(words_, &data_(0, column), prepared.data());
}

// Eight significant bits, and then a sum in single precision.
double Bfloat16Columns::relative_error() const {
  return 0x1p-8 + 0x1p-23 * static_cast<double>(rows_ + 8);
}

}  // namespace lmkit

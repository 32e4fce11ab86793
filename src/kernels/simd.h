// Vector arithmetic of any width, and the choice of width at load.
//
// A kernel is a struct with `template <int W> LMKIT_INLINE static ... run(...)`, written with
// Pack<W>. dispatch<Kernel>(...) compiles it once for each instruction set and calls the one in
// use. All that a kernel calls must be LMKIT_INLINE, or it is compiled for the plain processor.
#pragma once

#include <cstdint>
#include <vector>

#include "base/types.h"

#define LMKIT_INLINE __attribute__((always_inline)) inline
#define LMKIT_UNROLL _Pragma("GCC unroll 16")

// MinGW misaligns the AVX registers that it spills (GCC bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define LMKIT_HAS_WIDE_KERNELS 1
#endif

namespace lmkit {

// The widths, in doubles, that this processor runs: the widest first.
std::vector<int> supported_widths();
int kernel_width();
// For tests and benchmarks. The width must be a supported one.
void set_kernel_width(int width);

// GCC loses a vector_size that depends on a template's argument, so each width is spelt out.
template <int W>
struct VectorTypes;
#define LMKIT_VECTOR_TYPES(W)                                                           \
  template <>                                                                           \
  struct VectorTypes<W> {                                                               \
    using Lanes __attribute__((vector_size(8 * (W)))) = double;                         \
    using Bits __attribute__((vector_size(8 * (W)))) = std::uint64_t;                   \
    using Memory __attribute__((vector_size(8 * (W)), aligned(8), may_alias)) = double; \
  }
LMKIT_VECTOR_TYPES(1);
LMKIT_VECTOR_TYPES(2);
LMKIT_VECTOR_TYPES(4);
LMKIT_VECTOR_TYPES(8);

template <int W>
struct Pack {
  using Lanes = typename VectorTypes<W>::Lanes;
  using Bits = typename VectorTypes<W>::Bits;
  using Memory = typename VectorTypes<W>::Memory;
  Lanes lanes;

  LMKIT_INLINE static Pack load(const double* from) {
    return {*reinterpret_cast<const Memory*>(from)};
  }
  LMKIT_INLINE static Pack all(double value) {
#ifdef __clang__
    return {value - Lanes{}};
#else
    // GCC would build the sum lane by lane, not yet knowing the instruction set.
    Lanes first = {};
    first[0] = value;
    return {__builtin_shuffle(first, Bits{})};
#endif
  }
  LMKIT_INLINE void store(double* to) const { *reinterpret_cast<Memory*>(to) = lanes; }

  LMKIT_INLINE Pack operator+(const Pack& other) const { return {lanes + other.lanes}; }
  LMKIT_INLINE Pack operator-(const Pack& other) const { return {lanes - other.lanes}; }
  LMKIT_INLINE Pack operator*(const Pack& other) const { return {lanes * other.lanes}; }
  // One expression, so that every compiler fuses it where the processor can.
  LMKIT_INLINE void add_product(const Pack& a, const Pack& b) { lanes += a.lanes * b.lanes; }

  LMKIT_INLINE double sum() const {
    if constexpr (W == 8) {
      const Pack<4> low{{lanes[0], lanes[1], lanes[2], lanes[3]}};
      return (low + Pack<4>{{lanes[4], lanes[5], lanes[6], lanes[7]}}).sum();
    } else if constexpr (W == 4) {
      return (Pack<2>{{lanes[0], lanes[1]}} + Pack<2>{{lanes[2], lanes[3]}}).sum();
    } else if constexpr (W == 2) {
      return lanes[0] + lanes[1];
    } else {
      return lanes[0];
    }
  }
};

// Calls Step::at<W>(i, ...) on whole packs of 0, ..., size - 1, and Step::at<1> on the rest.
template <typename Step>
struct Elementwise {
  template <int W, typename... Arguments>
  LMKIT_INLINE static void run(Index size, Arguments... arguments) {
    Index i = 0;
    for (; i + W <= size; i += W) {
      Step::template at<W>(i, arguments...);
    }
    for (; i < size; ++i) {
      Step::template at<1>(i, arguments...);
    }
  }
};

#ifdef LMKIT_HAS_WIDE_KERNELS
template <typename Kernel, typename... Arguments>
__attribute__((target("avx512f,avx512dq,avx512vl,avx2,fma"))) auto run_avx512(
    Arguments... arguments) {
  return Kernel::template run<8>(arguments...);
}

template <typename Kernel, typename... Arguments>
__attribute__((target("avx2,fma"))) auto run_avx2(Arguments... arguments) {
  return Kernel::template run<4>(arguments...);
}
#endif

template <typename Kernel, typename... Arguments>
auto dispatch(Arguments... arguments) {
#ifdef LMKIT_HAS_WIDE_KERNELS
  const int width = kernel_width();
  if (width == 8) {
    return run_avx512<Kernel>(arguments...);
  }
  if (width == 4) {
    return run_avx2<Kernel>(arguments...);
  }
#endif
  return Kernel::template run<2>(arguments...);
}

}  // namespace lmkit

#include "kernels/simd.h"

namespace lmkit {

std::vector<int> supported_widths() {
  std::vector<int> widths;
#ifdef LMKIT_HAS_WIDE_KERNELS
  __builtin_cpu_init();
#ifndef __APPLE__  // Intel Macs stay with AVX2.
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    widths.push_back(8);
  }
#endif
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    widths.push_back(4);
  }
#endif
  widths.push_back(2);
  return widths;
}

namespace {
int width_in_use = supported_widths().front();
}  // namespace

int kernel_width() { return width_in_use; }

void set_kernel_width(int width) { width_in_use = width; }

}  // namespace lmkit

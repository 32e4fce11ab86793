#include "kernels/rotation.h"

#include "kernels/simd.h"

namespace lmkit {
namespace {

struct Rotate {
  template <int W>
  LMKIT_INLINE static void at(Index i, double cosine, double sine, double* x, double* y) {
    using P = Pack<W>;
    const P upper = P::load(x + i);
    const P lower = P::load(y + i);
    (upper * P::all(cosine) + lower * P::all(sine)).store(x + i);
    (lower * P::all(cosine) - upper * P::all(sine)).store(y + i);
  }
};

}  // namespace

void rotate(Index size, double cosine, double sine, double* x, double* y) {
  dispatch<Elementwise<Rotate>>(size, cosine, sine, x, y);
}

}  // namespace lmkit

// The Givens rotation of two rows.
#pragma once

#include "base/types.h"

namespace lmkit {

// (x, y) becomes (cosine x + sine y, cosine y - sine x).
void rotate(Index size, double cosine, double sine, double* x, double* y);

}  // namespace lmkit

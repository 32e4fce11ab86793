// The fold: where a fit spends its time.
#pragma once

#include "kernels/block.h"

namespace lmkit {

// Replaces the upper triangle R by that of the QR decomposition of [R; block], and overwrites the
// block. R is row-major, of order block.cols(). Squares of the entries must not overflow.
// `upcoming` has, for each column, block.rows() values to fetch into the cache meanwhile.
void fold_block(Block& block, double* r, const double* const* upcoming);

}  // namespace lmkit

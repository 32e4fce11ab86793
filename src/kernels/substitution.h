// Triangular solves for a block of rows at once.
#pragma once

#include "kernels/block.h"

namespace lmkit {

// An upper triangle R, laid out for solve_block().
class PackedTriangle {
 public:
  explicit PackedTriangle(const MatrixView& r);

  // Replaces each row x of the block by x R^-1. Columns before `first` must be zero.
  void solve_block(Block& block, Index first = 0) const;

 private:
  // -R, padded to whole panels, with 1 / R_jj on the diagonal.
  Matrix entries_;
};

}  // namespace lmkit

// Approximate inverses of the matrix S of cells.h.
#pragma once

#include "absorb/cells.h"

namespace lmkit {

// The inverse of L D L', where L is sparse and has a unit diagonal.
class Preconditioner {
 public:
  // D alone, from the weight of each level. It serves where the levels are well connected.
  static Preconditioner diagonal(const Cells& cells);

  // Each factor's own block of S is the Laplacian of a graph on its levels. This is its approximate
  // Cholesky factor, in the way of Kyng and Sachdeva: eliminating a node would join all its
  // neighbours, and a random tree with the same expected weights stands in for those links. The
  // iterations then hardly depend on how thin the graph is. The random numbers are always the same.
  static Preconditioner cholesky(const Cells& cells, Runtime& runtime);

  void apply(LevelValues& values) const;

 private:
  struct Multiplier {
    int pivot;
    int level;
    double share;
  };

  std::vector<Multiplier> multipliers_;  // Of -L, in the order of elimination
  // 0 for the last level of a connected part, whose effect stays at 0
  Eigen::Array<double, 1, Eigen::Dynamic> inverse_pivots_;
};

}  // namespace lmkit

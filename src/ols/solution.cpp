#include "ols/solution.h"

#include "linalg/solve.h"

namespace lmkit {

Solution solve_triangular(const Basis& basis, Index response, double shift) {
  Vector b = basis.effects.col(response);
  back_substitute(basis.r, b);
  Solution solution{unshifted(b, basis.shift, shift), basis.effects.col(response),
                    basis.residual_norms[response]};
  if (shift != 0) {
    solution.effects[0] += shift * basis.r(0, 0);
  }
  return solution;
}

}  // namespace lmkit

#include "ols/leverage.h"

#include "linalg/solve.h"
#include "ols/refinement.h"

namespace lmkit {
namespace {

// 1 - h is the share that the columns leave unexplained of a response that is 0 in all other rows.
double refined_leverage(Index row, const Design& x, const double* weights, const Basis& basis,
                        Runtime& runtime) {
  const Matrix unit = Vector::Unit(x.rows(), row);
  Vector residuals(x.rows());
  Vector fitted(x.rows());
  Solution solution{Coefficients(basis.rank()), Vector(), 1};
  refine(solution, basis, {x, Design(unit), weights, residuals.data(), fitted.data()}, runtime);
  const double norm = solution.residual_norm;
  return 1 - norm * norm / (weights == nullptr ? 1 : weights[row]);
}

}  // namespace

void leverages(const Design& x, const double* weights, const Basis& basis, double* out,
               Runtime& runtime) {
  // Within this of 1, a leverage is 1 for every purpose.
  constexpr double kNegligible = 1e-10;
  row_variances(x, basis.r, basis.shift, out, runtime);
  const double error = 64 * kEpsilon * basis.condition;
  for (Index i = 0; i < x.rows(); ++i) {
    out[i] *= weights == nullptr ? 1 : weights[i];
    if (out[i] > 1 - std::min(error, 0.5)) {
      out[i] = error < kNegligible ? 1 : refined_leverage(i, x, weights, basis, runtime);
    }
  }
}

}  // namespace lmkit

#include "path/accuracy.h"

namespace lmkit {
namespace {

constexpr double kPromise = 1e-9;

// Beyond that of coefficients of ordinary size, which is no fault even where the gradient at zero
// is itself only rounding error.
double rounding(const VectorView& c) { return 3 * kEpsilon * (c.norm() - 4); }

}  // namespace

Accuracy::Accuracy(const Problem& problem, Runtime& runtime)
    : gradient_(Vector::Zero(problem.cols())) {
  problem.z->correlate_all(problem.used_columns(), {problem.response}, gradient_, runtime);
  // The conditions must hold both for columns of length 1 and on the scale of the penalty.
  const Vector units = (problem.l1.array() > 0).select(problem.l2.cwiseQuotient(problem.l1), 1);
  sizes_ = (units * gradient_.cwiseAbs().cwiseQuotient(units).maxCoeff())
               .cwiseMin(gradient_.cwiseAbs().maxCoeff());
  least_size_ = sizes_.minCoeff();
}

bool Accuracy::accepts(const Vector& violations, const VectorView& c) const {
  return (violations.array() + rounding(c) <= kPromise * sizes_.array()).all();
}

bool Accuracy::accepts(double share, double error, const VectorView& c) const {
  return error + rounding(c) <= (kPromise - share) * least_size_;
}

}  // namespace lmkit

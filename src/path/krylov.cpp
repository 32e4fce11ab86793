#include "path/krylov.h"

#include "kernels/vectors.h"

namespace lmkit {
namespace {

constexpr double kTolerance = 1e-14;

// The run is that of the last mu, with the penalty as the preconditioner. The gradient at any other
// mu is a multiple of its gradient.
class ShiftedSystems {
 public:
  ShiftedSystems(const Problem& problem, const Accuracy& accuracy, const Vector& mu)
      : solutions(Matrix::Zero(problem.cols(), mu.size())),
        problem_(problem),
        used_(problem.used_columns()),
        mu_(mu),
        tolerances_((kTolerance * accuracy.sizes()).cwiseMax(1e-300)),
        inverse_penalty_((problem.l2.array() > 0).select(problem.l2.cwiseInverse(), 0)),
        gradient_(accuracy.gradient_at_zero()),
        scaled_(gradient_.cwiseProduct(inverse_penalty_)),
        directions_(scaled_.replicate(1, mu.size())),
        multiples_(Vector::Ones(mu.size())),
        ratios_(multiples_) {}

  // False once all have converged. The larger mu is, the sooner it does.
  bool step(Runtime& runtime) {
    const double excess = gradient_.cwiseQuotient(tolerances_).lpNorm<Eigen::Infinity>();
    while (converged < mu_.size() && multiples_[converged] * excess <= 1) {
      ++converged;
    }
    if (converged == mu_.size()) {
      return false;
    }
    const Index last = mu_.size() - 1;
    const auto direction = directions_.col(last);
    Residual image{Vector::Zero(problem_.z->rows())};
    problem_.z->subtract_all(used_, direction, image);
    Vector curved = Vector::Zero(problem_.cols());
    problem_.z->correlate_all(used_, image, curved, runtime);
    curved = mu_[last] * problem_.l2.cwiseProduct(direction) - curved;
    const double progress = gradient_.dot(scaled_);
    const double length = progress / direction.dot(curved);
    gradient_ -= length * curved;
    scaled_ = gradient_.cwiseProduct(inverse_penalty_);
    const double kept = gradient_.dot(scaled_) / progress;
    for (Index k = converged; k <= last; ++k) {
      ratios_[k] = 1 / (1 + length * (mu_[k] - mu_[last] + memory_ * (1 - ratios_[k])));
      multiples_[k] *= ratios_[k];
      double* const own = directions_.col(k).data();
      add_multiple(scaled_.size(), own, 0, length * ratios_[k], solutions.col(k).data());
      shift_and_scale(scaled_.size(), own, 0, kept * ratios_[k] * ratios_[k], nullptr, own);
      add_multiple(scaled_.size(), scaled_.data(), 0, multiples_[k], own);
    }
    memory_ = kept / length;
    return std::isfinite(memory_);
  }

  Matrix solutions;
  Index converged = 0;

 private:
  const Problem& problem_;
  const Indices used_;
  const Vector& mu_;
  const Vector tolerances_, inverse_penalty_;
  Vector gradient_, scaled_;
  Matrix directions_;
  Vector multiples_;
  Vector ratios_;  // Of each multiple to the one before it
  double memory_ = 0;
};

}  // namespace

Solutions solve_shifted(const Problem& problem, const Accuracy& accuracy, const Vector& mu,
                        double max_steps, Runtime& runtime) {
  ShiftedSystems systems(problem, accuracy, mu);
  // Without rounding, there would be no more steps than the order.
  const auto order = static_cast<double>(std::min(problem.z->rows(), problem.cols()));
  const auto steps = static_cast<Index>(std::min(max_steps, 100 + 2 * order));
  for (Index step = 0; step < steps && systems.step(runtime); ++step) {
  }
  // The recurrences can drift, so each solution is checked against the data.
  const Indices used = problem.used_columns();
  Vector squares(systems.converged);
  Vector gradient = Vector::Zero(problem.cols());
  Index sound = 0;
  for (; sound < systems.converged; ++sound) {
    const auto c = systems.solutions.col(sound);
    const Residual residual = problem.residual_at(used, c);
    problem.z->correlate_all(used, residual, gradient, runtime);
    const Vector violations = (gradient - mu[sound] * problem.l2.cwiseProduct(c)).cwiseAbs();
    if (!accuracy.accepts(violations, c)) {
      break;
    }
    squares[sound] = std::max(residual.squared_norm(), 0.0);
  }
  systems.solutions.conservativeResize(Eigen::NoChange, sound);
  return {std::move(systems.solutions), squares.head(sound), {}};
}

}  // namespace lmkit

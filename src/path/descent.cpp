#include "path/descent.h"

#include <algorithm>
#include <utility>

namespace lmkit {

namespace {

// The Hessian H = L + D + L' of the free coefficients, as S^-1 H S'^-1, which is better
// conditioned. For sparse columns S = D + L, and the product takes two sweeps (Eisenstat 1981).
// Dense columns often share a strong common part, with which S = D does better.
class SplitHessian {
 public:
  SplitHessian(const Problem& problem, const Indices& free, const Penalty& penalty)
      : diagonal(count(free)),
        z_(*problem.z),
        sparse_(problem.sparse()),
        free_(free),
        all_(problem.cols()) {
    std::transform(free.begin(), free.end(), diagonal.data(),
                   [&](Index j) { return 1 + penalty.l2(j); });
    inverse_ = diagonal.cwiseInverse();
  }

  // S^-1 b, or S'^-1 b
  Vector solve(Vector b, bool transposed) const {
    if (sparse_ == nullptr) {
      return b.cwiseProduct(inverse_);
    }
    sparse_->substitute(free_, inverse_, transposed, b);
    return b;
  }

  // S^-1 H move, where move = S'^-1 direction
  Vector product(const Vector& direction, const Vector& move, Runtime& runtime) {
    if (sparse_ != nullptr) {
      runtime.advance();
      return move + solve(direction - diagonal.cwiseProduct(move), false);
    }
    for (Index k = 0; k < move.size(); ++k) {
      all_[free_[k]] = -move[k];
    }
    Residual image{Vector::Zero(z_.rows())};
    z_.subtract_all(free_, all_, image);
    z_.correlate_all(free_, image, all_, runtime);
    Vector curved = direction - move;
    for (Index k = 0; k < move.size(); ++k) {
      curved[k] += all_[free_[k]];
    }
    return solve(std::move(curved), false);
  }

  Vector diagonal;

 private:
  const Predictors& z_;
  const SparsePredictors* sparse_;
  const Indices& free_;
  Vector all_, inverse_;
};

}  // namespace

Descent::Descent(const Problem& problem, Indices working, const Penalty& penalty, Vector& c,
                 Residual& residual, Runtime& runtime)
    : problem_(problem),
      working_(std::move(working)),
      penalty_(penalty),
      c_(c),
      residual_(residual),
      runtime_(runtime),
      gradient_(c.size()) {
  std::sort(working_.begin(), working_.end());
}

// Returns the largest violation that it met, in units of the tolerance.
double Descent::sweep() {
  const double noise = gradient_noise(entries_of(c_, working_));
  ++passes_;
  double worst = 0;
  for (const Index j : working_) {
    const double g = problem_.z->correlate(j, residual_);
    const double excess = penalty_.violation(j, c_[j], g) / (penalty_.tolerance(j) + noise);
    worst = std::max(worst, excess);
    if (excess > 0.25) {
      const double better = penalty_.minimiser(j, c_[j], g);
      problem_.z->subtract(j, better - c_[j], residual_);
      c_[j] = better;
    }
  }
  runtime_.advance();
  return worst;
}

bool Descent::is_optimal() {
  const double noise = gradient_noise(entries_of(c_, working_));
  problem_.z->correlate_all(working_, residual_, gradient_, runtime_);
  return std::all_of(working_.begin(), working_.end(), [&](Index j) {
    return penalty_.violation(j, c_[j], gradient_[j]) <= penalty_.tolerance(j) + noise;
  });
}

bool Descent::sweep_while_fast() {
  constexpr double kSlowRate = 0.7;
  double last = sweep();
  double rate = 1;
  for (int slow_sweeps = 0; slow_sweeps < 4;) {
    if (last * std::min(rate, 1.0) <= 1 && is_optimal()) {
      return true;
    }
    const double worst = sweep();
    rate = worst / last;
    last = worst;
    slow_sweeps += rate < kSlowRate ? 0 : 1;
  }
  return is_optimal();
}

bool Descent::solve(double max_passes) {
  constexpr int kMaxRounds = 1000;
  for (int round = 0; round < kMaxRounds; ++round) {
    if (sweep_while_fast()) {
      return true;
    }
    if (passes_ > max_passes) {
      return false;
    }
    Indices free;
    std::copy_if(working_.begin(), working_.end(), std::back_inserter(free),
                 [&](Index j) { return penalty_.is_free(j, c_[j]); });
    move_along(free, conjugate_gradients(free, max_passes - passes_));
  }
  return false;
}

// A step towards the minimum with the signs fixed. It stops early, as the signs may be wrong.
Vector Descent::conjugate_gradients(const Indices& free, double max_passes) {
  const Index size = count(free);
  const auto iterations = static_cast<Index>(std::min(max_passes, static_cast<double>(20 + size)));
  Vector slope(size), enough(size), least(size), most(size);
  for (Index k = 0; k < size; ++k) {
    const Index j = free[k];
    slope[k] = penalty_.free_slope(j, c_[j], gradient_[j]);
    enough[k] = penalty_.tolerance(j) / 4;
    least[k] = penalty_.floor(j, c_[j]) - c_[j];
    most[k] = penalty_.ceiling(j, c_[j]) - c_[j];
  }
  SplitHessian hessian(problem_, free, penalty_);
  slope = hessian.solve(slope, false);
  Vector step = Vector::Zero(size);
  Vector direction = slope.cwiseProduct(hessian.diagonal);
  double progress = slope.dot(direction);
  for (Index iteration = 0; iteration < iterations && progress > 0; ++iteration) {
    ++passes_;
    const Vector move = hessian.solve(direction, true);
    const Vector curved = hessian.product(direction, move, runtime_);
    const double length = progress / std::max(direction.dot(curved), 1e-14 * move.squaredNorm());
    step += length * move;
    slope -= length * curved;
    const auto scaled = slope.cwiseProduct(hessian.diagonal);
    if (iteration % 4 == 3) {
      const Index crossings = (step.array() < least.array() || step.array() > most.array()).count();
      if (crossings * iteration > 20 + size / 64 || (scaled.cwiseAbs() - enough).maxCoeff() < 0) {
        break;
      }
    }
    const double next = slope.dot(scaled);
    direction = scaled + next / progress * direction;
    progress = next;
  }
  return step;
}

// Halves the step until, cut off at zero and the limits, it lowers the objective. The change is
// computed from the move itself, as it can be far below the objective's last digit.
void Descent::move_along(const Indices& free, const Vector& step) {
  constexpr int kMaxHalvings = 40;
  problem_.z->correlate_all(free, residual_, gradient_, runtime_);
  Vector moved(count(free));
  for (int halvings = 0; halvings < kMaxHalvings; ++halvings) {
    Residual image{Vector::Zero(problem_.z->rows())};
    double change = 0;
    for (Index k = 0; k < count(free); ++k) {
      const Index j = free[k];
      moved[k] = std::clamp(c_[j] + std::ldexp(step[k], -halvings), penalty_.floor(j, c_[j]),
                            penalty_.ceiling(j, c_[j]));
      const double move = moved[k] - c_[j];
      problem_.z->subtract(j, move, image);
      change += move * (penalty_.l2(j) * move / 2 - penalty_.free_slope(j, c_[j], gradient_[j]));
    }
    if (change + image.squared_norm() / 2 < 0) {
      for (Index k = 0; k < count(free); ++k) {
        c_[free[k]] = moved[k];
      }
      residual_.values += image.values;
      residual_.level += image.level;
      return;
    }
    runtime_.advance();
  }
}

}  // namespace lmkit

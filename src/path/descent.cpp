#include "path/descent.h"

namespace lmkit {

Residual residual_at(const Problem& problem, const Indices& members, const Vector& c) {
  Residual residual{problem.response};
  for (const Index j : members) {
    if (c[j] != 0) {
      problem.z->subtract(j, c[j], residual);
    }
  }
  return residual;
}

Descent::Descent(const Problem& problem, const Indices& members, const Penalty& penalty, Vector& c,
                 Residual& residual, Runtime& runtime)
    : problem_(problem),
      members_(members),
      penalty_(penalty),
      c_(c),
      residual_(residual),
      runtime_(runtime),
      gradient_(c.size()) {}

// Returns the largest violation that it met, in units of the tolerance.
double Descent::sweep() {
  const double noise = gradient_noise(c_);
  double worst = 0;
  for (const Index j : members_) {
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
  const double noise = gradient_noise(c_);
  problem_.z->correlate_all(members_, residual_, gradient_, runtime_);
  return std::all_of(members_.begin(), members_.end(), [&](Index j) {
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

bool Descent::solve() {
  constexpr int kMaxRounds = 1000;
  for (int round = 0; round < kMaxRounds; ++round) {
    if (sweep_while_fast()) {
      return true;
    }
    Indices free;
    std::copy_if(members_.begin(), members_.end(), std::back_inserter(free),
                 [&](Index j) { return penalty_.is_free(j, c_[j]); });
    move_along(free, conjugate_gradients(free));
  }
  return false;
}

// A step towards the minimum with the signs fixed. It stops early, as the signs may be wrong.
Vector Descent::conjugate_gradients(const Indices& free) {
  const Index size = count(free);
  Vector slope(size);
  Vector ridge(size);
  for (Index k = 0; k < size; ++k) {
    slope[k] = penalty_.free_slope(free[k], c_[free[k]], gradient_[free[k]]);
    ridge[k] = penalty_.l2(free[k]);
  }
  Vector step = Vector::Zero(size);
  Vector direction = slope.array() / (1 + ridge.array());
  Vector curved(size);
  double progress = slope.dot(direction);
  const double enough = 1e-8 * progress;
  for (Index iteration = 0; iteration < 20 + size && progress > enough; ++iteration) {
    Residual image{Vector::Zero(problem_.z->rows())};
    for (Index k = 0; k < size; ++k) {
      problem_.z->subtract(free[k], -direction[k], image);
    }
    problem_.z->correlate_all(free, image, gradient_, runtime_);
    for (Index k = 0; k < size; ++k) {
      curved[k] = gradient_[free[k]] + ridge[k] * direction[k];
    }
    const double curvature = std::max(direction.dot(curved), 1e-14 * direction.squaredNorm());
    step += progress / curvature * direction;
    slope -= progress / curvature * curved;
    Index crossings = 0;
    for (Index k = 0; k < size; ++k) {
      const Index j = free[k];
      const double moved = c_[j] + step[k];
      crossings += moved < penalty_.floor(j, c_[j]) || moved > penalty_.ceiling(j, c_[j]) ? 1 : 0;
    }
    if (crossings * iteration > 20 + size / 4) {
      break;
    }
    const Vector scaled = slope.array() / (1 + ridge.array());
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

#include "path/active_set.h"

#include <utility>

#include "kernels/products.h"
#include "kernels/vectors.h"

namespace lmkit {

double sweeps_per_exact_solve(const Problem& problem, Index members) {
  const auto size = static_cast<double>(members);
  // Leaving descent is for good, so on a large problem it must not be done for a few members.
  const auto order = static_cast<double>(std::min(problem.z->rows(), problem.cols()));
  const double reluctance = std::min(3e5, order * order);
  return (reluctance + size * size * size / 600) /
         (1 + size * (10 + problem.z->entries_per_column() / 3));
}

ActiveSet::ActiveSet(const Problem& problem, Runtime& runtime)
    : problem_(problem), runtime_(runtime) {}

bool ActiveSet::solve(const Indices& members, const Penalty& penalty, Vector& c) {
  if (members.size() > members_.size()) {
    extend(members);
    update_gradient(c);
    descend(penalty, c);
  }
  for (Index round = 0; round < 200 + 2 * count(members_); ++round) {
    update_factor(penalty, c);
    solve_free(penalty, c);
    update_gradient(c);
    if (!descend(penalty, c)) {
      return true;
    }
    runtime_.advance();
  }
  return false;
}

double ActiveSet::residual_squares(const Vector& c) const {
  double explained = 0;
  for (Index k = 0; k < count(members_); ++k) {
    explained += c[members_[k]] * (gradient_at_zero_[k] + gradient_[k]);
  }
  return std::max(1 - explained, 0.0);
}

void ActiveSet::extend(const Indices& members) {
  const Index old = count(members_);
  const Index size = count(members);
  if (size > gram_.cols()) {
    const Index capacity = std::min(problem_.cols(), size + size / 2 + 64);
    Matrix larger(capacity, capacity);
    larger.topLeftCorner(old, old) = gram_.topLeftCorner(old, old);
    gram_.swap(larger);
    for (Vector* values :
         {&gradient_at_zero_, &gradient_, &factored_ridge_, &slopes_, &step_, &multiples_}) {
      values->conservativeResize(capacity);
    }
  }
  members_ = members;
  is_factored_.resize(size, 0);
  // In slices, so that little more than one triangle is computed.
  constexpr Index kSlice = 128;
  for (Index first = old; first < size; first += kSlice) {
    const Index last = std::min(size, first + kSlice);
    auto block = gram_.block(0, first, last, last - first);
    problem_.z->cross({members.begin(), members.begin() + last},
                      {members.begin() + first, members.begin() + last}, block, runtime_);
    if (first > 0) {
      gram_.block(first, 0, last - first, first) = block.topRows(first).transpose();
    }
  }
  const Residual response{problem_.response};
  for (Index k = old; k < size; ++k) {
    gradient_at_zero_[k] = problem_.z->correlate(members[k], response);
  }
}

void ActiveSet::release_held(const Penalty& penalty, const Vector& c) {
  for (Index position = count(free_) - 1; position >= 0; --position) {
    const Index k = free_[position];
    if (!penalty.is_free(members_[k], c[members_[k]])) {
      is_factored_[k] = 0;
      free_.erase(free_.begin() + position);
      factor_.remove(position);
      runtime_.advance();
    }
  }
}

// A new factor costs a solve for each 16 columns, and an old one some 15 solves at each lambda.
bool ActiveSet::is_worn(const Penalty& penalty) const {
  const double l2 = penalty.l2_multiplier();
  return l2 != factored_l2_ && (15 + extra_solves_ > count(free_) / 16 || l2 < factored_l2_ / 4);
}

void ActiveSet::update_factor(const Penalty& penalty, const Vector& c) {
  if (is_worn(penalty)) {
    factored_l2_ = penalty.l2_multiplier();
    extra_solves_ = 0;
    factor_.clear();
    free_.clear();
    std::fill(is_factored_.begin(), is_factored_.end(), 0);
  }
  release_held(penalty, c);
  for (Index k = 0; k < count(members_); ++k) {
    if (is_factored_[k] == 0 && penalty.is_free(members_[k], c[members_[k]])) {
      is_factored_[k] = 1;
      free_.push_back(k);
    }
  }
  const auto fill = [&](Index position, double* out) {
    const Index k = free_[position];
    for (Index i = 0; i <= position; ++i) {
      out[i] = gram_(free_[i], k);
    }
    factored_ridge_[k] = std::max(penalty.l2(members_[k]), kLeastRidge);
    out[position] += factored_ridge_[k];
  };
  factor_.append(count(free_) - factor_.size(), fill, runtime_);
}

// With F the factored matrix, the Hessian is F less a diagonal, and the recurrence of the direction
// d also gives F d. If that diagonal is zero, one step reaches the minimum.
void ActiveSet::solve_free(const Penalty& penalty, Vector& c) {
  constexpr Index kMaxSteps = 50;
  for (const Index k : free_) {
    slopes_[k] = penalty.free_slope(members_[k], c[members_[k]], gradient_[k]);
  }
  Vector slope, scaled, surplus, direction, image;
  double progress = 0;
  for (Index steps = 0; steps < kMaxSteps && !is_worn(penalty);) {
    const Index size = count(free_);
    slope.resize(size);
    surplus.resize(size);
    bool is_met = true;
    for (Index i = 0; i < size; ++i) {
      const Index k = free_[i];
      slope[i] = slopes_[k];
      surplus[i] = factored_ridge_[k] - penalty.l2(members_[k]);
      is_met = is_met && std::abs(slope[i]) <= (steps > 0 ? penalty.tolerance(members_[k]) / 2 : 0);
    }
    if (is_met) {
      return;
    }
    scaled = slope;
    factor_.solve(scaled);
    const double earlier = std::exchange(progress, slope.dot(scaled));
    if (steps == 0) {
      direction = scaled;
      image = slope;
    } else {
      direction = scaled + progress / earlier * direction;
      image = slope + progress / earlier * image;
      ++extra_solves_;
    }
    const Vector curved = image - surplus.cwiseProduct(direction);
    const double length = progress / direction.dot(curved);
    if (!(length > 0 && std::isfinite(length))) {
      return;
    }
    step_.head(size) = length * direction;
    multiples_.head(size) = length * curved;
    steps = move(penalty, length * progress / 2, c) ? steps + 1 : 0;
    if (steps > 0 && surplus.isZero(0)) {
      return;
    }
    runtime_.advance();
  }
}

// What the objective rises by when, after the whole step, these go back to their edges.
double ActiveSet::loss_from_holding(const std::vector<Crossing>& crossings,
                                    const Penalty& penalty) const {
  const double rounding = kLeastRidge * static_cast<double>(crossings.size());
  double loss = 0;
  for (const Crossing& a : crossings) {
    const Index k = free_[a.position];
    double curved = (penalty.l2(members_[k]) + rounding) * a.back;
    for (const Crossing& b : crossings) {
      curved += gram_(free_[b.position], k) * b.back;
    }
    loss += a.back * (curved / 2 - slopes_[k] + multiples_[a.position]);
  }
  return loss;
}

// Takes `step_`, which lowers the objective by `gain` and the slopes by `multiples_`. If that would
// take coefficients past an edge, it either stops at the first edge or holds each at its own,
// whichever gains more, and returns false.
bool ActiveSet::move(const Penalty& penalty, double gain, Vector& c) {
  std::vector<Crossing> crossings;
  double share = 1;
  Index first = 0;
  for (Index i = 0; i < count(free_); ++i) {
    const Index j = members_[free_[i]];
    const double edge = step_[i] > 0 ? penalty.ceiling(j, c[j]) : penalty.floor(j, c[j]);
    if (std::abs(step_[i]) >= std::abs(edge - c[j])) {
      if ((edge - c[j]) / step_[i] < share) {
        share = (edge - c[j]) / step_[i];
        first = count(crossings);
      }
      crossings.push_back({i, edge, edge - c[j] - step_[i]});
    }
  }
  // With many crossings the loss is not worth working out.
  const bool are_few = 8 * count(crossings) <= 32 + count(free_);
  if (are_few && loss_from_holding(crossings, penalty) < gain * (1 - share) * (1 - share)) {
    share = 1;
  } else if (!crossings.empty()) {
    crossings = {{crossings[first].position, crossings[first].edge, 0}};
  }
  for (Index i = 0; i < count(free_); ++i) {
    const Index j = members_[free_[i]];
    c[j] = std::clamp(c[j] + share * step_[i], penalty.floor(j, c[j]), penalty.ceiling(j, c[j]));
    slopes_[free_[i]] -= share * multiples_[i];
  }
  for (const Crossing& crossing : crossings) {
    const Index k = free_[crossing.position];
    c[members_[k]] = crossing.edge;
    for (const Index other : free_) {
      slopes_[other] -= gram_(other, k) * crossing.back;
    }
  }
  if (!crossings.empty()) {
    release_held(penalty, c);
  }
  return crossings.empty();
}

void ActiveSet::update_gradient(const Vector& c) {
  const Index size = count(members_);
  if (problem_.dense() == nullptr) {
    const Residual residual = problem_.residual_at(members_, c);
    for (Index k = 0; k < size; ++k) {
      gradient_[k] = problem_.z->correlate(members_[k], residual);
    }
    return;
  }
  columns_.clear();
  for (Index k = 0; k < size; ++k) {
    if (c[members_[k]] != 0) {
      multiples_[count(columns_)] = -c[members_[k]];
      columns_.push_back(&gram_(0, k));
    }
  }
  gradient_.head(size) = gradient_at_zero_.head(size);
  add_combination(size, columns_, multiples_.data(), gradient_.data());
}

// One sweep over the coefficients that break their condition. False if there was none.
bool ActiveSet::descend(const Penalty& penalty, Vector& c) {
  const double noise = gradient_noise(c);
  Indices violators;
  for (Index k = 0; k < count(members_); ++k) {
    const Index j = members_[k];
    if (penalty.violation(j, c[j], gradient_[k]) > penalty.tolerance(j) + noise) {
      violators.push_back(k);
    }
  }
  for (const Index k : violators) {
    const Index j = members_[k];
    if (penalty.violation(j, c[j], gradient_[k]) > penalty.tolerance(j) + noise) {
      const double better = penalty.minimiser(j, c[j], gradient_[k]);
      add_multiple(count(members_), &gram_(0, k), 0, c[j] - better, gradient_.data());
      c[j] = better;
    }
  }
  return !violators.empty();
}

}  // namespace lmkit

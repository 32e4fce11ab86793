#include "path/active_set.h"

#include "kernels/products.h"
#include "kernels/vectors.h"

namespace lmkit {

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
    for (Vector* values : {&gradient_at_zero_, &gradient_, &slopes_, &step_, &multiples_}) {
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
    gram_.block(first, 0, last - first, first) = block.topRows(first).transpose();
  }
  const Residual response{problem_.response};
  for (Index k = old; k < size; ++k) {
    gradient_at_zero_[k] = problem_.z->correlate(members[k], response);
  }
}

void ActiveSet::release(Index position) {
  is_factored_[free_[position]] = 0;
  free_.erase(free_.begin() + position);
  factor_.remove(position);
}

void ActiveSet::update_factor(const Penalty& penalty, const Vector& c) {
  const auto is_free = [&](Index k) { return penalty.is_free(members_[k], c[members_[k]]); };
  if (penalty.l2_multiplier() != factored_l2_) {
    factored_l2_ = penalty.l2_multiplier();
    factor_.clear();
    free_.clear();
    std::fill(is_factored_.begin(), is_factored_.end(), 0);
  }
  for (Index position = count(free_) - 1; position >= 0; --position) {
    if (!is_free(free_[position])) {
      release(position);
    }
  }
  for (Index k = 0; k < count(members_); ++k) {
    if (is_factored_[k] == 0 && is_free(k)) {
      is_factored_[k] = 1;
      free_.push_back(k);
    }
  }
  const auto fill = [&](Index position, double* out) {
    const Index k = free_[position];
    for (Index i = 0; i <= position; ++i) {
      out[i] = gram_(free_[i], k);
    }
    out[position] += penalty.l2(members_[k]);
  };
  factor_.append(count(free_) - factor_.size(), fill, runtime_);
}

void ActiveSet::solve_free(const Penalty& penalty, Vector& c) {
  for (const Index k : free_) {
    slopes_[k] = penalty.free_slope(members_[k], c[members_[k]], gradient_[k]);
  }
  while (!free_.empty()) {
    const Index size = count(free_);
    for (Index i = 0; i < size; ++i) {
      step_[i] = slopes_[free_[i]];
    }
    factor_.solve(step_.head(size));
    double share = 1;
    Index blocked = -1;
    double barrier = 0;
    for (Index i = 0; i < size; ++i) {
      const Index j = members_[free_[i]];
      const double edge = step_[i] > 0 ? penalty.ceiling(j, c[j]) : penalty.floor(j, c[j]);
      if (share * std::abs(step_[i]) > std::abs(edge - c[j])) {
        share = (edge - c[j]) / step_[i];
        blocked = i;
        barrier = edge;
      }
    }
    for (Index i = 0; i < size; ++i) {
      const Index j = members_[free_[i]];
      const double low = penalty.floor(j, c[j]);
      const double high = penalty.ceiling(j, c[j]);
      c[j] = i == blocked ? barrier : std::clamp(c[j] + share * step_[i], low, high);
      slopes_[free_[i]] *= 1 - share;
    }
    if (blocked < 0) {
      return;
    }
    for (Index i = size - 1; i >= 0; --i) {
      if (!penalty.is_free(members_[free_[i]], c[members_[free_[i]]])) {
        release(i);
      }
    }
    runtime_.advance();
  }
}

void ActiveSet::update_gradient(const Vector& c) {
  const Index size = count(members_);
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

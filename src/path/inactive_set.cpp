#include "path/inactive_set.h"

#include <cmath>
#include <utility>

namespace lmkit {
namespace {

template <typename Condition>
Indices columns_where(const std::vector<char>& is_inactive, const Condition& holds) {
  Indices columns;
  for (Index j = 0; j < count(is_inactive); ++j) {
    if (holds(j) && is_inactive[j] != 0) {
      columns.push_back(j);
    }
  }
  return columns;
}

}  // namespace

InactiveSet::InactiveSet(const Problem& problem, const Vector& gradient, Runtime& runtime)
    : problem_(problem),
      runtime_(runtime),
      is_inactive_(problem.cols(), 0),
      gradient_(gradient),
      newer_{problem.response, gradient},
      older_{Vector::Zero(problem.response.size()), Vector::Zero(problem.cols())} {
  for (const Index j : problem.used_columns()) {
    is_inactive_[j] = 1;
    ++size_;
  }
}

void InactiveSet::remove(Index j) {
  is_inactive_[j] = 0;
  --size_;
}

Indices InactiveSet::reaching(double level) const {
  return columns_where(is_inactive_,
                       [&](Index j) { return std::abs(gradient_[j]) >= level * problem_.l1[j]; });
}

void InactiveSet::update(const Indices& columns, const Residual& residual) {
  problem_.z->correlate_all(columns, residual, gradient_, runtime_);
}

double InactiveSet::Anchor::share_of(const Vector& other) const {
  const double squares = residual.squaredNorm();
  return squares > 0 ? residual.dot(other) / squares : 0;
}

Indices InactiveSet::in_doubt(double level, const Residual& residual) const {
  const double a = newer_.share_of(residual.values);
  const double b = older_.share_of(residual.values);
  const double distance = (residual.values - a * newer_.residual - b * older_.residual).norm();
  // Anchors that nearly coincide leave a short older one, whose rounding error b magnifies.
  const double margin = distance + 64 * kEpsilon * (std::abs(a) + std::abs(b));
  return columns_where(is_inactive_, [&](Index j) {
    const double estimate = a * newer_.gradient[j] + b * older_.gradient[j];
    return std::abs(estimate) + margin >= level * problem_.l1[j];
  });
}

void InactiveSet::add_anchor(const Residual& residual) {
  update(reaching(0), residual);
  older_ = std::exchange(newer_, {residual.values, gradient_});
  const double overlap = newer_.share_of(older_.residual);
  older_.residual -= overlap * newer_.residual;
  older_.gradient -= overlap * newer_.gradient;
}

Indices InactiveSet::update_near(double level, const Residual& residual) {
  Indices columns = in_doubt(level, residual);
  if (count(columns) > size_ / 5) {
    add_anchor(residual);
    return reaching(level);
  }
  update(columns, residual);
  return columns;
}

Indices InactiveSet::violators(const Indices& candidates, const Penalty& penalty, double noise,
                               Index most) const {
  const auto excess = [&](Index j) {
    return penalty.violation(j, 0, gradient_[j]) - penalty.tolerance(j) - noise;
  };
  Indices found;
  std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(found),
               [&](Index j) { return excess(j) > 0; });
  if (count(found) > most) {
    std::stable_sort(found.begin(), found.end(),
                     [&](Index a, Index b) { return excess(a) > excess(b); });
    found.resize(most);
  }
  return found;
}

}  // namespace lmkit

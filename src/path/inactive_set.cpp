#include "path/inactive_set.h"

#include <cmath>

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
      anchor_{problem.response},
      anchor_gradient_(gradient) {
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

// The residual is a multiple of the anchor, and a rest. Late in a path it mostly shrinks, and the
// multiple keeps the rest short.
Indices InactiveSet::in_doubt(double level, const Residual& residual) const {
  const double squares = anchor_.values.squaredNorm();
  const double multiple = squares > 0 ? anchor_.values.dot(residual.values) / squares : 0;
  // Its level could only shorten the rest, so it is left out.
  const double rest = (residual.values - multiple * anchor_.values).norm();
  const double margin = rest + std::abs(multiple) * anchor_error_;
  return columns_where(is_inactive_, [&](Index j) {
    return std::abs(multiple * anchor_gradient_[j]) + margin >= level * problem_.l1[j];
  });
}

void InactiveSet::move_anchor(const Residual& residual) {
  anchor_ = residual;
  anchor_error_ = problem_.z->estimate_all(reaching(0), residual, gradient_, runtime_);
  anchor_gradient_ = gradient_;
}

Indices InactiveSet::update_near(double level, const Residual& residual) {
  Indices columns = in_doubt(level, residual);
  if (count(columns) > size_ / 16) {
    move_anchor(residual);
    columns = in_doubt(level, residual);
    if (anchor_error_ == 0) {
      return columns;
    }
  }
  update(columns, residual);
  return columns;
}

}  // namespace lmkit

// Columns entering and leaving. What a move would bring is in subset_scores.cpp.
#include "linalg/subset.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/rotation.h"
#include "linalg/reflect.h"

namespace lmkit {

SubsetTriangle::Source::Source(const Triangle& triangle, bool intercept, Order order)
    : rule(triangle),
      r(triangle.r * rule.scales().asDiagonal()),
      norms(Vector::NullaryExpr(r.cols(), [&](Index j) { return rule.sizes()[j].norm; })),
      response_unit(1 / rule.scales()[r.cols() - 1]),
      variation(r.col(r.cols() - 1).tail(r.rows() - (intercept ? 1 : 0)).norm()),
      rows(triangle.rows),
      tolerance(rank_tolerance(rows)),
      intercept(intercept),
      order(order) {}

SubsetTriangle::SubsetTriangle(const Triangle& triangle, bool intercept, Order order)
    : source_(std::make_shared<const Source>(triangle, intercept, order)) {
  if (intercept) {
    kept_.push_back(0);
  }
  rebuild();
}

// As in find_basis(), the columns that are not clear are judged after all those that are.
void SubsetTriangle::add(const Indices& columns) {
  sums_.reset();
  release_rescued();
  for (const Index column : columns) {
    take_if_clear(column);
  }
  for (const Index column : Indices(aliased_)) {
    take_if_real(column);
  }
}

void SubsetTriangle::remove(const Indices& columns) {
  // A dual that was once this much larger, in squares, has lost three digits.
  constexpr double kMaxShrinkage = 1e6;
  constexpr Index kMinRemovals = 32;
  largest_duals_ = largest_duals_.cwiseMax(sums_ ? sums_->dual_squares : dual_squares());
  sums_.reset();
  release_rescued();
  for (const Index column : columns) {
    const auto at = std::find(kept_.begin(), kept_.end(), column);
    if (at == kept_.end()) {
      aliased_.erase(std::remove(aliased_.begin(), aliased_.end(), column), aliased_.end());
    } else {
      rotate_out(at - kept_.begin());
    }
  }
  const Vector squares = dual_squares();
  const bool has_lost_digits = std::any_of(kept_.begin(), kept_.end(), [&](Index j) {
    return largest_duals_[j] > kMaxShrinkage * squares[j];
  });
  if (has_lost_digits || removals_ > kMinRemovals + rank()) {
    rebuild();
  } else {
    add(std::exchange(aliased_, {}));
  }
}

void SubsetTriangle::rebuild() {
  work_ = source_->r;
  duals_.setZero(work_.rows(), work_.cols());
  largest_duals_.setZero(work_.cols());
  removals_ = 0;
  Indices columns = std::exchange(kept_, {});
  columns.insert(columns.end(), aliased_.begin(), aliased_.end());
  aliased_.clear();
  add(columns);
}

// The order can matter only if little is left of the largest term.
bool SubsetTriangle::is_clear(const Projection& projection) const {
  const RankRule& rule = source_->rule;
  const double size = projection.cancelled([&](Index j) { return source_->norms[j]; });
  return source_->order == Order::kAsInTriangle && projection.left < rule.least_share() * size
             ? rule.is_clear_in_order(projection, of_kept(dual_squares()).cwiseSqrt())
             : rule.is_clear(projection);
}

void SubsetTriangle::take_if_clear(Index column) {
  if (!is_saturated(rank()) && rank() < work_.rows()) {
    if (const Projection projection = project(column); is_clear(projection)) {
      take(projection);
      return;
    }
  }
  aliased_.push_back(column);
}

void SubsetTriangle::take_if_real(Index column) {
  if (is_saturated(rank()) || !source_->rule.may_be_real(column, left_norm(column))) {
    return;
  }
  const Projection projection = project(column);
  if (source_->rule.is_real(projection, of_kept(dual_squares()).cwiseSqrt(), aliased_)) {
    take(projection);
    aliased_.erase(std::find(aliased_.begin(), aliased_.end(), column));
    ++rescued_;
  }
}

void SubsetTriangle::take(const Projection& projection) {
  const Index top = rank();
  const Index column = projection.column;
  reflect(column);
  const double inverse = 1 / work_(top, column);
  duals_.row(top).setZero();
  for (Index k = 0; k < top; ++k) {
    duals_(top, kept_[k]) = -inverse * projection.coefficients[k];
  }
  duals_(top, column) = inverse;
  kept_.push_back(column);
}

void SubsetTriangle::release_rescued() {
  aliased_.insert(aliased_.begin(), kept_.end() - rescued_, kept_.end());
  for (; rescued_ > 0; --rescued_) {
    duals_.col(kept_.back()).setZero();
    largest_duals_[kept_.back()] = 0;
    kept_.pop_back();
  }
}

// Makes the column zero below the triangle's next row.
void SubsetTriangle::reflect(Index column) {
  const Index top = rank();
  Index end = work_.rows();
  while (work_(end - 1, column) == 0) {
    --end;
  }
  if (end == top + 1) {
    return;
  }
  Vector u = work_.col(column).segment(top, end - top);
  const Reflector reflector = reflector_of(u[0], u.tail(u.size() - 1).squaredNorm());
  u[0] = reflector.head;
  Vector products = Vector::Zero(work_.cols());
  for (Index i = top; i < end; ++i) {
    add_multiple(work_.cols(), &work_(i, 0), 0, u[i - top], products.data());
  }
  products *= -reflector.tau;
  for (Index i = top; i < end; ++i) {
    add_multiple(work_.cols(), products.data(), 0, u[i - top], &work_(i, 0));
    work_(i, column) = 0;
  }
  work_(top, column) = reflector.image;
}

// Without the column, each later one has an entry below the diagonal, which a rotation clears.
void SubsetTriangle::rotate_out(Index position) {
  const Index column = kept_[position];
  kept_.erase(kept_.begin() + position);
  for (Index i = position; i < rank(); ++i) {
    const Index j = kept_[i];
    const double length = std::hypot(work_(i, j), work_(i + 1, j));
    const double cosine = work_(i, j) / length;
    const double sine = work_(i + 1, j) / length;
    rotate(work_.cols(), cosine, sine, &work_(i, 0), &work_(i + 1, 0));
    rotate(work_.cols(), cosine, sine, &duals_(i, 0), &duals_(i + 1, 0));
    work_(i + 1, j) = 0;
  }
  duals_.col(column).setZero();
  largest_duals_[column] = 0;
  ++removals_;
}

Vector SubsetTriangle::dual_squares() const {
  Vector squares = Vector::Zero(work_.cols());
  for (Index i = 0; i < rank(); ++i) {
    add_squares(work_.cols(), &duals_(i, 0), squares.data());
  }
  return squares;
}

// On the kept columns, with 0 for all others.
Vector SubsetTriangle::coefficients_of(Index column) const {
  Vector coefficients = Vector::Zero(work_.cols());
  for (Index i = 0; i < rank(); ++i) {
    add_multiple(work_.cols(), &duals_(i, 0), 0, work_(i, column), coefficients.data());
  }
  return coefficients;
}

Vector SubsetTriangle::of_kept(const Vector& values) const {
  return Vector::NullaryExpr(rank(), [&](Index k) { return values[kept_[k]]; });
}

double SubsetTriangle::left_norm(Index column) const {
  return work_.col(column).tail(work_.rows() - rank()).norm();
}

Projection SubsetTriangle::project(Index column) const {
  return {column, kept_, of_kept(coefficients_of(column)), left_norm(column)};
}

Vector SubsetTriangle::leading_residual_norms() const {
  Vector squares(rank() + 1);
  squares[rank()] = work_.col(response()).tail(work_.rows() - rank()).squaredNorm();
  for (Index k = rank() - 1; k >= 0; --k) {
    squares[k] = squares[k + 1] + work_(k, response()) * work_(k, response());
  }
  return squares.cwiseSqrt() * source_->response_unit;
}

Matrix SubsetTriangle::left_of(const Indices& columns) const {
  const Index height = work_.rows() - rank();
  Matrix part(height, count(columns) + 1);
  for (Index k = 0; k < part.cols(); ++k) {
    part.col(k) = work_.col(k < count(columns) ? columns[k] : response()).tail(height);
  }
  return part;
}

}  // namespace lmkit

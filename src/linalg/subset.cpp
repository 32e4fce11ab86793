// Columns entering and leaving. What a move would bring is in subset_scores.cpp.
#include "linalg/subset.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/rotation.h"
#include "linalg/rank.h"
#include "linalg/reflect.h"

namespace lmkit {

SubsetTriangle::SubsetTriangle(const Triangle& triangle, bool intercept) {
  Matrix r = triangle.unshifted();
  double scale = 1;
  for (Index j = 0; j < r.cols(); ++j) {
    scale = unit_scale(r.col(j).lpNorm<Eigen::Infinity>());
    r.col(j) *= scale;
  }
  const double variation = r.col(r.cols() - 1).tail(r.rows() - (intercept ? 1 : 0)).norm();
  source_ = std::make_shared<const Source>(Source{r, r.colwise().norm(), 1 / scale, variation,
                                                  triangle.rows, rank_tolerance(triangle.rows),
                                                  intercept});
  if (intercept) {
    kept_.push_back(0);
  }
  rebuild();
}

void SubsetTriangle::add(const Indices& columns) {
  sums_.reset();
  for (const Index column : columns) {
    take(column);
  }
}

void SubsetTriangle::remove(const Indices& columns) {
  // A dual that was once this much larger, in squares, has lost three digits.
  constexpr double kMaxShrinkage = 1e6;
  constexpr Index kMinRemovals = 32;
  largest_duals_ = largest_duals_.cwiseMax(sums_ ? sums_->dual_squares : dual_squares());
  sums_.reset();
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

// The rank rule of rank.h decides whether the column joins the triangle.
void SubsetTriangle::take(Index column) {
  const Index top = rank();
  if (is_saturated(top) || top == work_.rows()) {
    aliased_.push_back(column);
    return;
  }
  const double left = work_.col(column).tail(work_.rows() - top).norm();
  const Vector coefficients = coefficients_of(column);
  if (left <= rounding_of(column, coefficients)) {
    aliased_.push_back(column);
    return;
  }
  reflect(column);
  const double inverse = 1 / work_(top, column);
  duals_.row(top) = -inverse * coefficients;
  duals_(top, column) = inverse;
  kept_.push_back(column);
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

// How much rounding alone would leave of a column that the kept ones give.
double SubsetTriangle::rounding_of(Index column, const Vector& coefficients) const {
  const Vector& norms = source_->norms;
  return source_->tolerance * (norms[column] + coefficients.cwiseAbs().dot(norms));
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

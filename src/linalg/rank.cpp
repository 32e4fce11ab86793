#include "linalg/rank.h"

#include <algorithm>
#include <cmath>

#include "linalg/reflect.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The triangle with columns of about unit length, reduced one column at a time. The kept columns
// move to the front, where they form a triangle.
class Reduction {
 public:
  explicit Reduction(const Triangle& triangle)
      : work_(triangle.r),
        scale_(triangle.cols()),
        shift_(triangle.cols()),
        norms_(triangle.cols()),
        shifted_norms_(triangle.cols()),
        rows_(triangle.rows) {
    for (Index j = 0; j < triangle.cols(); ++j) {
      scale_[j] = unit_scale(work_.col(j).lpNorm<Eigen::Infinity>());
      work_.col(j) *= scale_[j];
      shift_[j] = triangle.shift[j] * scale_[j] / scale_[0];
      shifted_norms_[j] = work_.col(j).norm();
      norms_[j] = std::hypot(work_(0, j) + shift_[j] * work_(0, 0),
                             work_.col(j).tail(work_.rows() - 1).norm());
    }
  }

  // Decides column j, and records it in the basis.
  void take(Index j, Basis& basis) {
    const Index rank = basis.rank();
    const Index height = std::min(j + 1, work_.rows()) - rank;
    const double left = work_.col(j).segment(rank, height).norm();
    Vector c = work_.col(j).head(rank);
    back_substitute(work_.topLeftCorner(rank, rank), c);
    const double shifted_size = shifted_norms_[j] + c.cwiseAbs().dot(shifted_norms_.head(rank));
    if (rank > 0) {
      c[0] += shift_[j] - c.dot(shift_.head(rank));
    }
    const Vector parts = c.cwiseAbs().cwiseProduct(norms_.head(rank));
    const double noise = rank_tolerance(rows_) * (norms_[j] + parts.sum());

    if (left <= noise || static_cast<double>(rank) >= rows_) {
      basis.aliased.push_back(j);
      const double negligible = noise * basis.condition;
      c = (parts.array() <= std::min(negligible, kClearPart * norms_[j])).select(0, c);
      dependencies_.emplace_back(c.cwiseProduct(scale_.head(rank)) / scale_[j]);
      return;
    }
    reflect_first_column(work_.block(rank, j, height, work_.cols() - j));
    work_.col(rank) = work_.col(j);
    for (Vector* values : {&scale_, &shift_, &norms_, &shifted_norms_}) {
      (*values)[rank] = (*values)[j];
    }
    basis.kept.push_back(j);
    basis.condition = std::max(basis.condition, shifted_size / left);
  }

  void finish(const Triangle& triangle, Index responses, Basis& basis) const {
    const Index rank = basis.rank();
    const Vector unscale = scale_.cwiseInverse();
    basis.r = work_.topLeftCorner(rank, rank) * unscale.head(rank).asDiagonal();
    basis.norms = norms_.head(rank).cwiseProduct(unscale.head(rank));
    basis.effects = work_.topRightCorner(rank, responses) * unscale.tail(responses).asDiagonal();
    basis.residual_norms = work_.bottomRightCorner(work_.rows() - rank, responses).colwise().norm();
    basis.residual_norms.array() *= unscale.tail(responses).array();
    basis.shift.resize(rank);
    for (Index k = 0; k < rank; ++k) {
      basis.shift[k] = triangle.shift[basis.kept[k]];
    }
    basis.dependencies.setZero(rank, count(dependencies_));
    for (Index k = 0; k < count(dependencies_); ++k) {
      basis.dependencies.col(k).head(dependencies_[k].size()) = dependencies_[k];
    }
  }

 private:
  // A part this large of a column is reported however ill-conditioned the basis is.
  static constexpr double kClearPart = 1e-9;

  Matrix work_;
  Vector scale_;
  Vector shift_;
  Vector norms_;
  Vector shifted_norms_;
  double rows_;
  std::vector<Vector> dependencies_;
};

}  // namespace

// The constant allows for data kept as text with 15 digits, and the root for the fold's own error.
double rank_tolerance(double rows) { return kEpsilon * (256 + std::sqrt(rows)); }

Basis find_basis(const Triangle& triangle, Index predictors, Runtime& runtime) {
  Basis basis;
  Reduction reduction(triangle);
  runtime.begin_stage(static_cast<double>(predictors));
  for (Index j = 0; j < predictors; ++j) {
    reduction.take(j, basis);
    runtime.advance(1);
  }
  reduction.finish(triangle, triangle.cols() - predictors, basis);
  return basis;
}

}  // namespace lmkit

#include "linalg/rank.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/rank_rule.h"
#include "linalg/reflect.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The scaled triangle, reduced one column at a time. The kept columns move to the front, where they
// form a triangle.
class Reduction {
 public:
  Reduction(const Triangle& triangle, const RankRule& rule)
      : rule_(&rule),
        work_(triangle.r * rule.scales().asDiagonal()),
        place_(triangle.cols()),
        dual_squares_(Vector::Zero(work_.rows())),
        rows_(triangle.rows) {
    std::iota(place_.begin(), place_.end(), 0);
    column_at_ = place_;
  }

  const Indices& kept() const { return kept_; }
  Index rank() const { return count(kept_); }
  bool is_saturated() const { return static_cast<double>(rank()) >= rows_; }
  double condition() const { return condition_; }
  Vector duals() const { return dual_squares_.head(rank()).cwiseSqrt(); }
  auto r() const { return work_.topLeftCorner(rank(), rank()); }
  auto column(Index j) const { return work_.col(place_[j]); }

  // On the first `size` kept columns.
  Projection project(Index j, Index size) const {
    Vector c = column(j).head(size);
    back_substitute(work_.topLeftCorner(size, size), c);
    return {j, kept_, std::move(c), column(j).segment(size, height(j) - size).norm()};
  }

  Projection project(Index j) const { return project(j, rank()); }

  void keep(const Projection& projection) {
    const Index j = projection.column;
    const Index top = rank();
    const double size =
        projection.cancelled([&](Index k) { return rule_->sizes()[k].shifted_norm; });
    condition_ = std::max(condition_, size / projection.left);
    dual_squares_.head(top) += (projection.coefficients / projection.left).cwiseAbs2();
    dual_squares_[top] = 1 / (projection.left * projection.left);

    const Index displaced = column_at_[top];
    work_.col(top).swap(work_.col(place_[j]));
    std::swap(column_at_[top], column_at_[place_[j]]);
    std::swap(place_[displaced], place_[j]);
    filled_rows_ = height(j);
    reflect_first_column(work_.block(top, top, filled_rows_ - top, work_.cols() - top));
    kept_.push_back(j);
  }

 private:
  // The column is zero below this many rows.
  Index height(Index j) const { return std::min(std::max(j + 1, filled_rows_), work_.rows()); }

  const RankRule* rule_;
  Matrix work_;
  Indices place_;
  Indices column_at_;
  Indices kept_;
  Vector dual_squares_;
  Index filled_rows_ = 0;
  double condition_ = 1;
  double rows_;
};

Reduction reduce_to(const Indices& kept, const Triangle& triangle, const RankRule& rule,
                    Runtime& runtime) {
  Reduction reduction(triangle, rule);
  for (const Index j : kept) {
    reduction.keep(reduction.project(j));
    runtime.advance();
  }
  return reduction;
}

// As lm() does. Returns the others.
Indices keep_clear_columns(Reduction& reduction, const RankRule& rule, Index predictors,
                           Runtime& runtime) {
  Indices aliased;
  runtime.begin_stage(static_cast<double>(predictors));
  for (Index j = 0; j < predictors; ++j) {
    const auto projection =
        reduction.is_saturated() ? std::nullopt : std::optional(reduction.project(j));
    if (projection && rule.is_clear(*projection)) {
      reduction.keep(*projection);
    } else {
      aliased.push_back(j);
    }
    runtime.advance(1);
  }
  return aliased;
}

// Moves those that are real out of basis.aliased.
void keep_real_columns(Reduction& reduction, const RankRule& rule, Basis& basis, Runtime& runtime) {
  for (const Index j : Indices(basis.aliased)) {
    const auto column = reduction.column(j);
    if (reduction.is_saturated() ||
        !rule.may_be_real(j, column.tail(column.size() - reduction.rank()).norm())) {
      continue;
    }
    const Projection projection = reduction.project(j);
    if (rule.is_real(projection, reduction.duals(), basis.aliased)) {
      const bool is_only_shifted = projection.left > column.tail(column.size() - 1).norm() / 10 &&
                                   rule.sizes()[j].shifted_norm < rule.sizes()[j].norm;
      if (!is_only_shifted && projection.left < rule.least_share() * rule.sizes()[j].norm) {
        basis.rescued.push_back(j);
      }
      reduction.keep(projection);
      basis.aliased.erase(std::find(basis.aliased.begin(), basis.aliased.end(), j));
    }
    runtime.advance();
  }
}

// How an aliased column follows from the kept ones, in the reduction's units.
struct Dependency {
  Vector coefficients;  // Of the shifted columns
  double negligible;    // A term with a smaller norm is noise
  double misfit;        // The norm of the data's own noise about it
};

// One that holds but for double precision is on the earlier columns. Otherwise the column may have
// been dropped in favour of a later one.
Dependency dependency_of(Index j, const Reduction& reduction, const RankRule& rule) {
  // A term this large a share of the column is reported however ill-conditioned the basis is.
  constexpr double kClearExactShare = 1e-9;
  constexpr double kClearNoisyShare = 1e-4;
  const Indices& kept = reduction.kept();
  const ColumnSize& size = rule.sizes()[j];
  const Projection earlier =
      reduction.project(j, std::lower_bound(kept.begin(), kept.end(), j) - kept.begin());
  const double rounding = rule.rounding(earlier);
  if (earlier.left <= rounding) {
    return {earlier.coefficients,
            std::min(rounding * reduction.condition(), kClearExactShare * size.norm), 0};
  }
  Projection all = reduction.project(j);
  const Vector duals = reduction.duals();
  const double small = std::max(4 * all.left, kClearNoisyShare * size.shifted_norm);
  const bool is_shifted = size.shifted_norm != size.norm;
  for (Index k = is_shifted ? 1 : 0; k < count(kept); ++k) {
    if (!RankRule::takes_part(all, duals, k) &&
        std::abs(all.coefficients[k]) * rule.sizes()[kept[k]].shifted_norm <= small) {
      all.coefficients[k] = 0;
    }
  }
  Vector misses = reduction.column(j).head(count(kept));
  for (Index k = 0; k < count(kept); ++k) {
    misses -= all.coefficients[k] * reduction.r().col(k);
  }
  const double negligible = std::max(4 * all.left, rounding);
  return {all.coefficients, negligible, std::hypot(all.left, misses.norm()) + negligible};
}

void describe_aliased(const Triangle& triangle, const Reduction& reduction, const RankRule& rule,
                      Basis& basis, Runtime& runtime) {
  const Vector& scales = rule.scales();
  // No fitted row misses by more than the norm of all the misses. New ones can if those were few.
  const double spare_rows = std::max(triangle.rows - static_cast<double>(basis.rank()), 1.0);
  const double mean_weight = triangle.profile.empty() ? 1 : triangle.profile.weight / triangle.rows;
  const double reach = std::max(1.0, 2 / std::sqrt(spare_rows)) / std::sqrt(mean_weight);
  basis.dependencies.setZero(basis.rank(), count(basis.aliased));
  basis.slack.resize(count(basis.aliased));
  for (Index at = 0; at < count(basis.aliased); ++at) {
    const Index j = basis.aliased[at];
    const Dependency dependency = dependency_of(j, reduction, rule);
    const auto is_noise = [&](double c, Index k) {
      return std::abs(c) * basis.sizes[basis.kept[k]].shifted_norm * scales[j] <=
             dependency.negligible;
    };
    auto c = basis.dependencies.col(at).head(dependency.coefficients.size());
    for (Index k = 0; k < c.size(); ++k) {
      c[k] = dependency.coefficients[k] * scales[basis.kept[k]] / scales[j];
      c[k] = k > 0 && is_noise(c[k], k) ? 0 : c[k];
    }
    // Only now can the first column, which takes the shifts, be judged.
    if (c.size() > 0) {
      c[0] += triangle.shift[j] - c.dot(basis.shift.head(c.size()));
      c[0] = is_noise(c[0], 0) ? 0 : c[0];
    }
    basis.slack[at] = reach * dependency.misfit / scales[j];
    runtime.advance();
  }
}

void describe_kept(const Triangle& triangle, Index predictors, const Reduction& reduction,
                   const RankRule& rule, Basis& basis) {
  const Vector& scales = rule.scales();
  const Index rank = reduction.rank();
  basis.kept = reduction.kept();
  basis.condition = reduction.condition();
  basis.r = reduction.r();
  basis.shift.resize(rank);
  for (Index k = 0; k < rank; ++k) {
    basis.r.col(k) /= scales[basis.kept[k]];
    basis.shift[k] = triangle.shift[basis.kept[k]];
  }
  basis.effects.resize(rank, triangle.cols() - predictors);
  basis.residual_norms.resize(basis.effects.cols());
  for (Index j = predictors; j < triangle.cols(); ++j) {
    const auto response = reduction.column(j);
    basis.effects.col(j - predictors) = response.head(rank) / scales[j];
    basis.residual_norms[j - predictors] = response.tail(response.size() - rank).norm() / scales[j];
  }
  for (Index j = 0; j < triangle.cols(); ++j) {
    basis.sizes.push_back(rule.sizes()[j].times(1 / scales[j]));
  }
}

}  // namespace

Basis basis_on(const Triangle& triangle, Index predictors, const Indices& kept, Runtime& runtime) {
  const RankRule rule(triangle);
  Basis basis;
  describe_kept(triangle, predictors, reduce_to(kept, triangle, rule, runtime), rule, basis);
  return basis;
}

Basis find_basis(const Triangle& triangle, Index predictors, Runtime& runtime) {
  const RankRule rule(triangle);
  Reduction reduction(triangle, rule);
  Basis basis;
  basis.aliased = keep_clear_columns(reduction, rule, predictors, runtime);
  keep_real_columns(reduction, rule, basis, runtime);
  if (Indices kept = reduction.kept(); !std::is_sorted(kept.begin(), kept.end())) {
    std::sort(kept.begin(), kept.end());
    reduction = reduce_to(kept, triangle, rule, runtime);
  }
  describe_kept(triangle, predictors, reduction, rule, basis);
  describe_aliased(triangle, reduction, rule, basis, runtime);
  return basis;
}

Triangle without_noise(Triangle triangle, bool intercept, Runtime& runtime) {
  if (triangle.profile.empty()) {
    return triangle;
  }
  Triangle model = triangle;
  if (!intercept) {
    model = {triangle.unshifted(), 0 * triangle.shift, triangle.rows, triangle.profile};
    model.r.col(0).setZero();
  }
  const Basis basis = find_basis(model, model.cols() - 1, runtime);
  if (basis.slack.isZero(0)) {
    return triangle;
  }
  // The dependencies leave out small parts, which an ill-conditioned basis cannot spare. So each
  // column is projected anew, on the kept ones up to the last that it depends on.
  Indices order = basis.kept;
  order.insert(order.end(), basis.aliased.begin(), basis.aliased.end());
  const Matrix sorted = fold(Design(model.r).select(order), {}, runtime).r;
  for (Index at = 0; at < count(basis.aliased); ++at) {
    if (basis.slack[at] == 0) {
      continue;
    }
    Index size = basis.rank();
    while (size > (intercept ? 1 : 0) && basis.dependencies(size - 1, at) == 0) {
      --size;
    }
    Vector c = sorted.col(basis.rank() + at).head(size);
    back_substitute(sorted.topLeftCorner(size, size), c);
    const Index j = basis.aliased[at];
    triangle.r.col(j).setZero();
    triangle.shift[j] = model.shift[j];
    for (Index k = 0; k < size; ++k) {
      triangle.r.col(j) += c[k] * model.r.col(basis.kept[k]);
    }
    runtime.advance();
  }
  return {fold(Design(triangle.r), {}, runtime).r, triangle.shift, triangle.rows};
}

}  // namespace lmkit

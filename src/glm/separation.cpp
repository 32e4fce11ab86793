// Rows overlap if no direction separates any of them. By Stiemke's lemma they do exactly if the
// rows of X sum to 0 with multipliers that are positive where y is 1 and negative where it is 0.
// A weighted least squares step gives multipliers with that sum: the weights times what it leaves
// of the working residuals. So the last step of an ordinary fit proves that it has no separation.
//
// Otherwise such steps prove the overlap of as many rows as they can. A separating direction must
// leave those unchanged, which leaves few dimensions, and there the cone is searched.
#include "glm/separation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/row_subset.h"
#include "glm/cone.h"
#include "linalg/estimable.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// Beyond this, rounding could fake a proof.
constexpr double kProofCondition = 1e5;
// A share of a length that is too large to be rounding.
constexpr double kClear = 1e-9;

// The way in which eta may go for ever in a row: 1, -1, or 0 for neither.
double side_of(const Observations& rows, Index i, Limits limits) {
  const double side =
      (limits.one && rows.y[i] == 1 ? 1 : 0) - (limits.zero && rows.y[i] == 0 ? 1 : 0);
  return rows.weight(i) > 0 ? side : 0;
}

// With room to spare, whether a step leaves a working residual on its own side.
bool keeps_side(double residual, double step) { return step * residual < residual * residual / 2; }

bool last_step_proves_overlap(const GlmProblem& problem, const GlmFit& fit, Limits limits,
                              const Vector& residuals) {
  if (fit.rounds.back().is_halved || fit.basis.condition > kProofCondition) {
    return false;
  }
  for (Index i = 0; i < problem.rows.size; ++i) {
    if (!keeps_side(residuals[i], fit.eta[i] - fit.previous_eta[i]) &&
        side_of(problem.rows, i, limits) != 0) {
      return false;
    }
  }
  return true;
}

// The directions that leave the overlapping rows unchanged, in coordinates that are orthonormal on
// the others.
struct Cone {
  Indices rows;         // Those that some of the directions change
  Matrix sides;         // The change in each times its side, scaled to length 1
  Matrix coefficients;  // The change in each coefficient
};

class SeparationSearch {
 public:
  SeparationSearch(GlmProblem problem, Limits limits, Runtime& runtime)
      : problem_(std::move(problem)),
        runtime_(runtime),
        sides_(problem_.rows.size),
        overlaps_(problem_.rows.size) {
    for (Index i = 0; i < sides_.size(); ++i) {
      sides_[i] = side_of(problem_.rows, i, limits);
      overlaps_[i] = problem_.rows.weight(i) > 0 ? 1 : 0;
    }
  }

  // Takes rows out of the overlapping ones until that is proved of the rest.
  void prove_overlap(const Vector& mu, const Vector& weights, const Vector& residuals) {
    constexpr int kAttempts = 8;
    doubt([&](Index i) { return std::abs(mu[i] - problem_.rows.y[i]) < 1e-6; });
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      const std::optional<Vector> step = step_on_overlap(weights, residuals);
      if (!step) {
        break;
      }
      if (!doubt([&](Index i) { return !keeps_side(residuals[i], (*step)[i]); })) {
        return;
      }
    }
    doubt([](Index) { return true; });
  }

  Separation run(bool with_signs) {
    Cone cone = find_cone();
    Separation separation{{}, Vector::Zero(problem_.x.cols())};
    Matrix left = cone.sides;
    for (bool found = !cone.rows.empty(); found;) {
      const Vector d = project(left, left.colwise().sum());
      const Vector gains = left * d;
      const double clear = kClear * d.norm();
      found = false;
      for (Index k = 0; k < gains.size(); ++k) {
        if (gains[k] > clear) {
          separation.rows.push_back(cone.rows[k]);
          left.row(k).setZero();
          found = true;
        }
      }
    }
    if (separation.rows.empty()) {
      return separation;
    }
    std::sort(separation.rows.begin(), separation.rows.end());
    if (separation.rows != cone.rows) {
      for (const Index i : cone.rows) {
        overlaps_[i] =
            std::binary_search(separation.rows.begin(), separation.rows.end(), i) ? 0 : 1;
      }
      cone = find_cone();
    }
    separation.infinite = infinite_estimates(cone, with_signs);
    return separation;
  }

 private:
  // Whether it took any row out.
  template <typename Test>
  bool doubt(const Test& is_doubtful) {
    bool any = false;
    for (Index i = 0; i < sides_.size(); ++i) {
      if (sides_[i] != 0 && overlaps_[i] != 0 && is_doubtful(i)) {
        overlaps_[i] = 0;
        any = true;
      }
    }
    return any;
  }

  std::optional<Basis> overlap_basis() const {
    if (overlaps_.isZero(0)) {
      return {};
    }
    return design_basis(problem_.x, {overlaps_.data(), problem_.intercept}, runtime_);
  }

  // The change in eta. Empty if it cannot be trusted.
  std::optional<Vector> step_on_overlap(const Vector& weights, const Vector& residuals) const {
    const std::optional<Basis> rank = overlap_basis();
    if (!rank || rank->rank() == 0) {
      return {};
    }
    const Design kept = problem_.x.select(rank->kept);
    Design data = kept;
    data.add({{residuals.data()}});
    const Vector own_weights = weights.cwiseProduct(overlaps_);
    const Triangle triangle = fold(data, {own_weights.data(), problem_.intercept}, runtime_);
    if (!triangle.r.allFinite()) {
      return {};
    }
    const Basis basis = find_basis(triangle, kept.cols(), runtime_);
    if (!basis.aliased.empty() || basis.condition > kProofCondition) {
      return {};
    }
    Vector step(kept.rows());
    LinearPredictor(kept, solve_basis(basis, triangle), basis.shift).predict(step.data(), runtime_);
    return step;
  }

  Cone find_cone() const {
    const Index cols = problem_.x.cols();
    const std::optional<Basis> basis = overlap_basis();
    Cone cone;
    if (!basis) {
      cone.rows.resize(sides_.size());
      std::iota(cone.rows.begin(), cone.rows.end(), 0);
      return orthonormal(std::move(cone), problem_.x, Matrix::Identity(cols, cols),
                         problem_.intercept);
    }
    if (basis->aliased.empty()) {
      return cone;
    }
    cone.rows = inestimable_rows(problem_.x, *basis, overlaps_.sum(), kClear, runtime_);
    Matrix directions = Matrix::Zero(cols, count(basis->aliased));
    for (Index at = 0; at < directions.cols(); ++at) {
      directions(basis->aliased[at], at) = 1;
      for (Index k = 0; k < basis->rank(); ++k) {
        directions(basis->kept[k], at) = -basis->dependencies(k, at);
      }
    }
    Matrix changes(sides_.size(), directions.cols());
    const Vector no_shift = Vector::Zero(cols);
    for (Index at = 0; at < directions.cols(); ++at) {
      LinearPredictor(problem_.x, unshifted(directions.col(at), no_shift, 0), no_shift)
          .predict(changes.col(at).data(), runtime_);
    }
    return orthonormal(std::move(cone), Design(changes), directions, false);
  }

  // `changes` is X times the directions.
  Cone orthonormal(Cone cone, const Design& changes, const Matrix& directions,
                   bool intercept) const {
    const auto is_fixed = [&](Index i) { return sides_[i] == 0 || overlaps_[i] != 0; };
    cone.rows.erase(std::remove_if(cone.rows.begin(), cone.rows.end(), is_fixed), cone.rows.end());
    if (cone.rows.empty()) {
      return cone;
    }
    const RowSubset rows(changes, cone.rows);
    const Basis basis =
        find_basis(fold(rows, {nullptr, intercept}, runtime_), rows.cols(), runtime_);
    const Design kept = changes.select(basis.kept);
    cone.sides.resize(rows.rows(), basis.rank());
    for_each_orthonormal_block(
        RowSubset(kept, cone.rows), basis.r, basis.shift, runtime_, [&](RowRange range, Block& q) {
          for (Index j = 0; j < basis.rank(); ++j) {
            std::copy_n(q.column(j), range.size, &cone.sides(range.begin, j));
          }
          for (Index k = range.begin; k < range.begin + range.size; ++k) {
            cone.sides.row(k) *= sides_[cone.rows[k]] / std::max(cone.sides.row(k).norm(), 1e-300);
          }
        });
    const Matrix inverse = inverse_triangle(basis.r, basis.shift, runtime_);
    cone.coefficients.setZero(directions.rows(), basis.rank());
    for (Index k = 0; k < basis.rank(); ++k) {
      for (Index j = 0; j < directions.rows(); ++j) {
        if (const double part = directions(j, basis.kept[k]); part != 0) {
          cone.coefficients.row(j) += part * inverse.row(k);
        }
      }
    }
    return cone;
  }

  Vector project(const Matrix& sides, const Vector& point) {
    return project_on_cone(sides, point, operations_, runtime_);
  }

  // A direction that is found for one coefficient shows a way that each of the others can go.
  Vector infinite_estimates(const Cone& cone, bool with_signs) {
    constexpr double kSignOperations = 2e9;
    const Index cols = problem_.x.cols();
    Vector infinite = Vector::Zero(cols);
    if (cone.rows.empty()) {
      return infinite;
    }
    const Vector lengths = cone.coefficients.rowwise().stableNorm();
    Eigen::Array<bool, Eigen::Dynamic, 1> can_rise =
        Eigen::Array<bool, Eigen::Dynamic, 1>::Zero(cols);
    auto can_fall = can_rise;
    operations_ = 0;
    for (Index j = 0; j < cols; ++j) {
      if (lengths[j] == 0) {
        continue;
      }
      infinite[j] = std::nan("");
      if (!with_signs || operations_ > kSignOperations) {
        continue;
      }
      for (const double sign : {1.0, -1.0}) {
        if (!(sign > 0 ? can_rise : can_fall)[j]) {
          const Vector d = project(cone.sides, cone.coefficients.row(j) * (sign / lengths[j]));
          const Vector change = cone.coefficients * d;
          can_rise = can_rise || change.array() > kClear * lengths.array();
          can_fall = can_fall || change.array() < -kClear * lengths.array();
        }
      }
      if (can_rise[j] != can_fall[j]) {
        infinite[j] = (can_rise[j] ? 1 : -1) * std::numeric_limits<double>::infinity();
      }
    }
    return infinite;
  }

  GlmProblem problem_;
  Runtime& runtime_;
  Vector sides_;
  Vector overlaps_;  // 1 or 0, to serve as weights
  double operations_ = 0;
};

}  // namespace

Separation find_separation(const GlmProblem& problem, const GlmFit& fit, Limits limits,
                           bool with_signs, Runtime& runtime) {
  const Index rows = problem.rows.size;
  if ((!limits.zero && !limits.one) || fit.basis.rank() == 0) {
    return {{}, Vector::Zero(fit.basis.rank())};
  }
  Vector residuals = row_buffer(rows);
  evaluate(problem.family, problem.rows, fit.previous_eta.data(),
           {nullptr, nullptr, residuals.data()}, runtime);
  if (last_step_proves_overlap(problem, fit, limits, residuals)) {
    return {{}, Vector::Zero(fit.basis.rank())};
  }
  Vector mu = row_buffer(rows);
  Vector weights = row_buffer(rows);
  evaluate(problem.family, problem.rows, fit.eta.data(),
           {mu.data(), weights.data(), residuals.data()}, runtime);
  SeparationSearch search(problem.on(fit.basis.kept), limits, runtime);
  search.prove_overlap(mu, weights, residuals);
  return search.run(with_signs);
}

}  // namespace lmkit

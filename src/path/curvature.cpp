#include "path/curvature.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"

namespace lmkit {
namespace {

constexpr Index kStepsKept = 6;
constexpr Index kSolutionsKept = 4;

// The w that minimises |r - A w|. Columns that nearly coincide differ mostly by the curvature's own
// change, so they are damped.
Vector damped_fit(Matrix a, const Vector& r, Runtime& runtime) {
  constexpr double kDamping = 1e-6;
  const Vector lengths = a.colwise().norm().cwiseMax(1e-150);
  a.array().rowwise() /= lengths.transpose().array();
  Cholesky triangle;
  const auto fill = [&](Index j, double* out) {
    for (Index i = 0; i < j; ++i) {
      out[i] = dot(a.rows(), &a(0, i), &a(0, j));
    }
    out[j] = 1 + kDamping;
  };
  triangle.append(a.cols(), fill, runtime);
  Vector w(a.cols());
  for (Index j = 0; j < a.cols(); ++j) {
    w[j] = dot(a.rows(), &a(0, j), r.data());
  }
  triangle.solve(w);
  return w.cwiseQuotient(lengths);
}

}  // namespace

Curvature::Curvature(const Likelihood& likelihood, Runtime& runtime)
    : likelihood_(likelihood),
      problem_(likelihood.problem),
      runtime_(runtime),
      with_level_(Vector::Zero(problem_.cols())),
      stored_with_level_(with_level_),
      active_set_(
          problem_,
          [this](const Indices& columns, const Eigen::Ref<Matrix>& out) { products(columns, out); },
          runtime) {}

void Curvature::renew(const Iterate& at) {
  const Vector& q = likelihood_.q();
  diagonal_ = likelihood_.curvature(at);
  weighted_level_.values = diagonal_.cwiseProduct(q);
  level_squares_ = dot(q.size(), q.data(), weighted_level_.values.data());
  active_set_.forget_products();
  steps_.clear();
}

void Curvature::products(const Indices& columns, Eigen::Ref<Matrix> out) {
  // Above the rounding error of the centring, which could make the products indefinite.
  constexpr double kDamping = 1e-13;
  const Index first = count(columns) - out.cols();
  problem_.z->weighted_cross(columns, diagonal_, out, runtime_);
  if (problem_.intercept) {
    Vector found(problem_.cols());
    problem_.z->correlate_all({columns.begin() + first, columns.end()}, weighted_level_, found,
                              runtime_);
    const SparsePredictors* const sparse = problem_.sparse();
    for (Index k = first; k < count(columns); ++k) {
      const Index j = columns[k];
      stored_with_level_[k] = found[j];
      with_level_[k] = found[j] - (sparse != nullptr ? sparse->levels[j] * level_squares_ : 0);
    }
  }
  for (Index k = first; k < count(columns); ++k) {
    out(k, k - first) *= 1 + kDamping;
    add_multiple(k + 1, stored_with_level_.data(), 0, -stored_with_level_[k] / level_squares_,
                 &out(0, k - first));
  }
}

Curvature::Visit Curvature::visit_of(const Indices& working, const Iterate& at) {
  Visit visit{Vector(count(working) + 1), Vector(count(working) + 1), {}};
  visit.x << at.level, entries_of(at.c, working);
  visit.g << at.level_gradient, entries_of(at.gradient, working);
  return visit;
}

// With the level eliminated, b[0] is the best level for c = 0. The vectors may be of a start of the
// working set.
Vector Curvature::linear_term(const Vector& x, const Vector& g) const {
  const Index size = x.size() - 1;
  const auto with_level = with_level_.head(size);
  const double level_step = g[0] / level_squares_;
  Vector b(size + 1);
  b[0] = x[0] + level_step + with_level.dot(x.tail(size)) / level_squares_;
  b.tail(size) =
      g.tail(size) - level_step * with_level + active_set_.times(x.tail(size)).head(size);
  return b;
}

// How b will change from the last solution, by the polynomial in log(mu) through the last few. It
// is taken as constant for the columns that have joined since.
Vector Curvature::along_path(double mu, Index size) const {
  Vector change = Vector::Zero(size);
  if (count(solutions_) < 2 || mu <= 0) {
    return change;
  }
  const Index known = solutions_.back().x.size();
  Vector x = -solutions_[0].x.head(known);
  Vector g = -solutions_[0].g.head(known);
  double magnification = 0;
  for (const Visit& solution : solutions_) {
    double weight = 1;
    for (const Visit& other : solutions_) {
      weight *=
          &other == &solution ? 1 : std::log(mu / other.mu) / std::log(solution.mu / other.mu);
    }
    x += weight * solution.x.head(known);
    g += weight * solution.g.head(known);
    magnification += std::abs(weight);
  }
  // On an even grid it is below 2^k.
  if (magnification < (2 << kSolutionsKept)) {
    change.head(known) = linear_term(x, g);
  }
  return change;
}

// The b of that combination of the last steps at which the free coefficients are nearest to
// meeting their conditions.
Vector Curvature::from_steps(const Indices& working, const Penalty& penalty) const {
  const Visit& last = steps_[0];
  const Index earlier = count(steps_) - 1;
  Vector slope = Vector::Zero(last.x.size());
  Matrix changes = Matrix::Zero(slope.size(), earlier);
  for (Index k = 0; k < slope.size(); ++k) {
    if (k > 0 && !penalty.is_free(working[k - 1], last.x[k])) {
      continue;
    }
    const double ridge = k > 0 ? penalty.l2(working[k - 1]) : 0;
    slope[k] = k > 0 ? penalty.free_slope(working[k - 1], last.x[k], last.g[k]) : last.g[0];
    for (Index i = 0; i < earlier; ++i) {
      changes(k, i) =
          steps_[i].g[k] - steps_[i + 1].g[k] - ridge * (steps_[i].x[k] - steps_[i + 1].x[k]);
    }
  }
  Vector b = last.b;
  const Vector shares = damped_fit(changes, slope, runtime_);
  for (Index i = 0; i < earlier; ++i) {
    b -= shares[i] * (steps_[i].b - steps_[i + 1].b);
  }
  return b;
}

void Curvature::minimise(const Indices& working, const Penalty& penalty, const Vector& b,
                         const Iterate& from, Iterate& to) {
  const Index size = count(working);
  to.c = from.c;
  active_set_.solve_for(b.tail(size), penalty.with_tolerance(kIterativeTolerance / 8), to.c);
  to.level = b[0] - with_level_.head(size).dot(entries_of(to.c, working)) / level_squares_;
}

void Curvature::first_step(const Indices& working, const Penalty& penalty, const Iterate& from,
                           Iterate& to) {
  active_set_.extend(working);
  Visit visit = visit_of(working, from);
  visit.b = linear_term(visit.x, visit.g);
  steps_ = {visit};
  minimise(working, penalty, visit.b + along_path(penalty.mu(), visit.b.size()), from, to);
}

void Curvature::step(const Indices& working, const Penalty& penalty, const Iterate& from,
                     Iterate& to) {
  active_set_.extend(working);
  Visit visit = visit_of(working, from);
  visit.b = linear_term(visit.x, visit.g);
  if (!steps_.empty() && steps_[0].x.size() != visit.x.size()) {
    steps_.clear();
  }
  steps_.push_front(std::move(visit));
  steps_.resize(std::min(count(steps_), kStepsKept));
  minimise(working, penalty, count(steps_) > 1 ? from_steps(working, penalty) : steps_[0].b, from,
           to);
}

void Curvature::note_solution(const Indices& working, double mu, const Iterate& solution) {
  if (mu <= 0 || (!solutions_.empty() && mu >= solutions_[0].mu)) {
    solutions_.clear();
    return;
  }
  solutions_.push_front(visit_of(working, solution));
  solutions_[0].mu = mu;
  solutions_.resize(std::min(count(solutions_), kSolutionsKept));
}

}  // namespace lmkit

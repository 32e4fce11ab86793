#include "path/path.h"

#include <cmath>
#include <utility>

#include "path/abreast.h"
#include "path/elastic_net.h"
#include "path/krylov.h"
#include "path/recorder.h"
#include "path/ridge.h"

namespace lmkit {
namespace {

// Past this, a larger penalty changes no digit that matters, and its square could overflow.
constexpr double kLargestMu = 1e150;

Vector make_grid(double largest, const PathGrid& grid) {
  const double ratio = std::max(grid.smallest_ratio, 1e-6);
  const auto steps = static_cast<double>(std::max<Index>(grid.points - 1, 1));
  Vector lambda(largest > 0 ? grid.points : 0);
  for (Index k = 0; k < lambda.size(); ++k) {
    lambda[k] = largest * std::pow(ratio, static_cast<double>(k) / steps);
  }
  return lambda;
}

bool has_limits(const Problem& problem) {
  for (Index j = 0; j < problem.cols(); ++j) {
    if (problem.is_used(j) &&
        (std::isfinite(problem.lower[j]) || std::isfinite(problem.upper[j]))) {
      return true;
    }
  }
  return false;
}

// How many steps of conjugate gradients to try on ridge. For dense data they must cost less than
// the direct solver, which is slow only once its square matrix has outgrown the cache.
Index krylov_steps(const Problem& problem) {
  constexpr Index kCachedOrder = 1200;
  const Index order = std::min(problem.z->rows(), problem.cols());
  const bool has_unpenalised = (problem.l2.array() > 0).count() < count(problem.used_columns());
  if (problem.alpha > 0 || has_unpenalised || has_limits(problem)) {
    return 0;
  }
  if (problem.dense() == nullptr) {
    return 100 + 2 * order;
  }
  return order > kCachedOrder ? order / 4 : 0;
}

// Tries the solvers in turn. Each goes on from where the last one stopped.
class PathSolver {
 public:
  PathSolver(Problem& problem, const PathGrid& grid, Runtime& runtime)
      : problem_(problem),
        runtime_(runtime),
        accuracy_(problem, runtime),
        lambda_(grid.lambda.size() > 0 ? grid.lambda
                                       : make_grid(net().largest_mu() * problem.y_scale, grid)),
        mu_((lambda_ / (problem.y_scale > 0 ? problem.y_scale : 1)).cwiseMin(kLargestMu)),
        recorder_(problem, grid, lambda_) {}

  Path solve() {
    const Index positive = (mu_.array() > 0).count();
    if (const Index steps = krylov_steps(problem_); steps > 0 && positive > 0) {
      recorder_.add_all(solve_by_krylov(problem_, accuracy_, mu_.head(positive), steps, runtime_));
    }
    runtime_.begin_stage(static_cast<double>(mu_.size()));
    if (suits_abreast(problem_)) {
      step_until(done() + 1);
      go_abreast();
    }
    if (problem_.dense() == nullptr || has_limits(problem_)) {
      step_until(mu_.size());
    } else if (problem_.alpha > 0) {
      // Without a penalty, alpha means nothing.
      step_until(positive);
    }
    net_.reset();
    finish_directly();
    return std::move(recorder_.path);
  }

 private:
  Index done() const { return recorder_.path.size(); }
  VectorView mu_left() const { return mu_.tail(mu_.size() - done()); }
  ElasticNet& net() { return net_ ? *net_ : net_.emplace(problem_, accuracy_, runtime_); }

  void step_until(Index points) {
    while (done() < points && recorder_.wants_more()) {
      const bool is_accurate = net().solve(mu_[done()]);
      recorder_.add(net().coefficients(), net().residual_squares(), is_accurate);
      runtime_.advance(1);
    }
  }

  // From the point that net() has just solved. It gets back what is left.
  void go_abreast() {
    if (!recorder_.wants_more()) {
      return;
    }
    Vector c = net().coefficients();
    for (bool is_complete = true; is_complete && recorder_.wants_more();) {
      for (const AbreastGroup& group : solve_abreast(problem_, accuracy_, mu_left(), c, runtime_)) {
        const Matrix& found = group.solutions.coefficients;
        recorder_.add_all(group.solutions);
        runtime_.advance(static_cast<double>(found.cols()));
        if (found.cols() > 0) {
          c = found.rightCols<1>();
        }
        is_complete = group.is_complete;
      }
    }
    if (recorder_.wants_more()) {
      net().start_from(mu_[done() - 1], c);
    }
  }

  void finish_directly() {
    if (!recorder_.wants_more()) {
      return;
    }
    Ridge ridge(problem_, runtime_);
    recorder_.add_all(ridge.solve(mu_left()), [&](const VectorView& c) {
      return accuracy_.accepts(0, ridge.neglected(), c);
    });
    Path& path = recorder_.path;
    path.is_unique = ridge.is_unique() || path.size() == 0 || path.lambda.back() > 0;
  }

  Problem& problem_;
  Runtime& runtime_;
  const Accuracy accuracy_;
  std::optional<ElasticNet> net_;
  const Vector lambda_, mu_;
  Recorder recorder_;
};

}  // namespace

void Path::add(const Problem& problem, double at, const VectorView& c, double residual_squares) {
  double intercept = problem.y_mean;
  for (Index j = 0; j < c.size(); ++j) {
    if (c[j] != 0) {
      columns.push_back(static_cast<int>(j));
      slopes.push_back(c[j] * problem.y_scale / problem.scales[j]);
      intercept -= slopes.back() * problem.means[j];
    }
  }
  if (!std::isfinite(intercept)) {
    throw OutOfRange();
  }
  const bool is_null = count(slopes) == starts.back();
  lambda.push_back(at);
  intercepts.push_back(intercept);
  explained.push_back(is_null ? 0 : 1 - residual_squares);
  starts.push_back(count(slopes));
}

Path solve_path(Problem& problem, const PathGrid& grid, Runtime& runtime) {
  return PathSolver(problem, grid, runtime).solve();
}

}  // namespace lmkit

#include "path/path.h"

#include <cmath>
#include <utility>

#include "path/abreast.h"
#include "path/elastic_net.h"
#include "path/krylov.h"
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

// Collects the points, and says when the path ends.
class Recorder {
 public:
  Recorder(const Problem& problem, const PathGrid& grid, const Vector& lambda)
      : problem_(problem), grid_(grid), lambda_(lambda), has_entered_(problem.cols(), 0) {}

  bool wants_more() const { return !is_finished_ && path.size() < lambda_.size(); }

  void add(const VectorView& c, double residual_squares, bool is_accurate) {
    for (Index j = 0; grid_.max_entered < c.size() && j < c.size(); ++j) {
      if (c[j] != 0 && has_entered_[j] == 0) {
        has_entered_[j] = 1;
        ++entered_;
      }
    }
    if (entered_ > grid_.max_entered) {
      is_finished_ = path.is_cut_short = true;
      return;
    }
    path.add(problem_, lambda_[path.size()], c, residual_squares);
    path.unconverged += is_accurate ? 0 : 1;
    is_finished_ = grid_.lambda.size() == 0 && has_ended();
  }

  template <typename Check>
  void add_all(const Solutions& solutions, const Check& is_accurate) {
    if (path.size() == 0) {
      path.slopes.reserve(solutions.coefficients.size());
    }
    for (Index k = 0; k < solutions.coefficients.cols() && wants_more(); ++k) {
      const auto c = solutions.coefficients.col(k);
      add(c, solutions.residual_squares[k], is_accurate(c));
    }
  }

  void add_all(const Solutions& accurate) {
    add_all(accurate, [](const VectorView& /*c*/) { return true; });
  }

  Path path;

 private:
  bool has_ended() const {
    constexpr Index kFewestPoints = 5;
    const Index last = path.size() - 1;
    if (path.size() < kFewestPoints) {
      return false;
    }
    const double explained = path.explained[last];
    const bool is_flat = explained - path.explained[last - 1] < 1e-5 * explained;
    return explained > 0.999 || (is_flat && grid_.stops_when_flat && explained > 0) ||
           path.starts[last + 1] - path.starts[last] > grid_.max_nonzero;
  }

  const Problem& problem_;
  const PathGrid& grid_;
  const Vector& lambda_;
  std::vector<char> has_entered_;
  Index entered_ = 0;
  bool is_finished_ = false;
};

// Goes on from the point that `net` has solved, for as long as that works, and hands back to it.
void continue_abreast(const Problem& problem, const Accuracy& accuracy, const Vector& mu,
                      ElasticNet& net, Recorder& recorder, Runtime& runtime) {
  const Path& path = recorder.path;
  Vector c = net.coefficients();
  for (bool is_complete = true; is_complete && recorder.wants_more();) {
    for (const AbreastGroup& group :
         solve_abreast(problem, accuracy, mu.tail(mu.size() - path.size()), c, runtime)) {
      const Matrix& found = group.solutions.coefficients;
      recorder.add_all(group.solutions);
      runtime.advance(static_cast<double>(found.cols()));
      if (found.cols() > 0) {
        c = found.rightCols<1>();
      }
      is_complete = group.is_complete;
    }
  }
  if (recorder.wants_more()) {
    net.start_from(mu[path.size() - 1], c);
  }
}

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
  const Accuracy accuracy(problem, runtime);
  std::optional<ElasticNet> net;
  Vector lambda = grid.lambda;
  if (lambda.size() == 0) {
    lambda =
        make_grid(net.emplace(problem, accuracy, runtime).largest_mu() * problem.y_scale, grid);
  }
  const Vector mu = (lambda / (problem.y_scale > 0 ? problem.y_scale : 1)).cwiseMin(kLargestMu);
  Recorder recorder(problem, grid, lambda);
  Path& path = recorder.path;
  // Each solver goes on from where the last one stopped.
  const Index steps = krylov_steps(problem);
  const Index positive = (mu.array() > 0).count();
  if (steps > 0 && positive > 0) {
    recorder.add_all(solve_by_krylov(problem, accuracy, mu.head(positive), steps, runtime));
  }
  // Without a penalty, alpha means nothing.
  Index stepped = mu.size();
  if (problem.dense() != nullptr && !has_limits(problem)) {
    stepped = problem.alpha == 0 ? 0 : positive;
  }
  runtime.begin_stage(static_cast<double>(mu.size()));
  bool tries_abreast = suits_abreast(problem);
  while (path.size() < stepped && recorder.wants_more()) {
    ElasticNet& solver = net ? *net : net.emplace(problem, accuracy, runtime);
    const bool is_accurate = solver.solve(mu[path.size()]);
    recorder.add(solver.coefficients(), solver.residual_squares(), is_accurate);
    runtime.advance(1);
    if (std::exchange(tries_abreast, false) && recorder.wants_more()) {
      continue_abreast(problem, accuracy, mu, solver, recorder, runtime);
    }
  }
  net.reset();
  if (recorder.wants_more()) {
    Ridge ridge(problem, runtime);
    recorder.add_all(ridge.solve(mu.tail(mu.size() - path.size())), [&](const VectorView& c) {
      return accuracy.accepts(0, ridge.neglected(), c);
    });
    path.is_unique = ridge.is_unique() || path.size() == 0 || path.lambda.back() > 0;
  }
  return std::move(path);
}

}  // namespace lmkit

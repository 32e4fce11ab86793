#include "path/path.h"

#include <cmath>

#include "path/elastic_net.h"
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

bool can_solve_directly(const Problem& problem) {
  for (Index j = 0; j < problem.cols(); ++j) {
    if (problem.is_used(j) &&
        (std::isfinite(problem.lower[j]) || std::isfinite(problem.upper[j]))) {
      return false;
    }
  }
  return problem.dense() != nullptr;
}

// Collects the points, and says when the path ends.
class Recorder {
 public:
  Recorder(const Problem& problem, const PathGrid& grid)
      : problem_(problem), grid_(grid), has_entered_(problem.cols(), 0) {}

  // False if no point may follow.
  bool add(double lambda, const VectorView& c, double residual_squares) {
    for (Index j = 0; grid_.max_entered < c.size() && j < c.size(); ++j) {
      if (c[j] != 0 && has_entered_[j] == 0) {
        has_entered_[j] = 1;
        ++entered_;
      }
    }
    if (entered_ > grid_.max_entered) {
      path.is_cut_short = true;
      return false;
    }
    path.add(problem_, lambda, c, residual_squares);
    return grid_.lambda.size() > 0 || !has_ended();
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
  std::vector<char> has_entered_;
  Index entered_ = 0;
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
  const bool is_direct = can_solve_directly(problem);
  std::optional<ElasticNet> net;
  Vector lambda = grid.lambda;
  if (lambda.size() == 0) {
    lambda = make_grid(net.emplace(problem, runtime).largest_mu() * problem.y_scale, grid);
  }
  const Vector mu = (lambda / (problem.y_scale > 0 ? problem.y_scale : 1)).cwiseMin(kLargestMu);
  // Without a penalty, alpha means nothing.
  Index stepped = mu.size();
  if (is_direct) {
    stepped = problem.alpha == 0 ? 0 : (mu.array() > 0).count();
  }

  Recorder recorder(problem, grid);
  bool goes_on = true;
  runtime.begin_stage(static_cast<double>(mu.size()));
  for (Index k = 0; k < stepped && goes_on; ++k) {
    ElasticNet& solver = net ? *net : net.emplace(problem, runtime);
    recorder.path.unconverged += solver.solve(mu[k]) ? 0 : 1;
    goes_on = recorder.add(lambda[k], solver.coefficients(), solver.residual_squares());
    runtime.advance(1);
  }
  net.reset();
  if (stepped < mu.size() && goes_on) {
    Ridge ridge(problem, runtime);
    const RidgeSolutions solutions = ridge.solve(mu.tail(mu.size() - stepped));
    recorder.path.slopes.reserve(recorder.path.slopes.size() + solutions.coefficients.size());
    for (Index k = 0; stepped + k < mu.size() && goes_on; ++k) {
      goes_on = recorder.add(lambda[stepped + k], solutions.coefficients.col(k),
                             solutions.residual_squares[k]);
    }
    recorder.path.is_unique =
        ridge.is_unique() || recorder.path.size() == 0 || recorder.path.lambda.back() > 0;
  }
  return std::move(recorder.path);
}

}  // namespace lmkit

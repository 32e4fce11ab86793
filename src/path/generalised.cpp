#include "path/generalised.h"

#include <utility>

#include "path/ridge.h"

namespace lmkit {

double level_of(const Problem& problem, double intercept, const Vector& slopes) {
  return (intercept + slopes.dot(problem.means)) / problem.y_scale;
}

void record_solution(Likelihood& likelihood, const ProximalNewton& newton, bool is_accurate,
                     Recorder& recorder) {
  const Iterate& solution = newton.solution();
  likelihood.problem.y_mean = solution.level * likelihood.problem.y_scale;
  recorder.add(newton.solver(), solution.c, likelihood.unexplained(solution), is_accurate);
}

Path solve_path(Likelihood& likelihood, const PathGrid& grid, const PathOptions& options,
                Runtime& runtime) {
  const Problem& problem = likelihood.problem;
  ProximalNewton newton(likelihood, options.solver, runtime);
  bool is_finite = !newton.is_unbounded();
  const Vector lambda = grid.lambda.size() > 0
                            ? grid.lambda
                            : grid.down_from(likelihood.lambda_of(newton.largest_mu()));
  if (const auto& start = options.start) {
    newton.start_from(likelihood.mu_of(start->lambda),
                      level_of(problem, start->intercept, start->slopes),
                      problem.standardised(start->slopes));
  }
  Recorder recorder(problem, grid, lambda);
  runtime.begin_stage(static_cast<double>(lambda.size()));
  while (recorder.wants_more()) {
    const double mu = likelihood.mu_of(lambda[recorder.path.size()]);
    const bool is_accurate = newton.solve(mu);
    const bool is_unbounded = mu == 0 && newton.is_unbounded();
    is_finite = is_finite && !is_unbounded;
    record_solution(likelihood, newton, is_accurate || is_unbounded, recorder);
    runtime.advance(1);
  }
  recorder.path.is_finite = is_finite;
  return std::move(recorder.path);
}

bool has_full_rank(Likelihood& likelihood, Runtime& runtime) {
  if (likelihood.problem.dense() == nullptr) {
    return true;
  }
  Ridge ridge(likelihood.problem, runtime);
  ridge.solve(Vector::Zero(1));
  return ridge.is_unique();
}

}  // namespace lmkit

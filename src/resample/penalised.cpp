#include "resample/penalised.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "path/choice.h"
#include "path/cross_validation.h"
#include "path/ridge.h"

namespace lmkit {
namespace {

PathData path_data(const Sample& sample) {
  const Data data = sample.data();
  return {data.x, data.y, data.weights};
}

Problem problem_of(const PathData& data, const PathModel& model, const PathGrid& grid,
                   Runtime& runtime) {
  return prefers_triangle(data, model.alpha, grid, 0)
             ? standardise(fold_data(data, runtime), model, grid.lambda, runtime)
             : standardise(data, model, runtime);
}

// The first of the least finite values, or -1.
Index position_of_least(const Vector& values) {
  Index best = -1;
  for (Index k = 0; k < values.size(); ++k) {
    if (std::isfinite(values[k]) && (best < 0 || values[k] < values[best])) {
      best = k;
    }
  }
  return best;
}

Estimate mean_only(const Problem& problem) {
  Estimate estimate;
  estimate.coefficients.setZero(problem.cols());
  estimate.level = problem.y_mean;
  return estimate;
}

Estimate fit_ridge(const Sample& sample, const PathModel& model, const Vector& lambda,
                   bool leaves_one_out, Runtime& runtime) {
  const double n = sample.size();
  if (n < 2) {
    return {};
  }
  const PathData data = path_data(sample);
  PathGrid grid;
  grid.lambda = (lambda / (n - 1)).cwiseMin(1e150);
  const Vector& mu = grid.lambda;
  Problem problem = problem_of(data, model, grid, runtime);
  Estimate estimate = mean_only(problem);
  if (problem.l2.maxCoeff() == 0) {
    return estimate;
  }
  Ridge ridge(problem, runtime);
  const Solutions solutions = ridge.solve(mu);
  Index best = 0;
  if (mu.size() > 1) {
    const Eigen::ArrayXd room = (n - 1 - solutions.df.array()).max(0);
    Vector errors = leaves_one_out ? ridge.leave_one_out(data, mu)
                                   : Vector(solutions.residual_squares.array() / room.square());
    // With next to no penalty, the leverages of dependent columns are rounding error.
    if (leaves_one_out && !ridge.is_unique()) {
      errors = (lambda.array() < 1e-16 * n).select(INFINITY, errors);
    }
    best = position_of_least(errors);
  }
  if (best < 0) {
    return {};
  }
  for (const Index j : problem.used_columns()) {
    estimate.coefficients[j] =
        solutions.coefficients(j, best) * problem.y_scale / problem.scales[j];
  }
  estimate.level -= estimate.coefficients.dot(problem.means);
  estimate.lambda = lambda[best];
  return estimate;
}

// `errors` has the mean errors of some units, a row for each and a column for each lambda.
Index choose_point(const Matrix& errors, const Vector& weights, bool within_one_error) {
  const Vector shares = weights / weights.sum();
  const Vector means = errors.transpose() * shares;
  Index best = position_of_least(means);
  if (best < 0 || !within_one_error) {
    return best;
  }
  const double variance = shares.dot((errors.col(best).array() - means[best]).square().matrix());
  const auto units = static_cast<double>((weights.array() > 0).count());
  const double limit = means[best] + std::sqrt(variance / (units - 1));
  return std::find_if(means.data(), means.data() + best, [&](double m) { return m <= limit; }) -
         means.data();
}

// The point of the path that cross-validation chooses, or -1.
Index validated_point(const Sample& sample, const PathModel& model, const PathGrid& grid,
                      const PathChoice& choice, Path& path, Runtime& runtime) {
  const PathData data = path_data(sample);
  const std::vector<Indices> groups = sample.within(choice.groups);
  if (groups.size() < 2) {
    return -1;
  }
  std::vector<Triangle> parts;
  if (prefers_triangle(data, model.alpha, grid, count(groups))) {
    parts = fold_groups(data, groups, runtime);
  }
  const Index rows = data.x.rows();
  Matrix predictions = Matrix::Zero(choice.grouped ? 0 : rows, path.size());
  const CrossValidation held_out = cross_validate(
      data, groups, parts, model, Eigen::Map<const Vector>(path.lambda.data(), path.size()),
      {{choice.absolute ? Measure::kAbsolute : Measure::kSquared},
       choice.grouped ? nullptr : predictions.data()},
      runtime);
  path.unconverged += held_out.unconverged;

  Vector weights = Vector::Zero(choice.grouped ? count(groups) : rows);
  for (Index k = 0; k < count(groups); ++k) {
    for (const Index i : groups[k]) {
      weights[choice.grouped ? k : i] += data.weight(i);
    }
  }
  if (choice.grouped) {
    return choose_point(weights.cwiseInverse().asDiagonal() * held_out.errors, weights,
                        choice.within_one_error);
  }
  predictions.colwise() -= Eigen::Map<const Vector>(data.y, rows);
  return choose_point(choice.absolute ? Matrix(predictions.cwiseAbs()) : predictions.cwiseAbs2(),
                      weights, choice.within_one_error);
}

Estimate fit_path(const Sample& sample, const PathModel& model, const PathGrid& grid,
                  const PathChoice& choice, Runtime& runtime) {
  Problem problem = problem_of(path_data(sample), model, grid, runtime);
  Path path = solve_path(problem, grid, {}, runtime);
  Estimate estimate = mean_only(problem);
  if (path.size() == 0) {
    return path.is_cut_short ? Estimate() : estimate;
  }
  const Index point =
      choice.groups.empty() ? 0 : validated_point(sample, model, grid, choice, path, runtime);
  if (point < 0) {
    return {};
  }
  for (Index k = path.starts[point]; k < path.starts[point + 1]; ++k) {
    estimate.coefficients[path.columns[k]] = path.slopes[k];
    estimate.chosen.push_back(path.columns[k]);
  }
  estimate.level = path.intercepts[point];
  estimate.lambda = path.lambda[point];
  estimate.is_accurate = path.unconverged == 0;
  return estimate;
}

template <typename Fit>
Procedure failing_out_of_range(Fit fit) {
  const auto run = [fit = std::move(fit)](const Sample& sample, Runtime& runtime) {
    try {
      return fit(sample, runtime);
    } catch (const OutOfRange&) {
      return Estimate();
    }
  };
  return {run, true};
}

}  // namespace

Vector ridge_grid(double rows, double cols) {
  const Vector powers = Vector::LinSpaced(100, std::log10(100 * std::max(rows, cols)), -4);
  return powers.unaryExpr([](double power) { return std::pow(10.0, power); });
}

Procedure ridge_procedure(PathModel model, Vector lambda, bool leaves_one_out) {
  return failing_out_of_range([model = std::move(model), lambda = std::move(lambda),
                               leaves_one_out](const Sample& sample, Runtime& runtime) {
    const auto cols = static_cast<double>(model.penalty.size());
    return fit_ridge(sample, model, lambda.size() > 0 ? lambda : ridge_grid(sample.size(), cols),
                     leaves_one_out, runtime);
  });
}

Procedure path_procedure(PathModel model, PathGrid grid, PathChoice choice) {
  return failing_out_of_range([model = std::move(model), grid = std::move(grid),
                               choice = std::move(choice)](const Sample& sample, Runtime& runtime) {
    return fit_path(sample, model, grid, choice, runtime);
  });
}

}  // namespace lmkit

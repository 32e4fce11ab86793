#include "path/cross_validation.h"

#include <algorithm>
#include <atomic>

#include "linalg/groups.h"
#include "path/predict.h"

namespace lmkit {
namespace {

struct Validator {
  const PathData& data;
  const std::vector<Indices>& groups;
  const std::vector<Triangle>& parts;
  const PathModel& model;
  const CrossValidationOptions& options;
  const PathGrid& grid;
  Runtime& overall;
  Matrix& errors;
  std::atomic<Index> unconverged{0};

  // The progress is counted in groups, so the work within one gets a runtime of its own, which
  // passes on only the chance to cancel.
  Runtime quiet_runtime() const {
    return Runtime(1, [this](double /*share*/) { overall.advance(); });
  }

  void score_rows(Index group, const PathPredictor& predictor, Runtime& runtime) {
    constexpr Index kRowsAtOnce = 2048;
    const Indices& all = groups[group];
    for (Index first = 0; first < count(all); first += kRowsAtOnce) {
      const Indices rows(all.begin() + first,
                         all.begin() + std::min(count(all), first + kRowsAtOnce));
      const Matrix predictions = predictor.predict(data.x, rows, runtime);
      Eigen::ArrayXd y(count(rows));
      Eigen::ArrayXd weights(count(rows));
      for (Index i = 0; i < count(rows); ++i) {
        y[i] = data.y[rows[i]];
        weights[i] = data.weight(rows[i]);
      }
      for (Index point = 0; point < predictions.cols(); ++point) {
        const auto error = predictions.col(point).array() - y;
        errors(group, point) +=
            options.absolute ? (weights * error.abs()).sum() : (weights * error.square()).sum();
        for (Index i = 0; options.predictions != nullptr && i < count(rows); ++i) {
          options.predictions[rows[i] + point * data.x.rows()] = predictions(i, point);
        }
      }
    }
  }

  void validate(Index group, Problem problem, Runtime& runtime) {
    const Path path = solve_path(problem, grid, {}, runtime);
    unconverged += path.unconverged;
    const PathPredictor predictor(path, data.x.cols());
    if (parts.empty() || options.absolute || options.predictions != nullptr) {
      score_rows(group, predictor, runtime);
    } else {
      errors.row(group) = predictor.squared_errors(parts[group]);
    }
    overall.advance(1);
  }

  void validate_from_rows(Index group, Runtime& runtime) {
    Vector weights(data.x.rows());
    for (Index i = 0; i < weights.size(); ++i) {
      weights[i] = data.weight(i);
    }
    for (const Index i : groups[group]) {
      weights[i] = 0;
    }
    validate(group, standardise({data.x, data.y, weights.data()}, model, runtime), runtime);
  }
};

}  // namespace

CrossValidation cross_validate(const PathData& data, const std::vector<Indices>& groups,
                               const std::vector<Triangle>& parts, const PathModel& model,
                               const Vector& lambda, const CrossValidationOptions& options,
                               Runtime& runtime) {
  const Index size = count(groups);
  PathGrid grid;
  grid.lambda = lambda;
  Matrix errors = Matrix::Zero(size, lambda.size());
  Validator validator{data, groups, parts, model, options, grid, runtime, errors};
  const auto cols = static_cast<double>(data.x.cols());
  const double operations = static_cast<double>(size * lambda.size()) * cols * (cols + 100);
  runtime.begin_stage(static_cast<double>(size));
  runtime.for_each(parts.empty() ? size : 2, operations, [&](Index task) {
    Runtime quiet = validator.quiet_runtime();
    if (parts.empty()) {
      validator.validate_from_rows(task, quiet);
    } else {
      for_each_complement(parts, task, quiet, [&](Index group, const Triangle& training) {
        validator.validate(group, standardise(training, model, lambda, quiet), quiet);
      });
    }
  });
  return {std::move(errors), validator.unconverged};
}

}  // namespace lmkit

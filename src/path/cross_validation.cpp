#include "path/cross_validation.h"

#include <algorithm>
#include <atomic>

#include "path/predict.h"

namespace lmkit {
namespace {

struct Validator {
  const PathData& data;
  const std::vector<Indices>& folds;
  const std::vector<Triangle>& parts;
  const PathModel& model;
  const CrossValidationOptions& options;
  const PathGrid& grid;
  Runtime& overall;
  Matrix& errors;
  std::atomic<Index> unconverged{0};

  // The progress is counted in folds, so the work within one gets a runtime of its own, which
  // passes on only the chance to cancel.
  Runtime quiet_runtime() const {
    return Runtime(1, [this](double /*share*/) { overall.advance(); });
  }

  void score_rows(Index fold, const PathPredictor& predictor, Runtime& runtime) {
    constexpr Index kRowsAtOnce = 2048;
    const Indices& all = folds[fold];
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
        errors(fold, point) +=
            options.absolute ? (weights * error.abs()).sum() : (weights * error.square()).sum();
        for (Index i = 0; options.predictions != nullptr && i < count(rows); ++i) {
          options.predictions[rows[i] + point * data.x.rows()] = predictions(i, point);
        }
      }
    }
  }

  void validate(Index fold, Problem problem, Runtime& runtime) {
    const Path path = solve_path(problem, grid, runtime);
    unconverged += path.unconverged;
    const PathPredictor predictor(path, data.x.cols());
    if (parts.empty() || options.absolute || options.predictions != nullptr) {
      score_rows(fold, predictor, runtime);
    } else {
      errors.row(fold) = predictor.squared_errors(parts[fold]);
    }
    overall.advance(1);
  }

  void validate_from_rows(Index fold, Runtime& runtime) {
    Vector weights(data.x.rows());
    for (Index i = 0; i < weights.size(); ++i) {
      weights[i] = data.weight(i);
    }
    for (const Index i : folds[fold]) {
      weights[i] = 0;
    }
    validate(fold, standardise({data.x, data.y, weights.data()}, model, runtime), runtime);
  }

  // `outside` holds the factor of all but the folds first, ..., last - 1, if there are any. Each
  // half of these gets the other half merged in, so K training sets take K log K merges.
  void validate_half(Index first, Index last, Index half, std::vector<Triangle> outside,
                     Runtime& runtime) {
    const Index cuts[] = {first, (first + last) / 2, last};
    outside.insert(outside.end(), parts.begin() + cuts[1 - half], parts.begin() + cuts[2 - half]);
    outside = {merge(outside, runtime)};
    if (cuts[half + 1] - cuts[half] == 1) {
      validate(cuts[half], standardise(outside[0], model), runtime);
      return;
    }
    validate_half(cuts[half], cuts[half + 1], 0, outside, runtime);
    validate_half(cuts[half], cuts[half + 1], 1, std::move(outside), runtime);
  }
};

}  // namespace

CrossValidation cross_validate(const PathData& data, const std::vector<Indices>& folds,
                               const std::vector<Triangle>& parts, const PathModel& model,
                               const Vector& lambda, const CrossValidationOptions& options,
                               Runtime& runtime) {
  const Index size = count(folds);
  PathGrid grid;
  grid.lambda = lambda;
  Matrix errors = Matrix::Zero(size, lambda.size());
  Validator validator{data, folds, parts, model, options, grid, runtime, errors};
  const auto cols = static_cast<double>(data.x.cols());
  const double operations = static_cast<double>(size * lambda.size()) * cols * (cols + 100);
  runtime.begin_stage(static_cast<double>(size));
  runtime.for_each(parts.empty() ? size : 2, operations, [&](Index task) {
    Runtime quiet = validator.quiet_runtime();
    if (parts.empty()) {
      validator.validate_from_rows(task, quiet);
    } else {
      validator.validate_half(0, size, task, {}, quiet);
    }
  });
  return {std::move(errors), validator.unconverged};
}

}  // namespace lmkit

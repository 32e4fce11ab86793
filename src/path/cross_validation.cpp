#include "path/cross_validation.h"

#include <algorithm>
#include <atomic>

#include "linalg/groups.h"
#include "path/predict.h"
#include "path/relax.h"

namespace lmkit {
namespace {

Vector gathered(const double* values, const Indices& rows) {
  Vector out(count(rows));
  std::transform(rows.begin(), rows.end(), out.data(), [&](Index i) { return values[i]; });
  return out;
}

struct Validator {
  const PathData& data;
  const std::vector<Indices>& groups;
  const std::vector<Triangle>& parts;
  const PathModel& model;
  const CrossValidationOptions& options;
  const PathRequest& request;
  Runtime& overall;
  Matrix& errors;
  std::atomic<Index> unconverged{0};

  // The progress is counted in groups, so the work within one gets a runtime of its own, which
  // passes on only the chance to cancel.
  Runtime quiet_runtime() const {
    return Runtime(1, [this](double /*share*/) { overall.advance(); });
  }

  void score_group(Index group, const PathPredictor& predictor, Runtime& runtime) {
    const Indices& all = groups[group];
    const Index at_once = options.scoring.measure == Measure::kAuc ? count(all) : 2048;
    for (Index first = 0; first < count(all); first += at_once) {
      const Indices rows(all.begin() + first, all.begin() + std::min(count(all), first + at_once));
      Matrix predictions = predictor.predict(data.x, rows, runtime);
      if (options.offset != nullptr) {
        predictions.colwise() += gathered(options.offset, rows);
      }
      errors.row(group) += score_rows(data, rows, predictions, options.scoring);
      for (Index point = 0; options.predictions != nullptr && point < errors.cols(); ++point) {
        for (Index i = 0; i < count(rows); ++i) {
          options.predictions[rows[i] + point * data.x.rows()] = predictions(i, point);
        }
      }
    }
  }

  void validate(Index group, const PathFit& fit, Runtime& runtime) {
    unconverged += fit.path.unconverged + fit.relaxed.unconverged;
    const Index cols = data.x.cols();
    const PathPredictor predictor =
        options.relaxation.is_wanted
            ? PathPredictor(blend(fit.path, fit.relaxed, options.gamma), cols)
            : PathPredictor(fit.path, cols);
    if (parts.empty() || options.scoring.measure != Measure::kSquared ||
        options.predictions != nullptr) {
      score_group(group, predictor, runtime);
    } else {
      errors.row(group) = predictor.squared_errors(parts[group]);
    }
    overall.advance(1);
  }

  void validate_from_triangle(Index group, const Triangle& training, Runtime& runtime) {
    const auto problem = [&](const Vector& lambda) {
      return standardise(training, model, lambda, runtime);
    };
    validate(group, fit_path(problem, request, runtime), runtime);
  }

  void validate_from_rows(Index group, Runtime& runtime) {
    Vector weights(data.x.rows());
    for (Index i = 0; i < weights.size(); ++i) {
      weights[i] = data.weight(i);
    }
    for (const Index i : groups[group]) {
      weights[i] = 0;
    }
    const PathData training{data.x, data.y, weights.data()};
    const Family* const family = options.scoring.family;
    const auto problem = [&](const Vector& /*lambda*/) {
      return standardise(training, model, runtime);
    };
    const PathFit fit = family != nullptr
                            ? fit_path(training, {*family, options.offset}, model, request, runtime)
                            : fit_path(problem, request, runtime);
    validate(group, fit, runtime);
  }
};

}  // namespace

Vector score_rows(const PathData& data, const Indices& rows, const Matrix& predictions,
                  const Scoring& scoring) {
  const Vector y = gathered(data.y, rows);
  const Vector weights = data.weights != nullptr ? gathered(data.weights, rows) : Vector();
  const Observations observed{y.size(), y.data(), weights.size() > 0 ? weights.data() : nullptr};
  Vector totals(predictions.cols());
  for (Index point = 0; point < totals.size(); ++point) {
    totals[point] = scoring.total(observed, predictions.col(point).data());
  }
  return totals;
}

CrossValidation cross_validate(const PathData& data, const std::vector<Indices>& groups,
                               const std::vector<Triangle>& parts, const PathModel& model,
                               const Vector& lambda, const CrossValidationOptions& options,
                               Runtime& runtime) {
  const Index size = count(groups);
  PathRequest request{{}, {}, options.relaxation};
  request.grid.lambda = lambda;
  Matrix errors = Matrix::Zero(size, options.points(lambda));
  Validator validator{data, groups, parts, model, options, request, runtime, errors};
  const auto cols = static_cast<double>(data.x.cols());
  double operations = static_cast<double>(size * lambda.size()) * cols * (cols + 100);
  if (const Family* const family = options.scoring.family) {
    // R's own functions must stay on this thread, as small jobs do.
    const auto entries = static_cast<double>(errors.size() * data.x.rows()) * (cols + 100);
    operations = family->is_native() ? operations + entries : 0;
  }
  runtime.begin_stage(static_cast<double>(size));
  runtime.for_each(parts.empty() ? size : 2, operations, [&](Index task) {
    Runtime quiet = validator.quiet_runtime();
    if (parts.empty()) {
      validator.validate_from_rows(task, quiet);
    } else {
      for_each_complement(parts, task, quiet, [&](Index group, const Triangle& training) {
        validator.validate_from_triangle(group, training, quiet);
      });
    }
  });
  return {std::move(errors), validator.unconverged};
}

}  // namespace lmkit

// All that one call of lk_glmnet() solves: the path, and its relaxed fits if they are wanted.
#pragma once

#include <functional>
#include <optional>

#include "path/likelihood.h"
#include "path/path.h"

namespace lmkit {

struct Relaxation {
  bool is_wanted = false;
  std::optional<Index> max_columns;  // By default three fewer than the rows, as in glmnet
};

struct PathRequest {
  PathGrid grid;
  PathOptions options;
  Relaxation relaxation;
};

struct PathFit {
  Path path, relaxed;
  double y_scale = 0;  // 0 if there is nothing to explain
  double null_deviance = 0;
};

// Makes the problem that is to be solved at some values of lambda.
using ProblemSource = std::function<Problem(const Vector& lambda)>;

// Least squares. A path may use up its problem, so the relaxed fits ask for another.
PathFit fit_path(const ProblemSource& new_problem, const PathRequest& request, Runtime& runtime);

PathFit fit_path(const PathData& data, const Generalised& outcome, const PathModel& model,
                 const PathRequest& request, Runtime& runtime);

}  // namespace lmkit

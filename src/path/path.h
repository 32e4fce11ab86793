// The path of a penalised regression: glmnet's grid and early stop, and the solution at each point.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "path/problem.h"
#include "path/solutions.h"

namespace lmkit {

// When a grid of ours ends before its last point. The defaults are glmnet's.
struct EarlyStop {
  // What `least_gain` is held against. glmnet has one rule for each family.
  enum class Gain {
    kRelative,  // The last point's gain, as a share of what is explained
    kAbsolute,  // That gain itself
    kRecent     // A tenth of the relative gain within the last `fewest_points`
  };

  Gain gain = Gain::kRelative;
  Index fewest_points = 5;
  double least_gain = 1e-5;
  double most_explained = 0.999;
  Index max_nonzero = std::numeric_limits<Index>::max();
};

struct PathGrid {
  Vector lambda;  // Decreasing. If it is empty, the grid is ours, and the next four describe it.
  Index points = 100;
  double smallest_ratio = 1e-4;
  double ratio_floor = 1e-6;
  EarlyStop stop;
  Index max_entered = std::numeric_limits<Index>::max();

  // Our grid, down from `largest`. It is empty if that is 0.
  Vector down_from(double largest) const;
};

// The solution of a neighbouring problem, with the same columns, on the original scale. Its lambda,
// weights and response may all be others.
struct WarmStart {
  double lambda;
  Vector slopes;
  double intercept = 0;  // Least squares does not need it
};

struct PathOptions {
  std::optional<WarmStart> start;
  std::optional<Solver> solver;  // For tests and benchmarks: it serves wherever it can
};

// On the original scale, with the slopes as compressed sparse columns.
struct Path {
  std::vector<double> lambda, intercepts, explained;
  std::vector<Solver> solvers;
  Indices starts{0};
  std::vector<int> columns;
  std::vector<double> slopes;

  Index unconverged = 0;      // Points at which the optimality conditions could not be met
  bool is_cut_short = false;  // By max_entered
  bool is_unique = true;      // False if lambda = 0 was asked for and has many solutions
  bool is_finite = true;      // False if the likelihood grows without end in unpenalised columns

  Index size() const { return count(lambda); }
  Index last_nonzeros() const { return size() > 0 ? starts[size()] - starts[size() - 1] : 0; }
  // Those of one point, with their zeros.
  Vector slopes_at(Index point, Index cols) const;
};

// The path is empty if the grid is ours and no penalised column can enter. It may use up the
// problem's matrix. A constant response gives slopes of 0.
Path solve_path(Problem& problem, const PathGrid& grid, const PathOptions& options,
                Runtime& runtime);

}  // namespace lmkit

// Collects the points of a path, and says when it ends: glmnet's early stop, dfmax and pmax.
#pragma once

#include <functional>
#include <vector>

#include "path/path.h"

namespace lmkit {

class Recorder {
 public:
  Recorder(const Problem& problem, const PathGrid& grid, const Vector& lambda)
      : problem_(problem), grid_(grid), lambda_(lambda), has_entered_(problem.cols(), 0) {}

  bool wants_more() const { return !is_finished_ && path.size() < lambda_.size(); }

  // The next point, from its coefficients c in the standard form.
  void add(Solver solver, const VectorView& c, double residual_squares, bool is_accurate);
  // As many of the solutions as are wanted.
  void add_all(Solver solver, const Solutions& solutions,
               const std::function<bool(const VectorView&)>& is_accurate);

  Path path;

 private:
  bool has_ended() const;

  const Problem& problem_;
  const PathGrid& grid_;
  const Vector& lambda_;
  std::vector<char> has_entered_;
  Index entered_ = 0;
  bool is_finished_ = false;
};

}  // namespace lmkit

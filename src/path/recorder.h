// Collects the points of a path, and says when it ends: glmnet's early stop, dfmax and pmax.
#pragma once

#include <vector>

#include "path/path.h"
#include "path/solutions.h"

namespace lmkit {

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

}  // namespace lmkit

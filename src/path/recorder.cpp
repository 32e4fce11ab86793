#include "path/recorder.h"

#include <cmath>

namespace lmkit {

void Recorder::add(Solver solver, const VectorView& c, double residual_squares, bool is_accurate) {
  double intercept = problem_.y_mean;
  for (Index j = 0; j < c.size(); ++j) {
    if (c[j] != 0) {
      path.columns.push_back(static_cast<int>(j));
      path.slopes.push_back(c[j] * problem_.y_scale / problem_.scales[j]);
      intercept -= path.slopes.back() * problem_.means[j];
      entered_ += 1 - has_entered_[j];
      has_entered_[j] = 1;
    }
  }
  if (entered_ > grid_.max_entered) {
    path.columns.resize(path.starts.back());
    path.slopes.resize(path.starts.back());
    is_finished_ = path.is_cut_short = true;
    return;
  }
  if (!std::isfinite(intercept)) {
    throw OutOfRange();
  }
  path.lambda.push_back(lambda_[path.size()]);
  path.starts.push_back(count(path.slopes));
  path.intercepts.push_back(intercept);
  path.explained.push_back(path.last_nonzeros() == 0 ? 0 : 1 - residual_squares);
  path.solvers.push_back(solver);
  path.unconverged += is_accurate ? 0 : 1;
  is_finished_ = grid_.lambda.size() == 0 && has_ended();
}

void Recorder::add_all(Solver solver, const Solutions& solutions,
                       const std::function<bool(const VectorView&)>& is_accurate) {
  if (path.size() == 0) {
    path.columns.reserve(solutions.coefficients.size());
    path.slopes.reserve(solutions.coefficients.size());
  }
  for (Index k = 0; k < solutions.coefficients.cols() && wants_more(); ++k) {
    const auto c = solutions.coefficients.col(k);
    add(solver, c, solutions.residual_squares[k], is_accurate(c));
  }
}

bool Recorder::has_ended() const {
  constexpr Index kFewestPoints = 5;
  if (path.size() < kFewestPoints) {
    return false;
  }
  const double explained = path.explained.back();
  const bool is_flat = explained - path.explained[path.size() - 2] < 1e-5 * explained;
  return explained > 0.999 || (is_flat && grid_.stops_when_flat && explained > 0) ||
         path.last_nonzeros() > grid_.max_nonzero;
}

}  // namespace lmkit

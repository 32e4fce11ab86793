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
  const EarlyStop& stop = grid_.stop;
  if (path.size() < stop.fewest_points) {
    return false;
  }
  const double explained = path.explained.back();
  const bool is_recent = stop.gain == EarlyStop::Gain::kRecent;
  const Index back = is_recent ? std::max<Index>(stop.fewest_points - 1, 1) : 1;
  const double gain = explained - (path.size() > back ? path.explained[path.size() - 1 - back] : 0);
  const double unit =
      stop.gain == EarlyStop::Gain::kAbsolute ? 1 : (is_recent ? 10 : 1) * explained;
  const bool is_flat = stop.least_gain > 0 && explained > 0 && gain < stop.least_gain * unit;
  return is_flat || explained > stop.most_explained || path.last_nonzeros() > stop.max_nonzero;
}

}  // namespace lmkit

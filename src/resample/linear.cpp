#include "resample/linear.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "lad/lad.h"
#include "ols/least_squares.h"

namespace lmkit {
namespace {

Indices all_columns(const Data& data) {
  Indices columns(data.x.cols());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

Estimate fit_lad(const Sample& sample, Runtime& runtime) {
  const Data data = sample.data();
  Vector weights = Vector::Ones(data.rows());
  if (data.weights != nullptr) {
    weights = Eigen::Map<const Vector>(data.weights, data.rows());
    weights /= weights.maxCoeff();
  }
  const Vector squares = weights.cwiseAbs2();
  const Triangle triangle =
      Sample({data.x, data.y, squares.data(), data.intercept}).triangle(runtime);
  if (!triangle.r.allFinite()) {
    return {};
  }
  Basis basis = find_basis(triangle, data.x.cols(), runtime);
  if (basis.rank() == 0) {
    return {};
  }
  const Design kept = data.design().select(basis.kept);
  const std::vector<LadSolution> fits = solve_lad(
      {kept, Eigen::Map<const Vector>(data.y, data.rows()), weights.data(), triangle, basis},
      Vector::Constant(1, 0.5), runtime);
  if (fits.empty()) {
    return {};
  }
  return new_estimate(data.x.cols(), fits[0].coefficients,
                      {all_columns(data), std::move(basis), triangle.rows});
}

}  // namespace

Estimate new_estimate(Index cols, const Coefficients& b, Support support) {
  const Basis& basis = support.basis;
  Estimate estimate;
  estimate.coefficients.setZero(cols);
  for (Index k = 0; k < basis.rank(); ++k) {
    const Index column = support.columns[basis.kept[k]];
    estimate.coefficients[column] = b[k].high;
    if (!basis.aliased.empty() && !basis.dependencies.row(k).isZero(0)) {
      estimate.confounded.push_back(column);
    }
  }
  if (!estimate.coefficients.allFinite()) {
    return {};
  }
  for (const Index k : basis.aliased) {
    estimate.coefficients[support.columns[k]] = std::nan("");
  }
  estimate.support = std::move(support);
  return estimate;
}

Estimate fit_columns(const Triangle& triangle, Indices columns, bool intercept, Runtime& runtime) {
  if (!triangle.r.allFinite()) {
    return {};
  }
  const Index response = triangle.cols() - 1;
  Indices wanted = columns;
  wanted.push_back(response);
  LeastSquares fit =
      least_squares(count(columns) == response ? triangle : select(triangle, wanted, runtime),
                    intercept, runtime);
  return new_estimate(response, fit.solutions[0].coefficients,
                      {std::move(columns), std::move(fit.basis), triangle.rows});
}

Procedure least_squares_procedure() {
  const auto run = [](const Sample& sample, Runtime& runtime) {
    const Data data = sample.data();
    return fit_columns(sample.triangle(runtime), all_columns(data), data.intercept, runtime);
  };
  return {run, false};
}

Procedure lad_procedure() { return {fit_lad, true}; }

}  // namespace lmkit

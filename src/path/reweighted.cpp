#include "path/reweighted.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"
#include "path/descent.h"

namespace lmkit {
namespace {

// The columns sqrt(D) z_j, centred again and brought to length 1. In `part`, z_j times the root is
// means[j] * q + scales[j] * (the new column).
struct Reweighting {
  void copy_dense(const Matrix& z, Runtime& runtime) {
    Matrix copy(z.rows(), count(working));
    for_each_column(copy.cols(), 2 * static_cast<double>(z.rows()), runtime, [&](Index k) {
      double* const column = &copy(0, k);
      shift_and_scale(z.rows(), z.col(working[k]).data(), 0, 1, roots.data(), column);
      part.means[k] = dot(z.rows(), q.data(), column);
      add_multiple(z.rows(), q.data(), 0, -part.means[k], column);
      part.scales[k] = std::sqrt(std::max(dot(z.rows(), column, column), 1e-100));
      shift_and_scale(z.rows(), column, 0, 1 / part.scales[k], nullptr, column);
    });
    part.z = std::make_unique<DensePredictors>(std::move(copy), false);
  }

  void copy_sparse(const SparsePredictors& z, Runtime& runtime) {
    auto copy = std::make_unique<SparsePredictors>(z.rows());
    for (const Index j : working) {
      copy->starts.push_back(copy->starts.back() + z.starts[j + 1] - z.starts[j]);
    }
    copy->row_of.resize(copy->starts.back());
    copy->values.resize(copy->starts.back());
    copy->levels.resize(working.size());
    for_each_column(count(working), z.entries() / static_cast<double>(z.levels.size()), runtime,
                    [&](Index k) { copy_sparse_column(z, k, *copy); });
    part.z = std::move(copy);
  }

  void copy_sparse_column(const SparsePredictors& z, Index k, SparsePredictors& copy) {
    const Index j = working[k];
    const Index size = z.starts[j + 1] - z.starts[j];
    const int* const rows = z.row_of.data() + z.starts[j];
    double* const values = copy.values.data() + copy.starts[k];
    std::copy_n(rows, size, copy.row_of.data() + copy.starts[k]);
    double mean = 0;
    for (Index i = 0; i < size; ++i) {
      values[i] = z.values[z.starts[j] + i] * roots[rows[i]];
      mean += values[i] * q[rows[i]];
    }
    const double squares = dot(size, values, values);
    part.scales[k] = std::sqrt(std::max({squares - mean * mean, 1e-12 * squares, 1e-100}));
    part.means[k] = mean - z.levels[j] * level_length;
    copy.levels[k] = mean / part.scales[k];
    shift_and_scale(size, values, 0, 1 / part.scales[k], nullptr, values);
  }

  const Indices& working;
  Vector roots;
  Vector q;  // The new column of the intercept, at length 1, or zero without one
  double level_length;
  Problem part;
};

}  // namespace

double reweighted_step(const Likelihood& likelihood, Indices working, const Penalty& penalty,
                       double max_passes, const Iterate& from, Iterate& to, Runtime& runtime) {
  // A row that is fitted badly can have next to no curvature, and its residual is divided by this.
  constexpr double kLeastCurvature = 1e-12;
  const Problem& problem = likelihood.problem;
  const Index size = count(working);
  std::sort(working.begin(), working.end());
  const Vector roots = likelihood.curvature(from).cwiseMax(kLeastCurvature).cwiseSqrt();
  const Vector level = roots.cwiseProduct(likelihood.q());
  const double length = level.norm();
  Reweighting weighting{working, roots, level * (problem.intercept ? 1 / length : 0), length, {}};
  Problem& part = weighting.part;
  part.means.resize(size);
  part.scales.resize(size);
  if (problem.dense() != nullptr) {
    weighting.copy_dense(problem.dense()->z, runtime);
  } else {
    weighting.copy_sparse(*problem.sparse(), runtime);
  }
  const Vector& scales = part.scales;
  Vector tolerances(size);
  Indices columns(size);
  part.alpha = problem.alpha;
  part.l1 = entries_of(problem.l1, working).cwiseQuotient(scales);
  part.l2 = entries_of(problem.l2, working).cwiseQuotient(scales.cwiseAbs2());
  part.lower = entries_of(problem.lower, working).cwiseProduct(scales);
  part.upper = entries_of(problem.upper, working).cwiseProduct(scales);
  for (Index k = 0; k < size; ++k) {
    columns[k] = k;
    tolerances[k] = penalty.tolerance(working[k]) / scales[k];
  }

  const Vector start = entries_of(from.c, working).cwiseProduct(scales);
  Vector c = start;
  const double level_step = from.level_gradient / length;
  Residual residual{from.residual.values.cwiseQuotient(roots) - level_step * weighting.q};
  const Accuracy accuracy(tolerances);
  Descent descent(part, columns, Penalty(part, accuracy, penalty.mu()).with_tolerance(1), c,
                  residual, runtime);
  descent.solve(max_passes);

  to.c = from.c;
  to.level = from.level + level_step / length;
  for (Index k = 0; k < size; ++k) {
    const Index j = working[k];
    // A limit must be met exactly, which the division would miss.
    to.c[j] = c[k] == part.lower[k] ? problem.lower[j]
              : c[k] == part.upper[k]
                  ? problem.upper[j]
                  : std::clamp(c[k] / scales[k], problem.lower[j], problem.upper[j]);
    to.level -= part.means[k] * (to.c[j] - from.c[j]) / length;
  }
  return descent.passes();
}

}  // namespace lmkit

#include "lad/lad.h"

#include <algorithm>
#include <cmath>

#include "base/scatter.h"
#include "kernels/vectors.h"
#include "lad/screening.h"
#include "linalg/reflect.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

double level_of(const LadData& data) { return data.triangle.shift[data.triangle.cols() - 1]; }

double weight_of(const LadData& data, Index row) {
  return data.weights == nullptr ? 1 : data.weights[row];
}

// A weight multiplies its row. With orthonormal columns the simplex is well conditioned, and the
// length of an edge tells how far it moves the fit.
LadRows orthonormal_rows(const LadData& data, Runtime& runtime) {
  const Index size = data.x.rows();
  LadRows rows{Matrix(size, data.x.cols()), Vector(), Vector::Zero(size)};
  for_each_orthonormal_block(
      data.x, data.basis.r, data.basis.shift, runtime, [&](RowRange range, Block& block) {
        const double* weights = data.weights == nullptr ? nullptr : data.weights + range.begin;
        for (Index j = 0; j < rows.x.cols(); ++j) {
          double* const column = &rows.x(range.begin, j);
          shift_and_scale(range.size, block.column(j), 0, 1, weights, column);
          add_squares(range.size, column, &rows.norms[range.begin]);
        }
      });
  rows.norms = rows.norms.cwiseSqrt();
  return rows;
}

// The median distance of the rows from the fit, among some that it does not pass through.
double typical_distance(const Vector& residuals, const Vector& norms) {
  std::vector<double> distances;
  for (const Index stride : {residuals.size() / 200 + 1, Index{1}}) {
    for (Index i = 0; i < residuals.size(); i += stride) {
      if (residuals[i] != 0 && norms[i] > 0) {
        distances.push_back(std::abs(residuals[i]) / norms[i]);
      }
    }
    if (!distances.empty()) {
      const auto middle = distances.begin() + (count(distances) - 1) / 2;
      std::nth_element(distances.begin(), middle, distances.end());
      return *middle;
    }
  }
  return 1;
}

// The step after which the fit passes exactly through the rows of the vertex.
template <typename Residual>
void pass_through(const Vertex& vertex, Vector& step, const Residual& residual_of) {
  Vector residuals(count(vertex.rows));
  std::transform(vertex.rows.begin(), vertex.rows.end(), residuals.data(), residual_of);
  multiply(vertex.edges, residuals, step);
}

// Ties would let the simplex circle, so it runs on slightly scattered responses. Its vertex is
// optimal for the true ones too if their residuals have the same signs, or are zero. If not, the
// search goes on from there with less scatter, until that is below rounding error.
Vertex optimal_vertex(LadRows& rows, Vector response, double tilt, Runtime& runtime) {
  Vertex vertex;
  for (const double share : {1e-9, 1e-11, 1e-13}) {
    const double spread = typical_distance(response, rows.norms);
    rows.y = response + share * spread * Vector::NullaryExpr(response.size(), [&](Index i) {
                          return (scatter(i) - 0.5) * rows.norms[i];
                        });
    vertex = descend_screened(rows, tilt, runtime);
    if (!vertex.found) {
      break;
    }
    rows.y = response;
    Vector step;
    pass_through(vertex, step, [&](Index i) { return response[i] - rows.x.row(i).dot(vertex.b); });
    vertex.b += step;
    response = residuals_at(rows, vertex.b);
    const double noise = 32 * kEpsilon * (vertex.b.stableNorm() + spread);
    response = (response.array().abs() <= noise * rows.norms.array()).select(0, response);
    if ((response.array() * vertex.signs.array() >= 0).all()) {
      break;
    }
  }
  return vertex;
}

// From the vertex's rows as they were given, so that the change of columns costs no digits.
Vector coefficients_at(const Vertex& vertex, const LadData& data) {
  Vector b = Vector::Zero(data.x.cols());
  Vector step;
  for (int pass = 0; pass < 3; ++pass) {
    pass_through(vertex, step, [&](Index i) {
      double residual = data.y[i] - level_of(data);
      for (Index j = 0; j < b.size(); ++j) {
        double value = 0;
        residual = std::fma(data.basis.shift[j] - *data.x.read(j, {i, 1}, &value), b[j], residual);
      }
      return residual * weight_of(data, i);
    });
    back_substitute(data.basis.r, step);
    b += step;
  }
  return b;
}

// With factors and ties a coefficient is often exactly 0, and its noise would spoil the printing.
LadSolution solution_at(const Vertex& vertex, const LadData& data) {
  const Basis& basis = data.basis;
  ColumnSizes sizes = column_sizes(data.triangle);
  // Outliers must not count in the size of the response.
  const double first_norm = std::abs(basis.r(0, 0));
  sizes.back() = {std::abs(level_of(data)) * first_norm, 0, 0, sizes.back().whole};
  Projection fit{count(sizes) - 1, basis.kept, coefficients_at(vertex, data), 0};
  const double noise = exact_fit_noise(fit, sizes, 0, false);
  const auto is_noise = [&](double b, Index k) {
    return std::abs(b) * sizes[basis.kept[k]].shifted_norm < noise;
  };
  for (Index k = 1; k < basis.rank(); ++k) {
    fit.coefficients[k] = is_noise(fit.coefficients[k], k) ? 0 : fit.coefficients[k];
  }
  Coefficients b = unshifted(fit.coefficients, basis.shift, level_of(data));
  b[0] = is_noise(b[0].high, 0) ? DoubleDouble{} : b[0];
  const double squares = data.weights == nullptr
                             ? data.triangle.rows
                             : Eigen::Map<const Vector>(data.weights, data.y.size()).squaredNorm();
  return {std::move(b), vertex.rows, vertex.strict, noise / std::sqrt(squares)};
}

}  // namespace

std::vector<LadSolution> solve_lad(const LadData& data, const VectorView& quantiles,
                                   Runtime& runtime) {
  LadRows rows = orthonormal_rows(data, runtime);
  Vector response = Vector::NullaryExpr(
      data.y.size(), [&](Index i) { return (data.y[i] - level_of(data)) * weight_of(data, i); });
  response *= unit_scale(typical_distance(response, rows.norms));
  std::vector<LadSolution> solutions;
  runtime.begin_stage(static_cast<double>(quantiles.size()));
  for (Index k = 0; k < quantiles.size(); ++k) {
    const Vertex vertex = optimal_vertex(rows, response, 2 * quantiles[k] - 1, runtime);
    if (!vertex.found) {
      return {};
    }
    solutions.push_back(solution_at(vertex, data));
    runtime.advance(1);
  }
  return solutions;
}

Vector fit_gaps(const LadData& data, const LadSolution& lower, const LadSolution& upper,
                Runtime& runtime) {
  Coefficients difference = upper.coefficients;
  for (Index k = 0; k < count(difference); ++k) {
    difference[k] = difference[k] + -lower.coefficients[k];
  }
  Vector gaps(data.y.size());
  LinearPredictor(data.x, difference, data.basis.shift).predict(gaps.data(), runtime);
  const double noise = 1e-9 * gaps.lpNorm<Eigen::Infinity>() + 4 * (lower.noise + upper.noise);
  return (gaps.array() <= noise).select(0, gaps);
}

}  // namespace lmkit

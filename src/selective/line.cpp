#include "selective/line.h"

#include "kernels/vectors.h"
#include "linalg/rank.h"
#include "linalg/solve.h"

namespace lmkit {

// The estimate is eta'y with eta = X (X'X)^-1 e_j. A shift changes only the intercept's eta.
std::vector<Line> coefficient_lines(const Triangle& triangle, bool intercept,
                                    const Indices& columns, double sigma, Runtime& runtime) {
  if (columns.empty()) {
    return {};
  }
  Indices model(intercept ? 1 : 0, 0);
  model.insert(model.end(), columns.begin(), columns.end());
  const Index predictors = count(model);
  model.push_back(triangle.cols() - 1);
  const Basis basis = find_basis(select(triangle, model, runtime), predictors, runtime);
  const Vector response = triangle.r.col(model.back()) / sigma;

  std::vector<Line> lines;
  for (Index j = intercept ? 1 : 0; j < basis.rank(); ++j) {
    Vector weights = Vector::Unit(basis.rank(), j);
    forward_substitute(basis.r, weights);
    const double unscaled_error = weights.stableNorm();
    weights /= unscaled_error;
    back_substitute(basis.r, weights);
    Vector direction = Vector::Zero(response.size());
    for (Index k = 0; k < basis.rank(); ++k) {
      add_multiple(direction.size(), triangle.r.col(model[basis.kept[k]]).data(), 0, weights[k],
                   direction.data());
    }
    if (intercept) {
      direction[0] = 0;
    }
    const double observed = direction.dot(response);
    lines.push_back({model[basis.kept[j]], response - observed * direction, direction, observed,
                     unscaled_error});
    runtime.advance();
  }
  return lines;
}

Triangle with_response(Triangle triangle, const VectorView& response) {
  triangle.r.col(triangle.cols() - 1) = response;
  triangle.shift[triangle.cols() - 1] = 0;
  return triangle;
}

}  // namespace lmkit

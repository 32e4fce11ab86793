#include "resample/errors.h"

#include <algorithm>
#include <cmath>

namespace lmkit {

GroupErrors sum_errors(const MatrixView& errors, const VectorView& response,
                       const VectorView& weights, double unit, const Indices& group_of) {
  const Index groups = *std::max_element(group_of.begin(), group_of.end()) + 1;
  GroupErrors sums{Vector::Zero(groups),
                   Matrix::Zero(groups, errors.cols()),
                   Vector::Zero(errors.cols()),
                   0,
                   {}};
  Vector counted = weights;
  for (Index i = 0; i < errors.rows(); ++i) {
    if (weights[i] == 0) {
      continue;
    }
    if (errors.row(i).hasNaN()) {
      sums.unpredicted.push_back(i);
      counted[i] = 0;
      continue;
    }
    sums.weights[group_of[i]] += weights[i];
    for (Index model = 0; model < errors.cols(); ++model) {
      const double error = errors(i, model) / unit;
      sums.squares(group_of[i], model) += weights[i] * error * error;
      sums.absolute[model] += weights[i] * std::abs(error);
    }
  }
  // Taking away one of the values first leaves exactly nothing of a constant response.
  const Eigen::ArrayXd shifted = response.array() / unit - response[0] / unit;
  const double mean = (counted.array() * shifted).sum() / counted.sum();
  sums.total = (counted.array() * (shifted - mean).square()).sum();
  return sums;
}

}  // namespace lmkit

#include "boxcox/search.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "boxcox/columns.h"

namespace lmkit {
namespace {

// The norm as a cheap function of the power. Its square is a sum of exponentials, which polynomials
// match to rounding error on short pieces. Each piece costs one pass, when it is first needed.
class SmoothNorms {
 public:
  SmoothNorms(const BoxCoxData& data, double origin, Runtime& runtime)
      : data_(data),
        runtime_(runtime),
        origin_(origin),
        half_width_(std::min(0.75 / data.log_y.lpNorm<Eigen::Infinity>(), 1.0)) {
    // Chebyshev's points, and their weights in the barycentric formula
    for (int k = 0; k < kNodes; ++k) {
      const double angle = (k + 0.5) * std::acos(-1.0) / kNodes;
      offsets_[k] = std::cos(angle);
      weights_[k] = k % 2 == 0 ? std::sin(angle) : -std::sin(angle);
    }
  }

  double operator()(double power) {
    const double piece = std::round((power - origin_) / (2 * half_width_));
    const Nodes nodes = origin_ + half_width_ * (2 * piece + offsets_);
    Vector& norms = pieces_[piece];
    if (norms.size() == 0) {
      norms = boxcox_norms(data_, nodes.matrix(), runtime_);
    }
    Index nearest = 0;
    if ((power - nodes).abs().minCoeff(&nearest) == 0) {
      return norms[nearest];
    }
    const Nodes shares = weights_ / (power - nodes);
    const double unit = norms.maxCoeff();
    const double square = (shares * (norms.array() / unit).square()).sum() / shares.sum();
    return square > 0 ? unit * std::sqrt(square) : 0;
  }

 private:
  static constexpr int kNodes = 14;
  using Nodes = Eigen::Array<double, kNodes, 1>;

  const BoxCoxData& data_;
  Runtime& runtime_;
  double origin_;
  double half_width_;
  Nodes offsets_;
  Nodes weights_;
  std::map<double, Vector> pieces_;
};

bool is_resolved(double a, double b) { return std::abs(a - b) <= 1e-11 * (1 + std::abs(a)); }

// By golden sections.
double minimum_between(double low, double high, SmoothNorms& norm_at) {
  constexpr double kSection = 0.3819660112501051;
  while (!is_resolved(low, high)) {
    const double step = kSection * (high - low);
    if (norm_at(low + step) < norm_at(high - step)) {
      high -= step;
    } else {
      low += step;
    }
  }
  return (low + high) / 2;
}

// By halving. NaN if `outside` is infinite.
double crossing_between(double inside, double outside, double limit, SmoothNorms& norm_at) {
  if (std::isinf(outside)) {
    return std::nan("");
  }
  while (!is_resolved(inside, outside)) {
    const double middle = (inside + outside) / 2;
    (norm_at(middle) > limit ? outside : inside) = middle;
  }
  return inside;
}

}  // namespace

Vector boxcox_norms(const BoxCoxData& data, const VectorView& lambdas, Runtime& runtime) {
  // The work for each power grows with the number that are folded together.
  const Index predictors = data.x.cols();
  const Index batch = std::max<Index>(48, predictors);
  Vector norms(lambdas.size());
  for (Index first = 0; first < lambdas.size(); first += batch) {
    const Index size = std::min(batch, lambdas.size() - first);
    const BoxCoxColumns columns(data.x, data.log_y.data(), lambdas.segment(first, size));
    const Matrix r = fold(columns, data.options, runtime).r;
    for (Index k = 0; k < size; ++k) {
      norms[first + k] = Vector(r.col(predictors + k).tail(r.rows() - predictors)).stableNorm();
    }
  }
  return norms;
}

BestPower best_power(const BoxCoxData& data, const VectorView& grid, const VectorView& norms,
                     double ratio, Runtime& runtime) {
  const auto powers = grid.array();
  const auto highest = [&](const auto& is_in) {
    return is_in.select(powers, -HUGE_VAL).maxCoeff();
  };
  const auto lowest = [&](const auto& is_in) { return is_in.select(powers, HUGE_VAL).minCoeff(); };
  Index top = 0;
  const double grid_norm = norms.minCoeff(&top);
  if (powers.minCoeff() == powers.maxCoeff()) {
    return {grid[top], grid_norm, std::nan(""), std::nan("")};
  }
  SmoothNorms norm_at(data, grid[top], runtime);
  const double inner =
      minimum_between(std::max(highest(powers < grid[top]), powers.minCoeff()),
                      std::min(lowest(powers > grid[top]), powers.maxCoeff()), norm_at);
  // A point of the grid is a rounder number, so it yields only to a clear gain.
  const double lambda = norm_at(inner) < grid_norm * (1 - 1e-13) ? inner : grid[top];
  const double least = lambda == inner ? norm_at(inner) : grid_norm;
  const double limit = least * ratio;
  const auto is_out = norms.array() > limit;
  return {lambda, least,
          crossing_between(lambda, highest(is_out && powers < lambda), limit, norm_at),
          crossing_between(lambda, lowest(is_out && powers > lambda), limit, norm_at)};
}

}  // namespace lmkit

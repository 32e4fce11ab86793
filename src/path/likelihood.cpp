#include "path/likelihood.h"

#include <algorithm>
#include <cmath>

#include "base/chunks.h"
#include "kernels/products.h"
#include "kernels/vectors.h"

namespace lmkit {
namespace {

double valid_value(const Deviance& deviance) {
  return deviance.is_valid && std::isfinite(deviance.value) ? deviance.value : INFINITY;
}

// The model of an intercept and the offset.
struct NullModel {
  double deviance_at(double value) {
    intercept = value;
    Vector eta = Vector::Constant(rows.size, value);
    if (offset.size() > 0) {
      eta += offset;
    }
    deviance = valid_value(
        evaluate(family, rows, eta.data(), {nullptr, weights.data(), residuals.data()}));
    return deviance;
  }

  // An offset can put the usual start out of the family's range, on either side.
  void start(double mean) {
    double link = 0;
    family.link(1, &mean, &link);
    if (offset.size() == 0) {
      deviance_at(link);
      return;
    }
    for (const double shift : {offset.mean(), offset.maxCoeff(), offset.minCoeff()}) {
      if (deviance_at(link - shift) < INFINITY) {
        return;
      }
    }
  }

  // Fisher scoring with halving.
  void improve(Runtime& runtime) {
    constexpr int kMaxSteps = 1000;
    for (int steps = 0; steps < kMaxSteps && deviance < INFINITY; ++steps) {
      const double from = intercept;
      // Rounding can make the deviance of an exact fit negative.
      const double limit = deviance + 1e-13 * std::abs(deviance);
      const double enough = 1e-13 * (predictor_size() + spread());
      double step = weights.dot(residuals) / weights.sum();
      if (!std::isfinite(step) || std::abs(step) <= enough) {
        return;
      }
      while (deviance_at(from + step) > limit) {
        step /= 2;
        runtime.advance();
      }
      if (std::abs(step) <= enough) {
        return;
      }
      runtime.advance();
    }
  }

  double predictor_size() const {
    return std::abs(intercept) + (offset.size() > 0 ? offset.cwiseAbs().maxCoeff() : 0);
  }

  // The size of the working residuals.
  double spread() const { return std::sqrt(weights.dot(residuals.cwiseAbs2()) / weights.sum()); }

  const Family& family;
  Observations rows;
  const Vector& offset;
  Vector weights = Vector(rows.size);
  Vector residuals = Vector(rows.size);
  double intercept = 0;
  double deviance = INFINITY;
};

}  // namespace

Likelihood::Likelihood(const PathData& data, const Generalised& outcome, const PathModel& model,
                       Runtime& runtime)
    : family_(outcome.family) {
  keep_weighted_rows(data, outcome.offset);
  const double y_scale = fit_null_model(model.intercept, runtime);
  problem = standardise_columns(data, model, y_scale, runtime);
  const Residual residual = null_model(runtime).residual;
  problem.response = residual.values + residual.level * q_;
}

Observations Likelihood::rows() const {
  return {y_.size(), y_.data(), prior_.size() > 0 ? prior_.data() : nullptr};
}

void Likelihood::keep_weighted_rows(const PathData& data, const double* offset) {
  Indices kept;
  kept.reserve(data.x.rows());
  for (Index i = 0; i < data.x.rows(); ++i) {
    if (data.weight(i) > 0) {
      kept.push_back(i);
      total_weight_ += data.weight(i);
    }
  }
  const auto gather = [&](const double* values) {
    Vector out(values == nullptr ? 0 : count(kept));
    std::transform(kept.begin(), kept.begin() + out.size(), out.data(),
                   [&](Index i) { return values[i]; });
    return out;
  };
  y_ = gather(data.y);
  offset_ = gather(offset);
  prior_ = gather(data.weights);
  // A training set's weights are often all 1, which spares each pass two columns.
  if ((prior_.array() == 1).all()) {
    prior_.resize(0);
    q_.setConstant(y_.size(), std::sqrt(1 / total_weight_));
  } else {
    q_ = (prior_ / total_weight_).cwiseSqrt();
    inverse_q_ = q_.cwiseInverse();
  }
}

// Returns the scale of the working response.
double Likelihood::fit_null_model(bool has_intercept, Runtime& runtime) {
  if (y_.size() == 0) {
    throw NoNullModel();
  }
  NullModel model{family_, rows(), offset_};
  if (has_intercept) {
    // This mean of a constant is that constant exactly.
    model.start(y_[0] + (q_.array().square() * (y_.array() - y_[0])).sum());
    model.improve(runtime);
  } else {
    model.deviance_at(0);
  }
  mean_weight_ = model.weights.sum() / total_weight_;
  const double spread = model.spread();
  if (!std::isfinite(model.deviance + model.intercept + spread + 1 / mean_weight_)) {
    throw NoNullModel();
  }
  null_intercept_ = model.intercept;
  const bool is_exact = spread <= 1e-12 * model.predictor_size();
  null_deviance_ = is_exact ? 0 : model.deviance;
  return is_exact ? 1 : spread;
}

Iterate Likelihood::null_model(Runtime& runtime) const {
  Iterate at;
  at.level = null_intercept_ / problem.y_scale;
  at.c.setZero(problem.cols());
  evaluate({}, at, runtime);
  return at;
}

double Likelihood::unexplained(const Iterate& at) const {
  const double unit = 2 * total_weight_ * mean_weight_ * problem.y_scale * problem.y_scale;
  return null_deviance_ > 0 ? at.loss * unit / null_deviance_ : 1;
}

Vector Likelihood::curvature(const Iterate& at) const {
  if (prior_.size() == 0) {
    return at.weights / mean_weight_;
  }
  return at.weights.cwiseQuotient(prior_) / mean_weight_;
}

Vector Likelihood::predictor(const Indices& working, double level, const Vector& c) const {
  Residual sum{Vector::Zero(q_.size())};
  problem.z->subtract_all(working, c, sum);
  return (level - sum.level) - sum.values.cwiseQuotient(q_).array();
}

// `values` has level * q + Z c for the rows, and is used up.
Deviance Likelihood::evaluate_rows(RowRange range, double* values, Iterate& at) const {
  const Index size = range.size;
  const bool is_weighted = prior_.size() > 0;
  const double* const over_q = is_weighted ? &inverse_q_[range.begin] : nullptr;
  const double unit = is_weighted ? 1 : 1 / q_[0];
  double* const weights = &at.weights[range.begin];
  double* const residuals = &at.residual.values[range.begin];
  shift_and_scale(size, values, 0, unit * problem.y_scale, over_q, values);
  if (offset_.size() > 0) {
    add_multiple(size, &offset_[range.begin], 0, 1, values);
  }
  const Deviance deviance =
      lmkit::evaluate(family_, rows().part(range), values, {nullptr, weights, residuals});
  const double scale = unit / (total_weight_ * mean_weight_ * problem.y_scale);
  shift_and_scale(size, residuals, 0, scale, weights, residuals);
  if (is_weighted) {
    shift_and_scale(size, residuals, 0, 1, over_q, residuals);
  }
  return deviance;
}

// A block of dense rows stays in the cache from its predictions to its gradients.
Deviance Likelihood::evaluate_in_blocks(const Indices& working, Iterate& at,
                                        Runtime& runtime) const {
  constexpr Index kCachedEntries = 1 << 16;
  const Matrix& z = problem.dense()->z;
  std::vector<const double*> all{q_.data()};
  std::vector<const double*> used{q_.data()};
  std::vector<double> multiples{at.level};
  for (const Index j : working) {
    all.push_back(z.col(j).data());
    if (at.c[j] != 0) {
      used.push_back(all.back());
      multiples.push_back(at.c[j]);
    }
  }
  const Index block = std::clamp<Index>(kCachedEntries / count(all) / 64 * 64, 512, 2048);
  const Index blocks = (z.rows() + block - 1) / block;
  const Index chunks = Chunks(z.rows(), block, block, 16).size();
  Matrix gradients = Matrix::Zero(count(all), chunks);
  std::vector<Deviance> deviances(chunks);
  const auto operations = static_cast<double>(z.rows() * (count(all) + 20)) / 2;
  runtime.for_each(chunks, operations, [&](Index chunk) {
    Vector values(block), part(count(all));
    std::vector<const double*> columns;
    const auto from_row = [&](const std::vector<const double*>& whole, Index row) {
      columns.resize(whole.size());
      std::transform(whole.begin(), whole.end(), columns.begin(),
                     [row](const double* column) { return column + row; });
      return ColumnList(columns);
    };
    for (Index k = blocks * chunk / chunks; k < blocks * (chunk + 1) / chunks; ++k) {
      const RowRange range{k * block, std::min(block, z.rows() - k * block)};
      values.setZero();
      add_combination(range.size, from_row(used, range.begin), multiples.data(), values.data());
      deviances[chunk] += evaluate_rows(range, values.data(), at);
      const double* const residuals = &at.residual.values[range.begin];
      cross_product(range.size, from_row(all, range.begin), {&residuals, 1}, part);
      gradients.col(chunk) += part;
      runtime.advance();
    }
  });
  const Vector total = gradients.rowwise().sum();
  at.level_gradient = problem.intercept ? total[0] : 0;
  for (Index k = 0; k < count(working); ++k) {
    at.gradient[working[k]] = total[k + 1];
  }
  Deviance deviance;
  for (const Deviance& part : deviances) {
    deviance += part;
  }
  return deviance;
}

Deviance Likelihood::evaluate_whole(const Indices& working, Iterate& at, Runtime& runtime) const {
  const Index size = q_.size();
  Residual sum{Vector::Zero(size)};
  problem.z->subtract_all(working, -at.c, sum);
  add_multiple(size, q_.data(), 0, at.level + sum.level, sum.values.data());
  const Deviance deviance = evaluate_rows({0, size}, sum.values.data(), at);
  at.level_gradient = problem.intercept ? dot(size, q_.data(), at.residual.values.data()) : 0;
  at.residual.level = -at.level_gradient;
  problem.z->correlate_all(working, at.residual, at.gradient, runtime);
  return deviance;
}

void Likelihood::evaluate(const Indices& working, Iterate& at, Runtime& runtime) const {
  at.gradient.resize(problem.cols());
  at.residual.values.resize(q_.size());
  at.weights.resize(q_.size());
  const Deviance deviance = problem.dense() != nullptr && family_.is_native()
                                ? evaluate_in_blocks(working, at, runtime)
                                : evaluate_whole(working, at, runtime);
  at.residual.level = -at.level_gradient;
  at.loss = valid_value(deviance) /
            (2 * total_weight_ * mean_weight_ * problem.y_scale * problem.y_scale);
  if (!std::isfinite(at.level_gradient)) {
    at.loss = INFINITY;
  }
}

}  // namespace lmkit

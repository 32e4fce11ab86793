#include "ols/refinement.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/solve.h"

namespace lmkit {
namespace {

constexpr double kLittleData = 2e4;

using Buffer = std::array<double, kStreamRows>;
using Sums = std::vector<DoubleDouble>;

// Writes the residuals r of a block, and adds X'Wr and then r'Wr to the sums.
void add_exact_block(const Regression& regression, const Coefficients& b, RowRange range,
                     Sums& sums) {
  Buffer scratch;
  Buffer high;
  Buffer low;
  const DoubleDoubleSpan r{high.data(), low.data()};
  std::copy_n(regression.y.read(0, range, scratch.data()), range.size, r.high);
  std::fill_n(r.low, range.size, 0.0);
  for (Index j = 0; j < count(b); ++j) {
    add_multiple_exactly(range.size, regression.x.read(j, range, scratch.data()), -b[j], r);
  }

  const double* const y = regression.y.read(0, range, scratch.data());
  double* const residuals = regression.residuals + range.begin;
  for (Index i = 0; i < range.size; ++i) {
    residuals[i] = high[i];
    regression.fitted[range.begin + i] = (y[i] - high[i]) - low[i];
  }

  if (regression.weights != nullptr) {
    multiply_exactly(range.size, regression.weights + range.begin, r);
  }
  for (Index j = 0; j < count(b); ++j) {
    sums[j] = sums[j] + dot_exactly(range.size, regression.x.read(j, range, scratch.data()), r);
  }
  sums.back() = sums.back() + dot_exactly(range.size, residuals, r);
}

Sums exact_pass(const Regression& regression, const Coefficients& b, Runtime& runtime) {
  const Chunks chunks = stream_chunks(regression.x.rows());
  std::vector<Sums> parts(chunks.size(), Sums(b.size() + 1));
  chunks.run(runtime, 8 * (count(b) + 1), [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      add_exact_block(regression, b, range, parts[chunk]);
    });
  });
  for (Index chunk = 1; chunk < chunks.size(); ++chunk) {
    std::transform(parts[0].begin(), parts[0].end(), parts[chunk].begin(), parts[0].begin(),
                   std::plus<>());
  }
  return parts[0];
}

// The shifted coefficients' correction times R, whose norm is how far the fitted values would move.
Vector gradient_step(const Sums& sums, const Basis& basis) {
  Vector step(basis.rank());
  for (Index j = 0; j < step.size(); ++j) {
    step[j] = (sums[j] + sums[0] * -basis.shift[j]).high;
  }
  forward_substitute(basis.r, step);
  return step;
}

// A true 0 comes out as 1e-30 or, from decimals, as 1e-17, and would print its neighbours in
// scientific notation.
void clear_negligible(Solution& solution, const Basis& basis, const Regression& regression) {
  const double norm = solution.residual_norm;
  for (Index k = 0; k < basis.rank(); ++k) {
    const double size = basis.r.col(k).lpNorm<1>() + std::abs(basis.shift[k] * basis.r(0, 0));
    if (std::abs(solution.coefficients[k].high) * size <= 1e-6 * kEpsilon * norm) {
      solution.coefficients[k] = {};
    }
  }
  const double typical = norm / std::sqrt(static_cast<double>(regression.y.rows()));
  for (Index i = 0; i < regression.y.rows(); ++i) {
    const double weight = regression.weights == nullptr ? 1 : regression.weights[i];
    const double size = std::abs(regression.residuals[i]);
    if (weight > 0 && size * std::sqrt(weight) <= 1e-13 * typical &&
        size <= kEpsilon * (std::abs(regression.fitted[i]) + typical / std::sqrt(weight))) {
      double scratch = 0;
      regression.fitted[i] = *regression.y.read(0, {i, 1}, &scratch);
      regression.residuals[i] = 0;
    }
  }
}

}  // namespace

bool gains_from_refinement(const Basis& basis, Index response, double rows) {
  constexpr double kWellConditioned = 200;
  constexpr double kCloseFit = 1e4;
  const ColumnSize& size = basis.sizes[count(basis.sizes) - basis.effects.cols() + response];
  return rows * static_cast<double>(basis.effects.size()) < kLittleData ||
         basis.condition > kWellConditioned ||
         size.shifted_norm > kCloseFit * basis.residual_norms[response];
}

void refine(Solution& solution, const Basis& basis, const Regression& regression,
            Runtime& runtime) {
  constexpr int kMaxPasses = 8;
  // Little data is worth the further pass that rounds each residual correctly.
  const bool is_little = static_cast<double>(regression.x.rows() * basis.rank()) < kLittleData;
  const double tolerance = kEpsilon * (is_little ? 1e-6 : 0.25);
  double norm = 0;
  double last_change = INFINITY;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const Sums sums = exact_pass(regression, solution.coefficients, runtime);
    norm = std::sqrt(sums.back().high);
    Vector step = gradient_step(sums, basis);
    const double change = step.norm();
    if (!(change < last_change / 2)) {
      break;
    }
    back_substitute(basis.r, step);
    add_shifted(solution.coefficients, step, basis.shift);
    if (change <= tolerance * norm) {
      break;
    }
    last_change = change;
  }
  // The residuals' squares can leave the range of doubles, which those in the triangle cannot.
  if (std::isfinite(norm) && solution.effects.stableNorm() + solution.residual_norm > 1e-100) {
    solution.residual_norm = norm;
    clear_negligible(solution, basis, regression);
  }
}

}  // namespace lmkit

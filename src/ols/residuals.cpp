#include "ols/residuals.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/solve.h"

namespace lmkit {
namespace {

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

}  // namespace

void write_residuals(const Regression& regression, const Coefficients& b, const VectorView& shift,
                     Runtime& runtime) {
  const LinearPredictor predictor(regression.x, b, shift);
  const DoubleDouble level = predictor.level();
  const Chunks chunks = stream_chunks(regression.x.rows());
  chunks.run(runtime, count(b) + 8, [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      using Values = Eigen::Map<Eigen::ArrayXd>;
      Values fitted(regression.fitted + range.begin, range.size);
      Values residuals(regression.residuals + range.begin, range.size);
      predictor.deviations(range, fitted.data());
      const Eigen::Map<const Eigen::ArrayXd> y(regression.y.read(0, range, residuals.data()),
                                               range.size);
      residuals = (y - level.high) - (fitted + level.low);
      fitted += level.high;
    });
  });
}

double refine(const Regression& regression, const Basis& basis, Coefficients& b, Runtime& runtime) {
  constexpr int kMaxPasses = 8;
  const Index rank = basis.rank();
  double last_change = INFINITY;
  for (int pass = 1;; ++pass) {
    const Sums sums = exact_pass(regression, b, runtime);
    const double residual_norm = std::sqrt(sums.back().high);
    Vector step(rank);
    for (Index j = 0; j < rank; ++j) {
      step[j] = (sums[j] + sums[0] * -basis.shift[j]).high;
    }
    forward_substitute(basis.r, step);
    // How far the step moves the fitted values
    const double change = step.norm();
    if (!(change < last_change / 2)) {
      return residual_norm;
    }
    back_substitute(basis.r, step);
    add_shifted(b, step, basis.shift);
    if (change <= kEpsilon * residual_norm / 4 || pass == kMaxPasses) {
      return residual_norm;
    }
    last_change = change;
  }
}

}  // namespace lmkit

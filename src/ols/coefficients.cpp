#include "ols/coefficients.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/vectors.h"

namespace lmkit {

void add_shifted(Coefficients& b, const VectorView& step, const VectorView& shift) {
  for (Index j = 0; j < count(b); ++j) {
    b[j] = b[j] + DoubleDouble{step[j]};
    b[0] = b[0] + DoubleDouble{-step[j]} * shift[j];
  }
}

LinearPredictor::LinearPredictor(const Columns& x, const Coefficients& b, const VectorView& shift)
    : x_(x), slopes_(count(b)), shift_(shift) {
  for (Index j = 0; j < count(b); ++j) {
    slopes_[j] = b[j].high;
    level_ = level_ + b[j] * shift[j];
  }
  // Only data with an intercept is shifted.
  if (!shift.isZero(0)) {
    level_ = level_ + b[0];
    slopes_[0] = 0;
  }
}

void LinearPredictor::deviations(RowRange range, double* out) const {
  std::array<double, kStreamRows> scratch;
  std::fill_n(out, range.size, 0.0);
  for (Index j = 0; j < slopes_.size(); ++j) {
    if (slopes_[j] != 0) {
      add_multiple(range.size, x_.read(j, range, scratch.data()), shift_[j], slopes_[j], out);
    }
  }
}

void LinearPredictor::predict(double* out, Runtime& runtime) const {
  const Chunks chunks = stream_chunks(x_.rows());
  chunks.run(runtime, slopes_.size() + 4, [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      double* const values = out + range.begin;
      deviations(range, values);
      subtract(range.size, values, -level_.high, values);
    });
  });
}

bool LinearPredictor::gives(const double* fitted, double condition, double size,
                            Runtime& runtime) const {
  const Chunks chunks = stream_chunks(x_.rows());
  Vector gaps = Vector::Zero(chunks.size());
  Vector spreads = gaps;
  chunks.run(runtime, slopes_.size() + 4, [&](Index chunk) {
    Eigen::ArrayXd values;
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      values.resize(range.size);
      deviations(range, values.data());
      const Eigen::Map<const Eigen::ArrayXd> expected(fitted + range.begin, range.size);
      const double gap = (expected - level_.high - values).abs().sum();
      gaps[chunk] = std::isnan(gap) ? INFINITY : std::max(gaps[chunk], gap);
      spreads[chunk] = std::max(spreads[chunk], expected.abs().sum());
    });
  });
  const double allowed = 1e-9 + 1e3 * kEpsilon * condition;
  return gaps.maxCoeff() <= allowed * (spreads.maxCoeff() + size);
}

}  // namespace lmkit

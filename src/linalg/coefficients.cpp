#include "linalg/coefficients.h"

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

Coefficients unshifted(const VectorView& b, const VectorView& shift, double response_shift) {
  Coefficients coefficients(b.size());
  add_shifted(coefficients, b, shift);
  if (response_shift != 0) {
    coefficients[0] = coefficients[0] + DoubleDouble{response_shift};
  }
  return coefficients;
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

}  // namespace lmkit

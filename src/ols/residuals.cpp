#include "ols/residuals.h"

namespace lmkit {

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

}  // namespace lmkit

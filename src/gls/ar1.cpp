#include "gls/ar1.h"

#include <cmath>

#include "gls/likelihood.h"
#include "linalg/rank.h"

namespace lmkit {

Ar1Rows whiten(const Ar1Series& series, double rho, Runtime& runtime) {
  const Index cols = series.first.size();
  const Vector shift = series.pairs.front().shift.head(cols);
  Index height = 1;
  for (const Triangle& pairs : series.pairs) {
    height += pairs.r.rows();
  }
  Matrix stacked(height, cols);
  stacked.row(0) = series.first - shift;
  double rows = 1;
  double log_det = 0;
  for (Index k = 0, top = 1; k < series.gaps.size(); ++k) {
    const Triangle& pairs = series.pairs[k];
    const Matrix r = pairs.shifted_by(shift.replicate(2, 1));
    const double correlation = std::pow(rho, series.gaps[k]);
    const double variance = 1 - correlation * correlation;
    stacked.middleRows(top, r.rows()) =
        (r.leftCols(cols) - correlation * r.rightCols(cols)) / std::sqrt(variance);
    top += r.rows();
    rows += pairs.rows;
    log_det += pairs.rows * std::log(variance);
  }
  return {{fold(Design(stacked), {}, runtime).r, shift, rows}, log_det};
}

double ar1_likelihood(const Ar1Series& series, double rho, bool restricted, Runtime& runtime) {
  const auto [triangle, log_det] = whiten(series, rho, runtime);
  if (!triangle.r.allFinite()) {
    return std::nan("");
  }
  const Basis basis = basis_on(triangle, triangle.cols() - 1, series.kept, runtime);
  return gls_likelihood({basis.r, basis.residual_norms[0], triangle.rows, log_det}, restricted);
}

}  // namespace lmkit

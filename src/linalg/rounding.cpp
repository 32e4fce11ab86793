#include "linalg/rounding.h"

#include <cmath>

#include "linalg/reflect.h"

namespace lmkit {

ColumnSizes column_sizes(const Triangle& triangle) {
  constexpr int kTextDigits = 15;
  constexpr double kTextError = 3e-15;
  const Matrix& r = triangle.r;
  ColumnSizes sizes(r.cols());
  for (Index j = 0; j < r.cols(); ++j) {
    const auto rest = r.col(j).tail(r.rows() - 1);
    const double scale = unit_scale(r.col(j).lpNorm<Eigen::Infinity>());
    const double below = (rest * scale).norm() / scale;
    sizes[j] = {std::hypot(r(0, j) + triangle.shift[j] * r(0, 0), below),
                std::hypot(r(0, j), below), 0, false};
    if (!triangle.profile.empty()) {
      const ColumnProfile& values = triangle.profile.columns[j];
      sizes[j].whole = values.whole;
      if (values.is_plain()) {
        sizes[j].text_error = kTextError * sizes[j].norm;
      } else if (!values.whole && values.digits == kTextDigits && !values.is_single_precision()) {
        sizes[j].text_error = values.rounding() * sizes[j].norm;
      }
    }
    sizes[j].text_error += triangle.error * sizes[j].shifted_norm;
  }
  return sizes;
}

// The constant allows for data kept as text with 15 digits, and the root for the fold's own error.
double rank_tolerance(double rows) { return kEpsilon * (256 + std::sqrt(rows)); }

double fold_error(double rows) { return kEpsilon * (8 + std::sqrt(rows) / 16); }

double exact_fit_noise(const Projection& response, const ColumnSizes& sizes, double rows,
                       bool refined) {
  // A response that is not whole may have been summed from its terms, each addition rounding.
  const bool is_whole = sizes[response.column].whole;
  const double sum_error =
      kEpsilon * (1 + std::sqrt(static_cast<double>(response.coefficients.size())) / 4);
  const double solve_error = refined ? kEpsilon / 1024 : fold_error(rows);
  return response.cancelled([&](Index j) {
    const ColumnSize& size = sizes[j];
    const double stored = sum_error * size.norm + 8 * kEpsilon * size.shifted_norm;
    return solve_error * size.shifted_norm + size.text_error +
           (is_whole && size.whole ? 0 : stored);
  });
}

}  // namespace lmkit

#include "linalg/estimable.h"

#include <algorithm>
#include <cmath>

#include "base/chunks.h"

namespace lmkit {

Indices inestimable_rows(const Columns& x, const Basis& basis, double fitted_rows, double tolerance,
                         Runtime& runtime) {
  using Array = Eigen::ArrayXd;
  const double rounding = rank_tolerance(fitted_rows) * std::min(basis.condition, 1e4);
  // A column's typical size stands in where a row's own terms are all near 0.
  const Vector typical = basis.shift.cwiseAbs() +
                         basis.r.cwiseAbs().colwise().sum().transpose() / std::sqrt(fitted_rows);
  Indices rows;
  Array scratch(kStreamRows);
  Chunks(x.rows(), kStreamRows, 1, 1).for_each_block(0, runtime, [&](RowRange range) {
    const auto read = [&](Index j) {
      return Eigen::Map<const Array>(x.read(j, range, scratch.data()), range.size);
    };
    Eigen::Array<bool, Eigen::Dynamic, 1> misses(range.size);
    misses.setConstant(false);
    for (Index at = 0; at < count(basis.aliased); ++at) {
      Array gap = read(basis.aliased[at]);
      Array allowed = Array::Constant(range.size, basis.slack[at]);
      for (Index k = 0; k < basis.rank(); ++k) {
        if (const double c = basis.dependencies(k, at); c != 0) {
          const auto values = read(basis.kept[k]);
          gap -= c * values;
          allowed += std::abs(c) * (rounding * (values.abs() + typical[k]) +
                                    tolerance * (values - basis.shift[k]).abs());
        }
      }
      misses = misses || gap.abs() > allowed;
      runtime.advance();
    }
    for (Index i = 0; i < range.size; ++i) {
      if (misses[i]) {
        rows.push_back(range.begin + i);
      }
    }
  });
  return rows;
}

}  // namespace lmkit

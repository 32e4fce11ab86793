#include "path/predictors.h"

#include <algorithm>

#include "kernels/products.h"
#include "kernels/vectors.h"

namespace lmkit {

void Predictors::correlate_all(const Indices& columns, const Residual& residual, Vector& out,
                               Runtime& runtime) const {
  for_each_column(count(columns), entries_per_column() / 2, runtime,
                  [&](Index k) { out[columns[k]] = correlate(columns[k], residual); });
}

void Predictors::subtract_all(const Indices& columns, const VectorView& c,
                              Residual& residual) const {
  for (const Index j : columns) {
    if (c[j] != 0) {
      subtract(j, c[j], residual);
    }
  }
}

double DensePredictors::correlate(Index j, const Residual& residual) const {
  return dot(height(j), z.col(j).data(), residual.values.data());
}

// Memory delivers several columns at once faster than one after another.
void DensePredictors::correlate_all(const Indices& columns, const Residual& residual, Vector& out,
                                    Runtime& runtime) const {
  constexpr Index kGroup = 16;
  const double* const r = residual.values.data();
  const Index groups = (count(columns) + kGroup - 1) / kGroup;
  for_each_column(groups, kGroup * entries_per_column() / 2, runtime, [&](Index k) {
    const Index* const own = &columns[k * kGroup];
    const Index size = std::min(kGroup, count(columns) - k * kGroup);
    const double* group[kGroup];
    for (Index i = 0; i < size; ++i) {
      group[i] = z.col(own[i]).data();
    }
    Eigen::Matrix<double, kGroup, 1> products;
    cross_product(height(*std::max_element(own, own + size)), {group, size}, {&r, 1}, products);
    for (Index i = 0; i < size; ++i) {
      out[own[i]] = products[i];
    }
  });
}

void DensePredictors::subtract(Index j, double multiple, Residual& residual) const {
  add_multiple(height(j), z.col(j).data(), 0, -multiple, residual.values.data());
}

void DensePredictors::subtract_all(const Indices& columns, const VectorView& c,
                                   Residual& residual) const {
  constexpr Index kGroup = 8;
  const double* group[kGroup];
  double multiples[kGroup];
  for (auto next = columns.begin(); next != columns.end();) {
    Index size = 0;
    Index last = 0;
    for (; size < kGroup && next != columns.end(); ++next) {
      if (c[*next] != 0) {
        group[size] = z.col(*next).data();
        multiples[size++] = -c[*next];
        last = std::max(last, *next);
      }
    }
    add_combination(height(last), {group, size}, multiples, residual.values.data());
  }
}

void DensePredictors::cross(const Indices& a, const Indices& b, Eigen::Ref<Matrix> out,
                            Runtime& runtime) const {
  // A tile's columns of b stay in the cache while those of a pass by.
  constexpr Index kTileRows = 256;
  constexpr Index kTileCols = 32;
  const Index down = (count(a) + kTileRows - 1) / kTileRows;
  const Index across = (count(b) + kTileCols - 1) / kTileCols;
  std::vector<const double*> left(a.size());
  std::transform(a.begin(), a.end(), left.begin(), [&](Index j) { return z.col(j).data(); });
  const double operations = static_cast<double>(out.size()) * entries_per_column() / 16;
  runtime.for_each(down * across, operations, [&](Index tile) {
    const Index top = tile / across * kTileRows;
    const Index size = std::min(kTileRows, count(a) - top);
    const Index first = count(b) * (tile % across) / across;
    std::vector<const double*> right;
    Index rows = 0;
    for (Index k = first; k < count(b) * (tile % across + 1) / across; ++k) {
      right.push_back(z.col(b[k]).data());
      rows = std::max(rows, height(b[k]));
    }
    cross_product(rows, {&left[top], size}, right, out.block(top, first, size, count(right)));
    runtime.advance();
  });
}

double SparsePredictors::correlate(Index j, const Residual& residual) const {
  const double* const r = residual.values.data();
  double sums[4] = {residual.level * levels[j], 0, 0, 0};
  Index k = starts[j];
  for (; k + 4 <= starts[j + 1]; k += 4) {
    sums[0] += values[k] * r[row_of[k]];
    sums[1] += values[k + 1] * r[row_of[k + 1]];
    sums[2] += values[k + 2] * r[row_of[k + 2]];
    sums[3] += values[k + 3] * r[row_of[k + 3]];
  }
  for (; k < starts[j + 1]; ++k) {
    sums[0] += values[k] * r[row_of[k]];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void SparsePredictors::subtract(Index j, double multiple, Residual& residual) const {
  double* const r = residual.values.data();
  for (Index k = starts[j], end = starts[j + 1]; k < end; ++k) {
    r[row_of[k]] -= multiple * values[k];
  }
  residual.level += multiple * levels[j];
}

void SparsePredictors::substitute(const Indices& columns, const Vector& inverse_diagonal,
                                  bool transposed, Vector& b) const {
  Vector image = Vector::Zero(rows_);
  double level = 0;
  for (Index done = 0; done < count(columns); ++done) {
    const Index at = transposed ? count(columns) - 1 - done : done;
    const Index j = columns[at];
    double rest = b[at];
    for (Index k = starts[j]; k < starts[j + 1]; ++k) {
      rest -= values[k] * image[row_of[k]];
    }
    const double solved = b[at] = (rest + level * levels[j]) * inverse_diagonal[at];
    for (Index k = starts[j]; k < starts[j + 1]; ++k) {
      image[row_of[k]] += solved * values[k];
    }
    level += solved * levels[j];
  }
}

void SparsePredictors::cross(const Indices& a, const Indices& b, Eigen::Ref<Matrix> out,
                             Runtime& runtime) const {
  Residual column{Vector::Zero(rows_)};
  for (Index k = 0; k < count(b); ++k) {
    subtract(b[k], -1, column);
    for (Index i = 0; i < count(a); ++i) {
      out(i, k) = correlate(a[i], column);
    }
    subtract(b[k], 1, column);
    runtime.advance();
  }
}

}  // namespace lmkit

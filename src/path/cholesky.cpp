#include "path/cholesky.h"

#include <algorithm>
#include <cmath>

#include "kernels/products.h"

namespace lmkit {
namespace {

constexpr Index kRows = 4;
constexpr Index kColumns = 32;
// Well above the rounding error of a pivot, as a share of its diagonal entry.
constexpr double kSmallestPivot = 1e-12;

}  // namespace

void Cholesky::reserve(Index size) {
  if (size <= u_.cols()) {
    return;
  }
  // An odd number of cache lines keeps the entries of a row out of each other's cache sets.
  const Index capacity = (size + size / 2 + 48) / 16 * 16 + 8;
  Matrix larger(capacity, capacity);
  for (Index j = 0; j < size_; ++j) {
    std::copy_n(columns_[j], j + 1, &larger(0, j));
  }
  u_.swap(larger);
  columns_ = column_pointers(u_);
}

void Cholesky::append(Index columns, const std::function<void(Index, double*)>& fill,
                      Runtime& runtime) {
  const Index end = size_ + columns;
  reserve(end);
  while (size_ < end) {
    const Index last = std::min(end, size_ + kColumns);
    for (Index j = size_; j < last; ++j) {
      fill(j, &u_(0, j));
    }
    factor_columns(size_, last);
    size_ = last;
    if (size_ < end) {
      runtime.advance();
    }
  }
}

// Forward substitution for all the new columns, a few rows at a time.
void Cholesky::factor_columns(Index first, Index last) {
  Eigen::Matrix<double, kRows, kColumns> above;
  for (Index top = 0; top < last; top += kRows) {
    const Index bottom = std::min(last, top + kRows);
    const Index left = std::max(first, top);
    cross_product(top, {&columns_[top], bottom - top}, {&columns_[left], last - left}, above);
    for (Index j = left; j < last; ++j) {
      for (Index i = top; i < std::min(bottom, j + 1); ++i) {
        double rest = u_(i, j) - above(i - top, j - left);
        for (Index k = top; k < i; ++k) {
          rest -= u_(k, i) * u_(k, j);
        }
        u_(i, j) = i < j ? rest / u_(i, i) : std::sqrt(std::max(rest, kSmallestPivot * u_(j, j)));
      }
    }
  }
}

// The later columns move left, and rotations clear what then lies below the diagonal.
void Cholesky::remove(Index column) {
  --size_;
  for (Index j = column; j < size_; ++j) {
    std::copy_n(columns_[j + 1], j + 2, &u_(0, j));
  }
  const Index stride = u_.rows();
  for (Index i = column; i < size_; ++i) {
    double* pair = &u_(i, i);
    const double length = std::sqrt(pair[0] * pair[0] + pair[1] * pair[1]);
    const double cosine = pair[0] / length;
    const double sine = pair[1] / length;
    for (Index j = i; j < size_; ++j, pair += stride) {
      const double upper = pair[0];
      pair[0] = cosine * upper + sine * pair[1];
      pair[1] = cosine * pair[1] - sine * upper;
    }
  }
}

// Both substitutions take a few rows at a time, so that most of the work is in the kernels.
void Cholesky::solve(Eigen::Ref<Vector> b) const {
  const double* const solved = b.data();
  Eigen::Matrix<double, kRows, 1> part;
  for (Index top = 0; top < size_; top += kRows) {
    const Index bottom = std::min(size_, top + kRows);
    cross_product(top, {&columns_[top], bottom - top}, {&solved, 1}, part);
    for (Index i = top; i < bottom; ++i) {
      double rest = b[i] - part[i - top];
      for (Index k = top; k < i; ++k) {
        rest -= u_(k, i) * b[k];
      }
      b[i] = rest * (1 / u_(i, i));
    }
  }
  for (Index bottom = size_; bottom > 0;) {
    const Index top = (bottom - 1) / kRows * kRows;
    for (Index i = bottom - 1; i >= top; --i) {
      b[i] *= 1 / u_(i, i);
      part[i - top] = -b[i];
      for (Index k = top; k < i; ++k) {
        b[k] -= u_(k, i) * b[i];
      }
    }
    add_combination(top, {&columns_[top], bottom - top}, part.data(), b.data());
    bottom = top;
  }
}

}  // namespace lmkit

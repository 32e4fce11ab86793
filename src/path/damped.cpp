#include "path/damped.h"

#include <algorithm>

#include "kernels/products.h"
#include "linalg/triangle.h"

namespace lmkit {
namespace {

class Transposed : public Columns {
 public:
  explicit Transposed(const MatrixView& a) : a_(a) {}

  Index rows() const override { return a_.cols(); }
  Index cols() const override { return a_.rows(); }
  const double* read(Index column, RowRange range, double* scratch) const override {
    Eigen::Map<Vector>(scratch, range.size) = a_.row(column).segment(range.begin, range.size);
    return scratch;
  }

 private:
  const MatrixView& a_;
};

}  // namespace

DampedSystem::DampedSystem(const MatrixView& a, const VectorView& r, Runtime& runtime)
    : a_(a),
      runtime_(runtime),
      right_(r),
      reduction_(is_wide() ? fold(Transposed(a), {}, runtime).r : Matrix(a),
                 is_wide() ? nullptr : &right_, runtime) {
  if (is_wide()) {
    Matrix row = right_.transpose();
    reduction_.rotate(row, runtime);
    right_ = row.transpose();
  }
}

Matrix DampedSystem::rotated_solutions(const Vector& mu, Solutions& summaries) const {
  const Bidiagonal& b = reduction_.b();
  const Index order = b.diagonal.size();
  Matrix rotated(mu.size(), order);
  summaries.residual_squares.resize(mu.size());
  summaries.df.resize(mu.size());
  for (Index k = 0; k < mu.size(); ++k) {
    Vector x = right_.head(order);
    const Bidiagonal triangle = b.damped(mu[k], is_wide() ? nullptr : &x);
    if (is_wide()) {
      triangle.solve_transposed(x);
    }
    triangle.solve(x);
    rotated.row(k) = x;
    summaries.df[k] = std::max(static_cast<double>(order) - mu[k] * triangle.inverse_trace(), 0.0);
    if (is_wide()) {
      summaries.residual_squares[k] = (mu[k] * x).squaredNorm();
    } else {
      Vector residual = right_;
      residual.head(order) -= b.diagonal.cwiseProduct(x);
      for (Index i = 1; i < order; ++i) {
        residual[i - 1] -= b.above[i - 1] * x[i];
      }
      summaries.residual_squares[k] = residual.squaredNorm();
    }
    runtime_.advance();
  }
  return rotated;
}

Solutions DampedSystem::solve(const Vector& mu) const {
  Solutions solutions;
  Matrix rows = rotated_solutions(mu, solutions);
  reduction_.rotate_back(rows, runtime_);
  solutions.coefficients = rows.transpose();
  if (is_wide()) {
    constexpr Index kGroup = 256;
    const Matrix duals = std::move(solutions.coefficients);
    solutions.coefficients.resize(a_.cols(), mu.size());
    const std::vector<const double*> left = column_pointers(a_);
    const std::vector<const double*> right = column_pointers(duals);
    const double operations = static_cast<double>(a_.size()) * static_cast<double>(mu.size()) / 8;
    runtime_.for_each((a_.cols() + kGroup - 1) / kGroup, operations, [&](Index group) {
      const Index size = std::min(kGroup, a_.cols() - group * kGroup);
      cross_product(a_.rows(), {&left[group * kGroup], size}, right,
                    solutions.coefficients.middleRows(group * kGroup, size));
      runtime_.advance();
    });
  }
  return solutions;
}

}  // namespace lmkit

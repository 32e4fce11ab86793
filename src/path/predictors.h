// The matrix Z of a standardised problem. Each column has length 1, or is not in use and is zero.
#pragma once

#include <vector>

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

// The vector values + level * q, where q is the intercept's column at length 1. Sparse columns are
// centred through `level`, which keeps them sparse; the vector is then orthogonal to q.
struct Residual {
  Vector values;
  double level = 0;

  double squared_norm() const { return values.squaredNorm() - level * level; }
};

// Calls visit(0), ..., visit(size - 1), in a few runs that threads can share.
template <typename Visit>
void for_each_column(Index size, double operations_each, Runtime& runtime, const Visit& visit) {
  constexpr Index kRuns = 16;
  runtime.for_each(kRuns, static_cast<double>(size) * operations_each, [&](Index run) {
    for (Index k = size * run / kRuns; k < size * (run + 1) / kRuns; ++k) {
      visit(k);
    }
  });
  runtime.advance();
}

class Predictors {
 public:
  virtual ~Predictors() = default;

  virtual Index rows() const = 0;
  // z_j . residual
  virtual double correlate(Index j, const Residual& residual) const = 0;
  // residual -= multiple * z_j
  virtual void subtract(Index j, double multiple, Residual& residual) const = 0;
  // residual -= c[j] * z_j, for j in `columns`
  virtual void subtract_all(const Indices& columns, const VectorView& c, Residual& residual) const;
  // out = Z_a' Z_b
  virtual void cross(const Indices& a, const Indices& b, Eigen::Ref<Matrix> out,
                     Runtime& runtime) const = 0;
  // out = Z_a' D Z_b down to the diagonal, where b is the last out.cols() of a. Sparse columns are
  // taken as they are stored.
  virtual void weighted_cross(const Indices& a, const Vector& diagonal, Eigen::Ref<Matrix> out,
                              Runtime& runtime) const = 0;
  // out[j] = z_j . residual, for j in `columns`
  virtual void correlate_all(const Indices& columns, const Residual& residual, Vector& out,
                             Runtime& runtime) const;
  // Those that are stored and not known to be zero.
  virtual double entries() const = 0;
  // The cost of one column's product, in dense entries.
  virtual double entries_per_column() const = 0;
};

class DensePredictors : public Predictors {
 public:
  // If `is_triangle`, column j is zero below row j + 1.
  DensePredictors(Matrix columns, bool is_triangle)
      : z(std::move(columns)), is_triangle_(is_triangle) {}

  Index rows() const override { return z.rows(); }
  double entries() const override { return static_cast<double>(z.size()) / (is_triangle_ ? 2 : 1); }
  double correlate(Index j, const Residual& residual) const override;
  void subtract(Index j, double multiple, Residual& residual) const override;
  void cross(const Indices& a, const Indices& b, Eigen::Ref<Matrix> out,
             Runtime& runtime) const override;
  void weighted_cross(const Indices& a, const Vector& diagonal, Eigen::Ref<Matrix> out,
                      Runtime& runtime) const override;
  void subtract_all(const Indices& columns, const VectorView& c, Residual& residual) const override;
  void correlate_all(const Indices& columns, const Residual& residual, Vector& out,
                     Runtime& runtime) const override;

  Matrix z;

 private:
  double entries_per_column() const override { return static_cast<double>(z.rows()); }
  Index height(Index j) const { return is_triangle_ ? std::min(j + 2, z.rows()) : z.rows(); }

  bool is_triangle_;
};

// z_j is the stored column less levels[j] * q.
class SparsePredictors final : public Predictors {
 public:
  explicit SparsePredictors(Index rows) : rows_(rows) {}

  Index rows() const override { return rows_; }
  double entries() const override { return static_cast<double>(values.size()); }
  double correlate(Index j, const Residual& residual) const override;
  void subtract(Index j, double multiple, Residual& residual) const override;
  void cross(const Indices& a, const Indices& b, Eigen::Ref<Matrix> out,
             Runtime& runtime) const override;
  void weighted_cross(const Indices& a, const Vector& diagonal, Eigen::Ref<Matrix> out,
                      Runtime& runtime) const override;
  // b becomes (D + L)^-1 b, or (D + L')^-1 b, where L is the part of the products of `columns`
  // that lies below the diagonal.
  void substitute(const Indices& columns, const Vector& inverse_diagonal, bool transposed,
                  Vector& b) const;

  Indices starts{0};
  std::vector<int> row_of;
  std::vector<double> values;
  std::vector<double> levels;

 private:
  double entries_per_column() const override {
    return 4 * entries() / static_cast<double>(levels.size());
  }

  Index rows_;
};

}  // namespace lmkit

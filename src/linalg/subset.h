// The triangle of a subset of the columns, kept up to date as columns enter and leave.
#pragma once

#include <memory>
#include <optional>

#include "linalg/rank_rule.h"

namespace lmkit {

struct SubsetFit {
  Index rank = 0;
  double residual_norm = 0;  // Exactly 0 for a fit that is exact or saturated
};

// Holds Q'[X y] for all the columns, where Q makes a triangle R of the subset's independent ones.
// A column enters by a Householder reflection and leaves by Givens rotations. The same rotations
// keep the duals, the columns of R'^-1, which tell what a column's leaving would cost. Before
// rounding error can add up, all of it is built again from the original triangle.
class SubsetTriangle {
 public:
  // The order in which the rank rule takes the columns, as lm() would those of a formula.
  enum class Order { kByArrival, kAsInTriangle };

  // The triangle's last column is the response. An intercept is in the subset from the start, and
  // must stay.
  SubsetTriangle(const Triangle& triangle, bool intercept, Order order);

  void add(const Indices& columns);
  void remove(const Indices& columns);

  SubsetFit fit() const;
  // The fit that add() or remove() would lead to, mostly at a small part of their cost.
  SubsetFit fit_with(const Indices& columns) const;
  SubsetFit fit_without(const Indices& columns) const;

  // Entry k is the residual norm of the first k independent columns to have entered, as computed:
  // the exact-fit rule is not applied. The columns must all be clear.
  Vector leading_residual_norms() const;
  // Whether no column is aliased, or kept only on the evidence of the profile.
  bool are_all_clear() const { return aliased_.empty() && rescued_ == 0; }

  // What the subset leaves of other columns and, last, of the response, each in a unit of its own.
  Matrix left_of(const Indices& columns) const;

 private:
  using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  // The triangle in the units of its rank rule.
  struct Source {
    Source(const Triangle& triangle, bool intercept, Order order);

    RankRule rule;
    RowMatrix r;
    Vector norms;  // Unshifted
    double response_unit;
    double variation;  // Of the response
    double rows;
    double tolerance;
    bool intercept;
    Order order;
  };

  // What all the candidates of one subset share. Vectors have an entry for each column.
  struct Sums {
    Vector left_squares;   // Of what the subset leaves of a column
    Vector left_products;  // Of that with the residuals
    Vector dual_squares;
    Vector coefficients;
    std::vector<bool> has_stand_in;  // An aliased column may take over if this one leaves
    double growth;                   // No column x has |x| + sum |c_j| |x_j| above |x| times this
    double least_share;  // A column with more than this share of its length left is clear
    double residual;
    double noise;
    bool exact;
  };

  Index rank() const { return count(kept_); }
  Index response() const { return work_.cols() - 1; }
  bool is_saturated(Index rank) const { return static_cast<double>(rank) >= source_->rows; }

  bool is_clear(const Projection& projection) const;
  void take_if_clear(Index column);
  void take_if_real(Index column);
  void take(const Projection& projection);
  void release_rescued();
  void reflect(Index column);
  void rotate_out(Index position);
  void rebuild();
  Vector dual_squares() const;
  Vector coefficients_of(Index column) const;
  Vector of_kept(const Vector& values) const;
  double left_norm(Index column) const;
  Projection project(Index column) const;

  const Sums& sums() const;
  std::vector<bool> find_stand_ins(const Vector& dual_squares) const;
  bool may_displace(Index column) const;
  std::optional<double> residual_with(Index column) const;
  std::optional<double> residual_with(const Indices& columns) const;
  double loss_without(const Indices& kept) const;

  std::shared_ptr<const Source> source_;
  RowMatrix work_;
  RowMatrix duals_;
  Indices kept_;
  Indices aliased_;
  Index rescued_ = 0;     // How many of the last kept columns are not clear, but real
  Vector largest_duals_;  // Squared, since the last rebuild
  Index removals_ = 0;    // Since the last rebuild
  mutable std::optional<Sums> sums_;
};

}  // namespace lmkit

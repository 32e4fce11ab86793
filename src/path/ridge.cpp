#include "path/ridge.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/products.h"
#include "linalg/rank.h"
#include "linalg/reflect.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The first `size` of `all` stay, and `rest` follows them.
void continue_with(Solutions& all, Index size, const Solutions& rest) {
  const Index more = rest.df.size();
  all.coefficients.conservativeResize(rest.coefficients.rows(), size + more);
  all.coefficients.rightCols(more) = rest.coefficients;
  all.residual_squares.conservativeResize(size + more);
  all.residual_squares.tail(more) = rest.residual_squares;
  all.df.conservativeResize(size + more);
  all.df.tail(more) = rest.df;
}

}  // namespace

Ridge::Ridge(Problem& problem, Runtime& runtime)
    : problem_(problem),
      runtime_(runtime),
      z_(std::move(problem.dense()->z)),
      response_(problem.response) {
  arrange_columns();
  eliminate_unpenalised();
}

// Lightest penalty first: reflections keep small columns accurate if the large ones lead.
void Ridge::arrange_columns() {
  const Vector& l2 = problem_.l2;
  order_.resize(problem_.cols());
  std::iota(order_.begin(), order_.end(), 0);
  const auto unused = std::stable_partition(order_.begin(), order_.end(),
                                            [&](Index j) { return problem_.is_used(j); });
  std::stable_sort(order_.begin(), unused, [&](Index a, Index b) { return l2[a] < l2[b]; });
  if (!std::is_sorted(order_.begin(), order_.end())) {
    Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, Index> permutation(count(order_));
    std::copy(order_.begin(), order_.end(), permutation.indices().data());
    z_ = z_ * permutation;
  }
  order_.erase(unused, order_.end());
  stretch_.setOnes(count(order_));
  for (Index k = 0; k < count(order_); ++k) {
    if (l2[order_[k]] == 0) {
      ++first_;
    } else if (l2[order_[k]] != 1) {
      stretch_[k] = 1 / std::sqrt(l2[order_[k]]);
      z_.col(k) *= stretch_[k];
    }
  }
}

// Of column k, before it was centred or reflected. A column in use has been found to vary, so
// however large its mean, little of it is noise.
double Ridge::full_length(Index k) const {
  const double length = std::hypot(1.0, problem_.means[order_[k]] / problem_.scales[order_[k]]);
  return stretch_[k] * std::min(length, 0.01 / rank_tolerance(problem_.rows));
}

double Ridge::dimensions_left() const {
  return problem_.rows - static_cast<double>(rank_) - (problem_.intercept ? 1 : 0);
}

// One that depends on the earlier ones keeps a coefficient of 0.
void Ridge::eliminate_unpenalised() {
  if (first_ == 0) {
    return;
  }
  const Index cols = count(order_);
  z_.conservativeResize(Eigen::NoChange, cols + 1);
  z_.col(cols) = response_;
  for (Index k = 0; k < first_; ++k) {
    const Index height = z_.rows() - rank_;
    Vector parts = z_.col(k).head(rank_);
    back_substitute(z_.topLeftCorner(rank_, rank_), parts);
    const double noise = rank_tolerance(problem_.rows) * (full_length(k) + parts.lpNorm<1>());
    const double left = z_.col(k).tail(height).norm();
    if (left <= noise || dimensions_left() < 1) {
      neglected_ = std::max(neglected_, left);
      is_unique_ = false;
      continue;
    }
    reflect_first_column(z_.bottomRightCorner(height, cols + 1 - k));
    z_.col(rank_).swap(z_.col(k));
    std::swap(order_[rank_++], order_[k]);
    runtime_.advance();
  }
  response_ = z_.col(cols);
}

const DampedSystem& Ridge::system() {
  if (!system_) {
    system_.emplace(penalised(), response_.tail(z_.rows() - rank_), runtime_);
  }
  return *system_;
}

// Reflects the longest remaining column each time, until the rows below hold next to nothing. In
// the columns' own order, an ill-conditioned start would leave much more there. Eigen's pivoted QR
// cannot serve, as it cannot be interrupted.
Solutions Ridge::solve_dependent(const Vector& mu, Index least_rank) {
  constexpr double kNegligible = 1e-11;
  const Index rows = penalised().rows();
  const Index cols = penalised().cols();
  Matrix work(rows, cols + 1);
  work << penalised(), response_.tail(rows);
  Indices columns(cols);
  std::iota(columns.begin(), columns.end(), first_);
  Index rank = 0;
  for (; rank < std::min(rows, cols); ++rank) {
    Vector left(cols - rank);
    Vector clearness(cols - rank);
    for (Index k = 0; k < left.size(); ++k) {
      const Index j = columns[rank + k];
      const double* const rest = &work(rank, rank + k);
      left[k] = std::sqrt(dot(rows - rank, rest, rest)) / stretch_[j];
      const double noise = rank_tolerance(problem_.rows) * full_length(j) / stretch_[j];
      clearness[k] = left[k] / std::max(noise, kNegligible);
    }
    Index pivot = 0;
    const double clearest = clearness.maxCoeff(&pivot);
    if (clearest <= (rank < least_rank ? 0 : 1) || static_cast<double>(rank) >= dimensions_left()) {
      neglected_ = std::max(neglected_, left.maxCoeff());
      break;
    }
    work.col(rank).swap(work.col(rank + pivot));
    std::swap(columns[rank], columns[rank + pivot]);
    reflect_first_column(work.bottomRightCorner(rows - rank, cols + 1 - rank));
    runtime_.advance();
  }
  Matrix reduced(rank, cols);
  for (Index k = 0; k < cols; ++k) {
    reduced.col(columns[k] - first_) = work.col(k).head(rank);
  }
  Solutions solutions = solve_damped_orthogonally(reduced, work.col(cols).head(rank), mu, runtime_);
  solutions.residual_squares.array() += work.col(cols).tail(rows - rank).squaredNorm();
  return solutions;
}

// So small a mu does not damp the rounding error that a dependent column leaves, and the rank rule
// must remove it. An added first row gives that rule the full lengths of the columns.
Solutions Ridge::solve_near_zero(const Vector& mu) {
  const Index rows = penalised().rows();
  const Index cols = penalised().cols();
  Matrix all = Matrix::Zero(rows + 1, cols + 2);
  all(0, 0) = 1;
  for (Index k = first_; k < count(order_); ++k) {
    all(0, 1 + k - first_) = full_length(k);
  }
  all.block(1, 1, rows, cols) = penalised();
  all.col(cols + 1).tail(rows) = response_.tail(rows);
  Triangle triangle = fold(Design(all), {}, runtime_);
  triangle.rows = dimensions_left() + 1;
  const Basis basis = find_basis(triangle, cols + 1, runtime_);
  const Index rank = basis.rank() - 1;
  const auto kept = basis.r.bottomRightCorner(rank, rank);
  Vector effects = basis.effects.col(0).tail(rank);
  const double unexplained = basis.residual_norms.squaredNorm();

  if (rank == cols && mu.maxCoeff() > 0) {
    return system().solve(mu);
  }
  if (rank == cols) {
    back_substitute(kept, effects);
    return {effects.replicate(1, mu.size()), Vector::Constant(mu.size(), unexplained),
            Vector::Constant(mu.size(), static_cast<double>(rank))};
  }
  is_unique_ = false;
  return solve_dependent(mu, rank);
}

Solutions Ridge::in_problem_order(const Solutions& penalised) const {
  const Index cols = penalised.coefficients.rows();
  const Index points = penalised.df.size();
  Matrix explained = Matrix::Zero(rank_, points);
  add_product(column_pointers(z_.middleCols(first_, cols)), penalised.coefficients, explained);
  Matrix c = Matrix::Zero(problem_.cols(), points);
  for (Index point = 0; point < points; ++point) {
    Vector unpenalised = response_.head(rank_) - explained.col(point);
    back_substitute(z_.topLeftCorner(rank_, rank_), unpenalised);
    for (Index k = 0; k < rank_; ++k) {
      c(order_[k], point) = unpenalised[k];
    }
    for (Index k = 0; k < cols; ++k) {
      c(order_[first_ + k], point) = penalised.coefficients(k, point) * stretch_[first_ + k];
    }
  }
  return {std::move(c), penalised.residual_squares,
          penalised.df.array() + static_cast<double>(rank_)};
}

// How many of the first solutions can be trusted. Those for a wide matrix A carry the rounding
// error of A'u, where u is the residual over mu.
Index Ridge::count_accurate(const Vector& mu, const Solutions& solutions) {
  const double squares = stretch_.tail(count(order_) - first_).squaredNorm();
  Index k = 0;
  while (k < mu.size() &&
         (!system().is_wide() ||
          kEpsilon * squares * std::sqrt(solutions.residual_squares[k]) < 1e-10 * mu[k])) {
    ++k;
  }
  return k;
}

// solve_dependent() alone would be right for all of them, but on ridge
// it took 1.9 times as long as the damped system at 1000 x 300 and 15 times at 500 x 10000, and on
// least squares 2.2 times as long as solve_near_zero() at 1000 x 300.
Solutions Ridge::solve_as_given(const Vector& mu) {
  constexpr double kNearZero = 1e-8;
  const Index points = mu.size();
  const Index cols = penalised().cols();
  if (cols == 0 || dimensions_left() < 1) {
    is_unique_ = is_unique_ && cols == 0;
    const double squares = response_.tail(z_.rows() - rank_).squaredNorm();
    return in_problem_order(
        {Matrix::Zero(cols, points), Vector::Constant(points, squares), Vector::Zero(points)});
  }
  Index done = (mu.array() > kNearZero * stretch_[first_] * stretch_[first_]).count();
  Solutions all;
  if (done > 0) {
    all = system().solve(mu.head(done));
    done = count_accurate(mu.head(done), all);
  }
  if (done < points) {
    continue_with(all, done, solve_near_zero(mu.tail(points - done)));
  }
  return in_problem_order(all);
}

// Taking the noise out moves a column by up to 1e-7 of its length. With very large coefficients
// that would show in the fit, and the columns are taken as they are.
Solutions Ridge::solve_without_noise(Index points) {
  constexpr double kLargestSum = 1e4;
  Problem& other = *problem_.without_noise;
  Ridge ridge(other, runtime_);
  Solutions solutions = ridge.solve_as_given(Vector::Zero(points));
  if (solutions.coefficients.col(0).lpNorm<1>() > kLargestSum) {
    return solve_as_given(Vector::Zero(points));
  }
  for (const Index j : other.used_columns()) {
    solutions.coefficients.row(j) *= problem_.scales[j] / other.scales[j];
  }
  is_unique_ = ridge.is_unique_;
  neglected_ = std::max(neglected_, ridge.neglected_);
  return solutions;
}

Solutions Ridge::solve(const Vector& mu) {
  const Index positive = (mu.array() > 0).count();
  if (problem_.without_noise == nullptr || positive == mu.size()) {
    return solve_as_given(mu);
  }
  Solutions all = positive > 0 ? solve_as_given(mu.head(positive)) : Solutions{};
  continue_with(all, positive, solve_without_noise(mu.size() - positive));
  return all;
}

}  // namespace lmkit

#include "path/abreast.h"

#include <algorithm>

#include "kernels/lanes.h"
#include "kernels/simd.h"
#include "path/active_set.h"
#include "path/penalty.h"

namespace lmkit {
namespace {

// Up to kLanes values of mu. The spare lanes repeat the last.
class Group {
 public:
  Group(const Problem& problem, const Accuracy& accuracy, const Indices& order,
        const VectorView& mu, const Vector& start);

  AbreastGroup solve(Runtime& runtime);

 private:
  LaneColumn column(Index j) const;
  void compute_residual(const LaneVectors& c, LaneVectors& residual) const;
  void choose_members();
  bool is_solved(Index lane) const;
  Index count_solved() const;
  AbreastGroup first_solutions(Index size) const;
  double max_sweeps() const;
  double sweep();

  const Problem& problem_;
  const SparsePredictors& z_;
  const Accuracy& accuracy_;
  const Indices& order_;
  const Vector tolerance_;
  const Index size_;
  Lanes l1_, l2_;
  Lanes age_ = Lanes::Zero();  // The sweeps since each lane was at rest
  Lanes last_squares_ = Lanes::Zero();
  LaneVectors residual_, earlier_residual_;
  // The columns that are swept, as they come in `order_`. All that follows is indexed as they are.
  Indices members_;
  std::vector<LaneColumn> columns_;
  std::vector<Lanes> gradient_;
  LaneVectors c_, earlier_c_;
};

Group::Group(const Problem& problem, const Accuracy& accuracy, const Indices& order,
             const VectorView& mu, const Vector& start)
    : problem_(problem),
      z_(*problem.sparse()),
      accuracy_(accuracy),
      order_(order),
      tolerance_(accuracy.tolerances(kIterativeTolerance)),
      size_(mu.size()),
      residual_(z_.rows() + 1),
      earlier_residual_(z_.rows() + 1) {
  Lanes padded = Lanes::Constant(mu[size_ - 1]);
  padded.head(size_) = mu;
  l1_ = problem.alpha * padded;
  l2_ = (1 - problem.alpha) * padded;
  for (const Index j : order) {
    if (start[j] != 0) {
      members_.push_back(j);
      columns_.push_back(column(j));
    }
  }
  c_ = LaneVectors(count(members_));
  earlier_c_ = LaneVectors(count(members_));
  for (Index k = 0; k < count(members_); ++k) {
    c_.all().col(k) = earlier_c_.all().col(k).setConstant(start[members_[k]]);
  }
}

LaneColumn Group::column(Index j) const {
  const Index first = z_.starts[j];
  return {z_.row_of.data() + first, z_.values.data() + first,
          z_.starts[j + 1] - first, z_.levels[j],
          problem_.l1[j],           problem_.l2[j],
          problem_.lower[j],        problem_.upper[j]};
}

void Group::compute_residual(const LaneVectors& c, LaneVectors& residual) const {
  auto all = residual.all();
  for (Index i = 0; i < z_.rows(); ++i) {
    all.col(i).setConstant(problem_.response[i]);
  }
  all.col(z_.rows()).setZero();
  subtract_lanes(columns_, c, residual);
}

// From fresh gradients of all the columns. Those left out are at rest at 0, and clearly belong
// there, in every lane.
void Group::choose_members() {
  constexpr double kClear = 0.95;
  compute_residual(c_, residual_);
  Indices members;
  Indices places;  // Among the old members, or -1
  columns_.clear();
  gradient_.clear();
  Index next = 0;
  for (const Index j : order_) {
    const LaneColumn z = column(j);
    const Lanes gradient = correlate_lanes(z, residual_);
    const Index place = next < count(members_) && members_[next] == j ? next++ : -1;
    if ((gradient.abs() - kClear * z.l1 * l1_).maxCoeff() >= 0 ||
        (place >= 0 && (c_.all().col(place).abs() + earlier_c_.all().col(place).abs()).sum() > 0)) {
      members.push_back(j);
      places.push_back(place);
      columns_.push_back(z);
      gradient_.push_back(gradient);
    }
  }
  members_ = std::move(members);
  for (LaneVectors* values : {&c_, &earlier_c_}) {
    LaneVectors kept(count(places));
    for (Index k = 0; k < count(places); ++k) {
      if (places[k] >= 0) {
        kept.all().col(k) = values->all().col(places[k]);
      }
    }
    *values = std::move(kept);
  }
}

bool Group::is_solved(Index lane) const {
  const Penalty penalty = Penalty(problem_, l1_[lane], l2_[lane], tolerance_).with_least_ridge(0);
  const Vector c = c_.all().row(lane);
  const double noise = gradient_noise(c);
  for (Index k = 0; k < c.size(); ++k) {
    const Index j = members_[k];
    if (penalty.violation(j, c[k], gradient_[k][lane]) > penalty.tolerance(j) + noise) {
      return false;
    }
  }
  return accuracy_.accepts(kIterativeTolerance, noise, c);
}

// Of the first lanes, just after choose_members().
Index Group::count_solved() const {
  if (!residual_.all().allFinite()) {
    return 0;
  }
  Index solved = 0;
  while (solved < size_ && is_solved(solved)) {
    ++solved;
  }
  return solved;
}

AbreastGroup Group::first_solutions(Index size) const {
  Solutions solutions{Matrix::Zero(problem_.cols(), size), {}, {}};
  for (Index k = 0; k < count(members_); ++k) {
    solutions.coefficients.row(members_[k]) = c_.all().col(k).head(size);
  }
  Lanes squares = -residual_.all().col(z_.rows()).square();
  for (Index i = 0; i < z_.rows(); ++i) {
    squares += residual_.all().col(i).square();
  }
  solutions.residual_squares = squares.head(size).max(0);
  return {std::move(solutions), size == size_};
}

// About as long as the other solvers would take.
double Group::max_sweeps() const {
  return std::min(kLanes * (4 + sweeps_per_exact_solve(problem_, count(members_))), 5000.0);
}

// Returns the largest step.
double Group::sweep() {
  const Lanes share = age_ / (age_ + 2);
  coast_lanes(share, earlier_c_, c_);
  coast_lanes(share, earlier_residual_, residual_);
  const LaneSweep result = sweep_lanes(columns_, l1_, l2_, earlier_c_, c_, residual_);
  // Correlated columns make the steps circle, and too much momentum then makes them grow.
  age_ = (result.squares > last_squares_).select(age_ / 2, age_);
  age_ = (result.agreement > 0).select(age_ + 1, 0);
  last_squares_ = result.squares;
  return result.largest_step.maxCoeff();
}

// The members are chosen again at growing intervals, and whenever the steps have become small.
AbreastGroup Group::solve(Runtime& runtime) {
  const double small_step =
      tolerance_.minCoeff() + gradient_noise(c_.all().row(0).matrix().transpose());
  choose_members();
  for (Index sweeps = 0;;) {
    compute_residual(earlier_c_, earlier_residual_);
    const Index end = sweeps + 4 + std::min<Index>(sweeps, 100);
    bool has_settled = false;
    for (; sweeps < end && !has_settled; ++sweeps) {
      has_settled = sweep() <= small_step;
      runtime.advance();
    }
    choose_members();
    const bool gives_up = static_cast<double>(sweeps) >= max_sweeps();
    if (has_settled || gives_up) {
      if (const Index solved = count_solved(); solved == size_ || gives_up) {
        return first_solutions(solved);
      }
    }
  }
}

// Columns of the same size come together, so that the processor foresees where its loops end.
Indices sweep_order(const Problem& problem) {
  const Indices& starts = problem.sparse()->starts;
  Indices order = problem.used_columns();
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return starts[a + 1] - starts[a] > starts[b + 1] - starts[b];
  });
  return order;
}

}  // namespace

// Residuals that outgrow the cache pay only with wide vectors, and must not dwarf the data.
bool suits_abreast(const Problem& problem) {
  constexpr Index kCachedRows = Index{1} << 15;
  const SparsePredictors* const z = problem.sparse();
  if (z == nullptr) {
    return false;
  }
  const Index max_rows = std::max(4 * kCachedRows, count(z->values) / 10);
  return z->rows() <= (kernel_width() > 2 ? max_rows : kCachedRows);
}

// The number of groups is fixed, so that the result is the same for any number of threads.
std::vector<AbreastGroup> solve_abreast(const Problem& problem, const Accuracy& accuracy,
                                        const VectorView& mu, const Vector& start,
                                        Runtime& runtime) {
  const Indices order = sweep_order(problem);
  std::vector<AbreastGroup> groups(mu.size() > kLanes ? 2 : 1);
  const auto operations = 100 * static_cast<double>(problem.sparse()->values.size());
  runtime.for_each(count(groups), operations, [&](Index k) {
    const auto own = mu.segment(k * kLanes, std::min(kLanes, mu.size() - k * kLanes));
    groups[k] = Group(problem, accuracy, order, own, start).solve(runtime);
  });
  if (!groups[0].is_complete) {
    groups.resize(1);
  }
  return groups;
}

}  // namespace lmkit

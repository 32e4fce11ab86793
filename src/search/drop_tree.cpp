// A node is a subset whose first columns are fixed and whose others are free to be dropped. Its
// child j drops free column j and fixes those before it, so each subset is one node. Dropping never
// improves the fit: a child is passed over if it already fits worse than the best subsets of every
// size below it, or if the further drops that each size needs are sure to cost too much. The free
// columns are sorted by their cost, which makes the largest branches the worst. Where only the
// smallest sizes are still in reach, it is quicker to add to the fixed ones.
#include "search/drop_tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "linalg/solve.h"
#include "linalg/triangle.h"
#include "search/elimination.h"

namespace lmkit {
namespace {

struct CrossProducts {
  Matrix gram;
  Vector covariances;
  Matrix inverse;
  Vector coefficients;
  double rss;
};

// Of columns with unit length.
CrossProducts cross_products(const Matrix& data, Runtime& runtime) {
  const Index width = data.cols() - 1;
  Matrix r = fold(Design(data), {}, runtime).r;
  r.colwise().normalize();
  const Matrix x = r.topLeftCorner(width, width);
  const Vector effects = r.col(width).head(width);
  const Matrix inverse = inverse_triangle(x, Vector::Zero(width), runtime);
  return {x.transpose() * x, x.transpose() * effects, inverse * inverse.transpose(),
          inverse * effects, r(width, width) * r(width, width)};
}

// A diagonal D for which D - V is positive semidefinite, and so is D less any part of V that an
// elimination leaves. It is V's own diagonal times a bound on the largest eigenvalue of V's
// correlations: the root of a norm of a high power.
Vector diagonal_ceiling(const Matrix& v) {
  constexpr Index kMaxCheapWidth = 128;
  const int squarings = v.rows() <= kMaxCheapWidth ? 5 : 0;
  const Vector scale = v.diagonal().cwiseSqrt().cwiseInverse();
  Matrix power = scale.asDiagonal() * v * scale.asDiagonal();
  for (int k = 0; k < squarings; ++k) {
    power = power * power;
  }
  const double norm = power.cwiseAbs().colwise().sum().maxCoeff();
  return v.diagonal() * std::pow(norm, std::ldexp(1.0, -squarings));
}

class DropTree {
 public:
  DropTree(const CrossProducts& products, BestSubsets& best, Runtime& runtime)
      : width_(products.coefficients.size()),
        inverse_ceilings_(diagonal_ceiling(products.inverse).cwiseInverse()),
        drops_(products.inverse, products.coefficients, width_),
        additions_(products.gram, products.covariances, best.largest()),
        orders_(width_ + 1, Indices(width_)),
        added_rss_(best.largest() + 1, 1.0),
        bounds_(width_ + 2),
        best_(best),
        runtime_(runtime) {
    std::iota(orders_[0].begin(), orders_[0].end(), 0);
    read_bounds();
  }

  // `rss` is that of all the columns.
  void search(double rss) {
    runtime_.begin_stage(1);
    offer(orders_[0].data(), width_, -1, rss);
    visit(0, 0, rss, 1);
  }

 private:
  // The node's columns are the first of orders_[depth]. `share` is its part of the progress.
  void visit(Index depth, Index fixed, double rss, double share) {
    const Index size = width_ - depth;
    Index* const order = orders_[depth].data();
    const double* const costs = drops_.values(depth);
    sort_by_cost(order + fixed, order + size, costs);
    const Index branches = count_branches(depth, fixed, rss, share);
    const double part = branches > 0 ? share / static_cast<double>(branches) : 0;
    const double sure = sure_share(depth, order + fixed, order + size);
    // The bounds of sizes j, j + 1 and above, less the sure cost of the further drops they need.
    std::array<double, 3> allowed{-1, -1, -1};
    double later_costs = 0;
    for (Index j = size - 1; j >= fixed; --j) {
      const double cost = costs[order[j]];
      if (j + 1 < size) {
        allowed = {bounds_[j] - sure * later_costs, allowed[0], std::max(allowed[1], allowed[2])};
      }
      later_costs += cost;
      const double child_rss = rss + cost;
      if (child_rss >= bounds_[j]) {
        continue;
      }
      if (child_rss < bounds_[size - 1]) {
        offer(order, size, j, child_rss);
      }
      const double sure_rss = rss + sure * cost;
      if (child_rss < bounds_[j + 2] && sure_rss < allowed[2]) {
        Index* const child = orders_[depth + 1].data();
        std::copy(order + j + 1, order + size, std::copy(order, order + j, child));
        drops_.eliminate(depth, order[j]);
        visit(depth + 1, j, child_rss, part);
        share -= part;
      } else if (sure_rss < std::max(allowed[0], allowed[1])) {
        try_smallest(order, j, size);
      }
    }
    done_ += share;
    report();
  }

  // Dropping several columns costs at least this share of the sum of their single costs.
  double sure_share(Index depth, const Index* first, const Index* last) const {
    const double* const diagonal = drops_.diagonal(depth);
    double share = 1;
    for (; first < last; ++first) {
      share = std::min(share, diagonal[*first] * inverse_ceilings_[*first]);
    }
    return share;
  }

  // Those that look worth a visit share the node's part of the progress, unless it is tiny.
  Index count_branches(Index depth, Index fixed, double rss, double share) const {
    constexpr double kVisibleShare = 1e-5;
    Index branches = 0;
    for (Index j = fixed; share > kVisibleShare && j + 1 < width_ - depth; ++j) {
      branches += rss + drops_.values(depth)[orders_[depth][j]] < bounds_[j + 2] ? 1 : 0;
    }
    return branches;
  }

  // The order comes from the parent, so it is nearly right already.
  static void sort_by_cost(Index* first, const Index* last, const double* costs) {
    for (Index* next = first + 1; next < last; ++next) {
      const Index column = *next;
      const double cost = costs[column];
      Index* at = next;
      for (; at > first && costs[at[-1]] < cost; --at) {
        *at = at[-1];
      }
      *at = column;
    }
  }

  // Tries the columns before position j, alone and with each one of those after it.
  void try_smallest(Index* order, Index j, Index size) {
    add_columns(order, j);
    if (added_rss_[j] < bounds_[j]) {
      offer(order, j, -1, added_rss_[j]);
    }
    const double* const gains = additions_.values(j);
    for (Index k = j + 1; k < size; ++k) {
      const double rss = added_rss_[j] - gains[order[k]];
      if (rss < bounds_[j + 1]) {
        std::swap(order[j], order[k]);
        offer(order, j + 1, -1, rss);
        std::swap(order[j], order[k]);
      }
    }
  }

  // Neighbouring nodes share most of their fixed columns, and the work on those is kept.
  void add_columns(const Index* order, Index size) {
    Index depth = std::mismatch(order, order + size, added_.begin(), added_.end()).first - order;
    if (depth < size) {
      added_.assign(order, order + size);
    }
    for (; depth < size; ++depth) {
      added_rss_[depth + 1] = added_rss_[depth] - additions_.values(depth)[order[depth]];
      additions_.eliminate(depth, order[depth]);
    }
  }

  // The first `size` columns, but for the one at position `without` unless that is negative.
  void offer(const Index* order, Index size, Index without, double rss) {
    const Index kept = without < 0 ? size : size - 1;
    if (!best_.wants(kept, std::sqrt(rss))) {
      return;
    }
    Indices columns(order, order + size);
    if (without >= 0) {
      columns.erase(columns.begin() + without);
    }
    best_.offer(kept, std::sqrt(rss), std::move(columns));
    read_bounds();
  }

  // A tie must get through, to be settled by the fixed rule.
  void read_bounds() {
    constexpr double kSlack = 1 + 1e-11;
    for (Index size = 0; size < count(bounds_); ++size) {
      const double norm = best_.bound_from(size);
      bounds_[size] = std::copysign(norm * norm * kSlack, norm);
    }
  }

  void report() {
    constexpr Index kNodesPerReport = 256;
    if (++nodes_ % kNodesPerReport == 0) {
      runtime_.advance(std::exchange(done_, 0));
    }
  }

  Index width_;
  Vector inverse_ceilings_;
  Elimination drops_;
  Elimination additions_;
  std::vector<Indices> orders_;
  Indices added_;
  std::vector<double> added_rss_;
  std::vector<double> bounds_;  // On the RSS of each size or any larger one
  BestSubsets& best_;
  Runtime& runtime_;
  std::int64_t nodes_ = 0;
  double done_ = 0;
};

}  // namespace

bool search_drop_tree(const Matrix& data, BestSubsets& best, Runtime& runtime) {
  // The errors in an RSS, relative to the smallest, are about this many units in the last place.
  constexpr double kMaxAmplification = 1e8;
  const CrossProducts products = cross_products(data, runtime);
  if (!(products.inverse.diagonal().maxCoeff() < kMaxAmplification * products.rss)) {
    return false;
  }
  DropTree(products, best, runtime).search(products.rss);
  return true;
}

}  // namespace lmkit

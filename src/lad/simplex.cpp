#include "lad/simplex.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"

namespace lmkit {
namespace {

// A place in the basis that no row has taken yet. It holds a coefficient still, at no cost.
constexpr Index kVacant = -1;
// A residual that changes by less than this share of what it could is taken not to change.
constexpr double kSmallestPivot = 1e-11;

// Where along an edge a residual changes its sign, and by half how much the slope then rises.
struct Crossing {
  double distance;
  double rate;
  Index row;
};

// Puts first the nearest crossings whose rates add up to `needed`, and returns the last of them,
// or null if all together fall short.
Crossing* weighted_select(Crossing* begin, Crossing* end, double needed) {
  const auto nearer = [](const Crossing& a, const Crossing& b) { return a.distance < b.distance; };
  constexpr Index kSorted = 12;
  while (end - begin > kSorted) {
    Crossing* const middle = begin + (end - begin) / 4;
    std::nth_element(begin, middle, end, nearer);
    double total = 0;
    std::for_each(begin, middle, [&](const Crossing& crossing) { total += crossing.rate; });
    if (total >= needed) {
      end = middle + 1;
    } else {
      needed -= total;
      begin = middle;
    }
  }
  std::sort(begin, end, nearer);
  for (; begin != end; ++begin) {
    needed -= begin->rate;
    if (needed <= 0) {
      return begin;
    }
  }
  return nullptr;
}

class Simplex {
 public:
  Simplex(const LadRows& rows, const Vector& pull, const Vector& start)
      : rows_(rows),
        pull_(pull),
        order_(start.size()),
        residuals_(residuals_at(rows, start)),
        vertex_{start, Indices(order_, kVacant), Matrix::Identity(order_, order_),
                residuals_.unaryExpr([](double residual) { return residual < 0 ? -1.0 : 1.0; })},
        descent_(pull + multiply_transposed(rows.x, vertex_.signs)),
        rounding_(4 * kEpsilon * (rows.norms.sum() + pull.norm())),
        crossings_(rows.x.rows() + 1) {}

  Vertex run(Runtime& runtime) {
    const Index limit = 1000 * order_ + 20 * rows_.x.rows();
    bool is_fresh = false;
    for (Index step = 0; step < limit; ++step) {
      const Edge edge = steepest_edge();
      if (edge.place == kVacant && is_fresh) {
        vertex_.found = true;
        return std::move(vertex_);
      }
      is_fresh = edge.place == kVacant;
      if (is_fresh) {
        refresh(runtime);
      } else if (!follow(edge)) {
        return std::move(vertex_);
      }
      runtime.advance();
    }
    return std::move(vertex_);
  }

 private:
  struct Edge {
    Index place = kVacant;
    double direction = 0;
    double fall = 0;  // Of the objective, for each unit of the freed residual
  };

  // Vacant places go first. No place at all means that the vertex is optimal.
  Edge steepest_edge() {
    const bool has_vacancy = std::count(vertex_.rows.begin(), vertex_.rows.end(), kVacant) > 0;
    Edge best;
    double steepest = -std::numeric_limits<double>::infinity();
    vertex_.strict = true;
    for (Index k = 0; k < order_; ++k) {
      if (has_vacancy && vertex_.rows[k] != kVacant) {
        continue;
      }
      const double* const edge = vertex_.edges.col(k).data();
      const double gain = dot(order_, edge, descent_.data());
      const double length = std::sqrt(dot(order_, edge, edge));
      const double noise = 1e-12 + rounding_ * length;
      const double fall = std::abs(gain) - (has_vacancy ? 0 : 1) - noise;
      vertex_.strict = vertex_.strict && fall < -2 * noise;
      if ((has_vacancy || fall > 0) && fall / length > steepest) {
        steepest = fall / length;
        best = {k, gain < 0 ? -1.0 : 1.0, fall};
      }
    }
    return best;
  }

  // Few crossings come before the lowest point, so only those within reach_ are collected.
  Crossing* lowest_point(double needed, double length) {
    const double smallest = kSmallestPivot * length;
    for (int attempt = 0;; ++attempt) {
      const bool takes_all = attempt == 3 || reach_ == 0;
      const double limit = takes_all ? std::numeric_limits<double>::infinity() : reach_ / length;
      Index size = 0;
      for (Index i = 0; i < rates_.size(); ++i) {
        const double sign = vertex_.signs[i];
        crossings_[size].row = i;
        size += static_cast<Index>(sign * residuals_[i] < limit * (sign * rates_[i]));
      }
      Crossing* end = crossings_.data();
      for (Index k = 0; k < size; ++k) {
        const Index i = crossings_[k].row;
        const double rate = vertex_.signs[i] * rates_[i];
        if (rate > smallest * rows_.norms[i]) {
          *end++ = {std::max(residuals_[i] / rates_[i], 0.0), rate, i};
        }
      }
      Crossing* const lowest = weighted_select(crossings_.data(), end, needed);
      if (lowest != nullptr) {
        reach_ = std::max(3 * lowest->distance * length, takes_all ? 0 : reach_ / 2);
      }
      if (lowest != nullptr || takes_all) {
        return lowest;
      }
      reach_ *= 8;
    }
  }

  bool follow(const Edge& edge) {
    const Vector direction = vertex_.edges.col(edge.place) * edge.direction;
    multiply(rows_.x, direction, rates_);
    const Crossing* const lowest = lowest_point(edge.fall / 2, direction.norm());
    if (lowest == nullptr) {
      return false;
    }
    vertex_.b += lowest->distance * direction;
    add_multiple(rates_.size(), rates_.data(), 0, -lowest->distance, residuals_.data());
    for (const Crossing* passed = crossings_.data(); passed != lowest; ++passed) {
      set_sign(passed->row, -vertex_.signs[passed->row]);
    }
    if (vertex_.rows[edge.place] != kVacant) {
      set_sign(vertex_.rows[edge.place], -edge.direction);
    }
    enter(lowest->row, edge.place);
    return true;
  }

  void set_sign(Index row, double sign) {
    descent_ += (sign - vertex_.signs[row]) * rows_.x.row(row).transpose();
    vertex_.signs[row] = sign;
  }

  void enter(Index row, Index place) {
    set_sign(row, 0);
    residuals_[row] = 0;
    vertex_.rows[place] = row;
    const Vector changes = multiply_transposed(vertex_.edges, Vector(rows_.x.row(row)));
    vertex_.edges.col(place) /= changes[place];
    for (Index k = 0; k < order_; ++k) {
      if (k != place) {
        add_multiple(order_, &vertex_.edges(0, place), 0, -changes[k], &vertex_.edges(0, k));
      }
    }
  }

  // Removes the rounding error that the updates have gathered, by a step of Newton's method.
  void refresh(Runtime& runtime) {
    const LadRows basis = take_rows(rows_, vertex_.rows);
    Vector error;
    Vector correction;
    for (Index k = 0; k < order_; ++k) {
      multiply(basis.x, vertex_.edges.col(k), error);
      error[k] -= 1;
      multiply(vertex_.edges, error, correction);
      vertex_.edges.col(k) -= correction;
      runtime.advance();
    }
    for (int pass = 0; pass < 2; ++pass) {
      multiply(vertex_.edges, residuals_at(basis, vertex_.b), correction);
      vertex_.b += correction;
    }
    descent_ = pull_ + multiply_transposed(rows_.x, vertex_.signs);
  }

  const LadRows& rows_;
  const Vector& pull_;
  Index order_;
  Vector residuals_;
  Vertex vertex_;
  Vector descent_;   // The negative gradient, without the rows of the vertex
  double rounding_;  // The error of descent_
  std::vector<Crossing> crossings_;
  Vector rates_;
  double reach_ = 0;
};

}  // namespace

Vertex descend(const LadRows& rows, const Vector& pull, const Vector& start, Runtime& runtime) {
  return Simplex(rows, pull, start).run(runtime);
}

}  // namespace lmkit

#include "glm/cone.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/chunks.h"
#include "kernels/products.h"
#include "kernels/rotation.h"
#include "kernels/vectors.h"
#include "linalg/solve.h"

namespace lmkit {
namespace {

// The QR decomposition of the rows with v > 0, taken as columns.
class ActiveRows {
 public:
  explicit ActiveRows(Index dimension) : q_(dimension, dimension), r_(dimension, dimension) {}

  Index size() const { return count(v_); }

  // Takes from x its projection on the rows, and returns the coordinates of that.
  Vector reduce(Vector& x) const {
    Vector coordinates = Vector::Zero(size());
    for (Index k = 0; k < 2 * size(); ++k) {
      const double* const column = q_.col(k % size()).data();
      const double part = dot(x.size(), column, x.data());
      add_multiple(x.size(), column, 0, -part, x.data());
      coordinates[k % size()] += part;
    }
    return coordinates;
  }

  void add(Vector row) {
    r_.col(size()).head(size()) = reduce(row);
    r_(size(), size()) = row.norm();
    q_.col(size()) = row.normalized();
    v_.push_back(0);
  }

  // Moves v towards its least squares value, and drops each row whose v reaches 0 on the way.
  // Returns point + A'v.
  Vector settle(const Vector& point) {
    while (true) {
      Vector rest = point;
      Vector best = -reduce(rest);
      back_substitute(r_.topLeftCorner(size(), size()), best);
      double share = 1;
      Index leaving = -1;
      for (Index k = 0; k < size(); ++k) {
        if (best[k] < 0 && v_[k] / (v_[k] - best[k]) <= share) {
          share = v_[k] / (v_[k] - best[k]);
          leaving = k;
        }
      }
      for (Index k = 0; k < size(); ++k) {
        v_[k] = std::max(0.0, v_[k] + share * (best[k] - v_[k]));
      }
      if (leaving < 0) {
        return rest;
      }
      remove(leaving);
    }
  }

 private:
  void remove(Index position) {
    v_.erase(v_.begin() + position);
    for (Index j = position; j < size(); ++j) {
      r_.col(j).head(j + 2) = r_.col(j + 1).head(j + 2);
    }
    for (Index j = position; j < size(); ++j) {
      const double length = std::hypot(r_(j, j), r_(j + 1, j));
      const double cosine = r_(j, j) / length;
      const double sine = r_(j + 1, j) / length;
      for (Index k = j; k < size(); ++k) {
        const double upper = r_(j, k);
        r_(j, k) = cosine * upper + sine * r_(j + 1, k);
        r_(j + 1, k) = cosine * r_(j + 1, k) - sine * upper;
      }
      rotate(q_.rows(), cosine, sine, q_.col(j).data(), q_.col(j + 1).data());
    }
  }

  Matrix q_;
  Matrix r_;
  std::vector<double> v_;
};

// The row with the lowest a'd in the next block that has one below -noise, or -1 if none has.
Index violated_row(const Matrix& a, const Vector& d, double noise, Index& block,
                   double& operations) {
  const Index blocks = (a.rows() + kStreamRows - 1) / kStreamRows;
  for (Index tried = 0; tried < blocks; ++tried) {
    block = (block + 1) % blocks;
    const Index top = block * kStreamRows;
    Vector products = Vector::Zero(std::min(kStreamRows, a.rows() - top));
    add_combination(products.size(), column_pointers(a.middleRows(top, products.size())), d.data(),
                    products.data());
    operations += static_cast<double>(products.size() * d.size());
    if (Index row = 0; products.minCoeff(&row) < -noise) {
      return top + row;
    }
  }
  return -1;
}

}  // namespace

Vector project_on_cone(const Matrix& a, const Vector& point, double& operations, Runtime& runtime) {
  const double length = point.norm();
  ActiveRows active(point.size());
  Vector d = point;
  Index block = 0;
  // Each round shortens d, so no set of rows returns. The limit guards against rounding.
  for (Index round = 0; round < 1000 * point.size(); ++round) {
    if (d.norm() <= 1e-11 * length || active.size() == point.size()) {
      break;
    }
    const Index row = violated_row(a, d, 1e-11 * d.norm() + 1e-14 * length, block, operations);
    if (row < 0) {
      return d;
    }
    active.add(a.row(row));
    d = active.settle(point);
    operations += static_cast<double>(12 * active.size() * point.size());
    runtime.advance();
  }
  return Vector::Zero(point.size());
}

}  // namespace lmkit

#include "selective/lasso.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/vectors.h"

namespace lmkit {

LassoOnLine::LassoOnLine(const Triangle& triangle, bool intercept, const Vector& penalties,
                         const Vector& slopes)
    : x_(triangle.r.bottomLeftCorner(triangle.r.rows() - (intercept ? 1 : 0), penalties.size())),
      penalties_(penalties),
      signs_(slopes.cwiseSign()) {
  for (Index j = 0; j < x_.cols(); ++j) {
    if (std::isfinite(penalties_[j])) {
      const double length = x_.col(j).stableNorm();
      x_.col(j) /= length;
      penalties_[j] /= length;
    }
  }
}

void LassoOnLine::enter(ActiveSet& active, Index column, double sign, Runtime& runtime) const {
  active.columns.push_back(column);
  active.signs[column] = sign;
  const auto fill = [&](Index, double* out) {
    for (const Index j : active.columns) {
      *out++ = dot(x_.rows(), x_.col(j).data(), x_.col(column).data());
    }
  };
  active.products.append(1, fill, runtime);
}

// The active coefficients. The response becomes the residual.
Vector LassoOnLine::solve(const ActiveSet& active, Vector& response, bool is_penalised) const {
  Vector b(count(active.columns));
  for (Index k = 0; k < b.size(); ++k) {
    const Index j = active.columns[k];
    b[k] = dot(x_.rows(), x_.col(j).data(), response.data()) -
           (is_penalised ? active.signs[j] * penalties_[j] : 0);
  }
  active.products.solve(b);
  for (Index k = 0; k < b.size(); ++k) {
    add_multiple(x_.rows(), x_.col(active.columns[k]).data(), 0, -b[k], response.data());
  }
  return b;
}

// A coefficient leaves when it reaches zero, and enters when its gradient reaches its penalty.
LassoOnLine::Event LassoOnLine::next_event(const ActiveSet& active, Vector response,
                                           Vector velocity) const {
  // A gradient that changes more slowly is that of a column which the active ones give.
  constexpr double kAtRest = 1e-9;
  const Vector b = solve(active, response, true);
  const Vector rates = solve(active, velocity, false);
  Event next{kInfinity, -1, 0};
  const auto consider = [&](double distance, Index column, double sign) {
    if (distance < next.distance) {
      next = {distance, column, sign};
    }
  };
  for (Index k = 0; k < b.size(); ++k) {
    const Index j = active.columns[k];
    if (penalties_[j] > 0 && rates[k] * active.signs[j] < -kAtRest) {
      consider(-b[k] / rates[k], j, 0);
    }
  }
  for (Index j = 0; j < x_.cols(); ++j) {
    if (active.signs[j] == 0 && std::isfinite(penalties_[j])) {
      const double rate = dot(x_.rows(), x_.col(j).data(), velocity.data());
      if (std::abs(rate) > kAtRest) {
        const double sign = std::copysign(1, rate);
        const double gradient = dot(x_.rows(), x_.col(j).data(), response.data());
        consider((sign * penalties_[j] - gradient) / rate, j, sign);
      }
    }
  }
  next.distance = std::max(next.distance, 0.0);
  return next;
}

void LassoOnLine::follow(const Line& line, double end, Stretches& found, Runtime& runtime) const {
  ActiveSet active{{}, Vector::Zero(x_.cols()), {}};
  for (Index j = 0; j < x_.cols(); ++j) {
    if (signs_[j] != 0) {
      enter(active, j, signs_[j], runtime);
    }
  }
  const double way = end > line.observed ? 1 : -1;
  Index standstills = 0;
  for (double z = line.observed; way * (end - z) > 0; runtime.advance()) {
    const Event event =
        next_event(active, line.at(z).tail(x_.rows()), way * line.direction.tail(x_.rows()));
    const double next = z + way * event.distance;
    if (active.signs.cwiseAbs() == signs_.cwiseAbs()) {
      found.push_back({std::min(z, next), std::max(z, next)});
    }
    standstills = next == z ? standstills + 1 : 0;
    if (standstills > 10 * x_.cols()) {
      throw std::runtime_error("The lasso has no single solution for these columns.");
    }
    z = next;
    if (event.sign != 0) {
      enter(active, event.column, event.sign, runtime);
    } else if (event.column >= 0) {
      const auto place = std::find(active.columns.begin(), active.columns.end(), event.column);
      active.products.remove(place - active.columns.begin());
      active.columns.erase(place);
      active.signs[event.column] = 0;
    }
  }
}

Stretches LassoOnLine::stretches(const Line& line, Runtime& runtime) const {
  const Stretch range = explored_range(line.observed);
  Stretches found;
  follow(line, range.from, found, runtime);
  follow(line, range.to, found, runtime);
  return joined(found, range);
}

}  // namespace lmkit

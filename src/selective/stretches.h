// Parts of a line of responses, whose points are the numbers z.
#pragma once

#include <functional>
#include <vector>

#include "base/runtime.h"
#include "base/types.h"

namespace lmkit {

struct Stretch {
  double from;
  double to;
};

using Stretches = std::vector<Stretch>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr Stretch kWholeLine{-kInfinity, kInfinity};

// The part of the line that is explored, for an estimate at `observed`. What holds at its ends is
// taken to hold beyond them.
Stretch explored_range(double observed);

// In order, joined where they touch, and without end where they reach an end of `range`.
Stretches joined(Stretches stretches, Stretch range);

// What joined() stretches leave of the line.
Stretches complement(const Stretches& stretches);

struct Quadratic {
  double constant;
  double linear;
  double square;

  double at(double z) const { return constant + z * (linear + z * square); }
  // Both roots in order, or none.
  std::vector<double> roots() const;
};

// What a search does at one point: whether it chooses the model in question, and a stretch around
// the point on which that is certain to stay so.
struct Outcome {
  bool is_chosen;
  Stretch around;
};

// Covers the range with outcomes, and returns where the model is chosen.
Stretches where_chosen(Stretch range, const std::function<Outcome(double)>& outcome_at,
                       Runtime& runtime);

}  // namespace lmkit

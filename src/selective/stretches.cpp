#include "selective/stretches.h"

#include <algorithm>
#include <cmath>

namespace lmkit {
namespace {

// Two ways of computing one end differ by rounding.
bool is_negligible(Stretch gap) {
  constexpr double kResolution = 1e-10;
  return gap.to - gap.from <= kResolution * (1 + std::abs(gap.from));
}

}  // namespace

Stretch explored_range(double observed) {
  constexpr double kReach = 1000;  // In standard errors
  const double reach = std::max(kReach, std::abs(observed));
  return {std::min(observed, 0.0) - reach, std::max(observed, 0.0) + reach};
}

Stretches joined(Stretches stretches, Stretch range) {
  std::sort(stretches.begin(), stretches.end(),
            [](Stretch a, Stretch b) { return a.from < b.from; });
  Stretches result;
  for (const Stretch& whole : stretches) {
    const Stretch stretch{std::max(whole.from, range.from), std::min(whole.to, range.to)};
    if (is_negligible(stretch)) {
      continue;
    }
    if (!result.empty() && is_negligible({result.back().to, stretch.from})) {
      result.back().to = std::max(result.back().to, stretch.to);
    } else {
      result.push_back(stretch);
    }
  }
  if (!result.empty() && result.front().from == range.from) {
    result.front().from = -kInfinity;
  }
  if (!result.empty() && result.back().to == range.to) {
    result.back().to = kInfinity;
  }
  return result;
}

Stretches complement(const Stretches& stretches) {
  Stretches rest;
  double from = -kInfinity;
  for (const Stretch& stretch : stretches) {
    if (from < stretch.from) {
      rest.push_back({from, stretch.from});
    }
    from = stretch.to;
  }
  if (from < kInfinity) {
    rest.push_back({from, kInfinity});
  }
  return rest;
}

// In the form that cancels nothing. Without a square, one root is infinite.
std::vector<double> Quadratic::roots() const {
  const double discriminant = linear * linear - 4 * square * constant;
  if (!(discriminant > 0)) {
    return {};
  }
  const double half = -(linear + std::copysign(std::sqrt(discriminant), linear)) / 2;
  const double first = square == 0 ? std::copysign(kInfinity, half) : half / square;
  return {std::min(first, constant / half), std::max(first, constant / half)};
}

// The search is run well inside each gap, where rounding cannot decide its comparisons. The very
// middle is avoided, since symmetry can make a tie there.
Stretches where_chosen(Stretch range, const std::function<Outcome(double)>& outcome_at,
                       Runtime& runtime) {
  constexpr double kShare = 0.4721;
  Stretches chosen;
  Stretches gaps{range};
  while (!gaps.empty()) {
    const Stretch gap = gaps.back();
    gaps.pop_back();
    const Outcome outcome = outcome_at(gap.from + kShare * (gap.to - gap.from));
    const Stretch covered{std::max(outcome.around.from, gap.from),
                          std::min(outcome.around.to, gap.to)};
    if (outcome.is_chosen) {
      chosen.push_back(covered);
    }
    for (const Stretch rest : {Stretch{gap.from, covered.from}, Stretch{covered.to, gap.to}}) {
      if (!is_negligible(rest)) {
        gaps.push_back(rest);
      }
    }
    runtime.advance();
  }
  return joined(chosen, range);
}

}  // namespace lmkit

// Each score adds to the distribution a copy of itself, moved up by that score.
#include <algorithm>
#include <numeric>

#include "kernels/vectors.h"
#include "ranks/exact.h"

namespace lmkit {

std::vector<double> signed_rank_cdf(const Indices& scores, Index last, Runtime& runtime) {
  // Each score also halves the probabilities. That is put off for as long as nothing overflows.
  constexpr int kMaxPendingHalvings = 512;
  std::vector<double> density(last + 1);
  density[0] = 1;
  int pending = 0;
  const auto halve = [&] {
    shift_and_scale(last + 1, density.data(), 0, std::ldexp(1.0, -pending), nullptr,
                    density.data());
    pending = 0;
  };
  // The distribution is symmetric, so only its lower half is computed.
  Index total = 0;
  Index reached = 0;
  const auto extend = [&](Index end) {
    while (reached < std::min(end, last)) {
      ++reached;
      density[reached] = reached <= total ? density[total - reached] : 0;
    }
  };
  runtime.begin_stage(static_cast<double>(scores.size()));
  for (const Index score : scores) {
    extend((total + score) / 2);
    total += score;
    // From the top down, in blocks that do not overlap their source.
    for (Index end = reached + 1; end > score; end -= score) {
      const Index begin = std::max(end - score, score);
      add_multiple(end - begin, &density[begin - score], 0, 1, &density[begin]);
    }
    if (++pending == kMaxPendingHalvings) {
      halve();
    }
    runtime.advance(1);
  }
  extend(last);
  std::partial_sum(density.begin(), density.end(), density.begin());
  halve();
  return density;
}

Cost signed_rank_cost(const Indices& scores) {
  // A block takes about this many steps to set up.
  constexpr double kBlockSteps = 20;
  const double half = std::accumulate(scores.begin(), scores.end(), 0.0) / 2;
  double reached = 0;
  double steps = 0;
  for (const Index score : scores) {
    reached = std::min(reached + static_cast<double>(score), half);
    steps += reached * (1 + kBlockSteps / static_cast<double>(score));
  }
  return {steps, half};
}

}  // namespace lmkit

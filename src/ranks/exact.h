// The exact null distributions. No step subtracts one rounded number from another, so a tail
// probability keeps its relative accuracy however small it is.
#pragma once

#include <cmath>

#include "ranks/ranking.h"

namespace lmkit {

// P(statistic <= observed) and P(statistic >= observed).
struct Tails {
  double less;
  double greater;
};

// What a distribution takes, known before it is computed: vectorised additions, and cells of
// 8 bytes.
struct Cost {
  double steps;
  double cells;
};

// The ways to choose m of `total` things, in bits.
inline double log2_choose(Index total, Index m) {
  double bits = 0;
  for (Index i = 1; i <= m; ++i) {
    bits += std::log2(static_cast<double>(total - m + i) / static_cast<double>(i));
  }
  return bits;
}

// For a statistic that is symmetric on 0, ..., top. cdf(last) gives P(<= 0), ..., P(<= last).
template <typename Cdf>
Tails symmetric_tails(Index observed, Index top, const Cdf& cdf) {
  const Index nearer = std::min(observed, top - observed);
  const std::vector<double> below = cdf(nearer);
  const double small = std::min(below[nearer], 1.0);
  const double large = nearer == 0 ? 1 : 1 - below[nearer - 1];
  return nearer == observed ? Tails{small, large} : Tails{large, small};
}

// P(W <= 0), ..., P(W <= last) for untied samples of m and n values; last is at most m n / 2.
std::vector<double> rank_sum_cdf(Index m, Index n, Index last, Runtime& runtime);
Cost rank_sum_cost(Index m, Index n);

// The tails of group 0's rank sum, over all ways to split the midranks between groups 0 and 1.
Tails tied_rank_sum_tails(const Ranking& ranking, Runtime& runtime);
Cost tied_rank_sum_cost(const Ranking& ranking);

// P(V <= 0), ..., P(V <= last), where V includes each of the positive, increasing `scores` with
// probability 1/2.
std::vector<double> signed_rank_cdf(const Indices& scores, Index last, Runtime& runtime);
Cost signed_rank_cost(const Indices& scores);

}  // namespace lmkit

// The rank tests: their statistics, null moments and exact tail probabilities.
#pragma once

#include "ranks/exact.h"

namespace lmkit {

struct KruskalWallis {
  double statistic;  // 0 if all values are tied
  std::vector<double> rank_sums;
  Index distinct;
  double rank_variance;  // N (N + 1) / 12 without ties
};

KruskalWallis kruskal_wallis(const Samples& samples, Runtime& runtime);

struct Friedman {
  double statistic;  // 0 if every block is all ties
  std::vector<double> rank_sums;
  double rank_squares;  // Of the ranks' deviations from their mean
};

// The samples have one value from each block, in the same order.
Friedman friedman(const Samples& samples, Runtime& runtime);

// kDefault is exact for small samples, and for a tiny one against a large one if that is quick.
enum class Exactness { kNever, kDefault, kAlways };

struct WilcoxonTest {
  double statistic = 0;
  double mean = 0;
  double variance = 0;
  bool has_ties = false;  // or zeros
  bool is_exact = false;
  bool is_too_large = false;  // for the exact test that was wanted
  Tails tails{NAN, NAN};      // of an exact test
};

// Sample i, less `shift`, against sample j, for j = 0, 1, ... and within that for each i > j.
// With kAlways, no tails are computed if any pair is too large.
std::vector<WilcoxonTest> rank_sum_tests(const Samples& samples, double shift, Exactness exactness,
                                         Runtime& runtime);

// An exact test ranks the zeros before it leaves them out, and the approximate one does not.
WilcoxonTest signed_rank_test(const Ranking& differences, Exactness exactness, Runtime& runtime);

}  // namespace lmkit

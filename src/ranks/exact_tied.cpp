// With ties, the subsets of the midranks are counted by their size and their sum. That is done for
// the lower and the upper half of the ranks apart, which is a third of the work for the whole, and
// the two tables are joined only for the two tails that are wanted.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/vectors.h"
#include "ranks/exact.h"

namespace lmkit {
namespace {

// The counts are doubles.
constexpr double kMaxBits = 1020;

// The midranks as the smallest whole numbers with the same spacing, and the smaller group's share.
struct Scores {
  std::array<Indices, 2> halves;
  int group = 0;
  Index chosen = 0;
  Index observed = 0;
};

Scores make_scores(const Ranking& ranking) {
  const Index first = Run{0, ranking.run_ends[0]}.doubled_rank();
  Index unit = 0;
  ranking.for_each_run([&](Run run) { unit = std::gcd(unit, run.doubled_rank() - first); });
  Scores scores;
  std::array<Index, 2> sizes{};
  std::array<Index, 2> sums{};
  ranking.for_each_run([&](Run run) {
    const Index score = (run.doubled_rank() - first) / std::max<Index>(unit, 1);
    for (Index i = run.begin; i < run.end; ++i) {
      scores.halves[2 * i < ranking.size() ? 0 : 1].push_back(score);
      ++sizes[ranking.sorted[i].group];
      sums[ranking.sorted[i].group] += score;
    }
  });
  scores.group = sizes[0] <= sizes[1] ? 0 : 1;
  scores.chosen = sizes[scores.group];
  scores.observed = sums[scores.group];
  return scores;
}

// The sums of the first 0, ..., `most` values.
template <typename Iterator>
Indices leading_sums(Iterator values, Index most) {
  Indices sums(most + 1);
  std::partial_sum(values, values + most, sums.begin() + 1);
  return sums;
}

// Row k of a table counts the subsets of k scores, with sums from lowest[k] to highest[k].
struct Layout {
  Indices lowest;
  Indices highest;

  Layout(const Indices& scores, Index most)
      : lowest(leading_sums(scores.begin(), most)), highest(leading_sums(scores.rbegin(), most)) {}
  Index rows() const { return count(lowest); }
  Index length(Index row) const { return highest[row] - lowest[row] + 1; }
};

// The start of row `from`, times `ways`, is added to row `to` at `offset`.
struct Step {
  Index from;
  Index to;
  Index offset;
  Index length;
  double ways;
};

// Brings in one run of equal scores at a time. A row is changed after all that read it.
template <typename Visit>
void for_each_step(const Indices& scores, const Layout& layout, const Visit& visit) {
  const Indices& lowest = layout.lowest;
  Indices reached(layout.rows());
  for (Index seen = 0, end = 0; seen < count(scores); seen = end) {
    const Index score = scores[seen];
    while (end < count(scores) && scores[end] == score) {
      ++end;
    }
    const Index tied = end - seen;
    for (Index to = std::min(end, layout.rows() - 1); to > 0; --to) {
      double ways = 1;
      for (Index taken = 1; taken <= std::min(tied, to); ++taken) {
        ways *= static_cast<double>(tied - taken + 1) / static_cast<double>(taken);
        const Index from = to - taken;
        if (from <= seen) {
          visit(Step{from, to, lowest[from] + taken * score - lowest[to],
                     reached[from] - lowest[from] + 1, ways});
          reached[to] = reached[from] + taken * score;
        }
      }
    }
  }
}

using Row = std::vector<double>;

std::vector<Row> count_subsets(const Indices& scores, const Layout& layout, Runtime& runtime) {
  constexpr Index kStepsPerReport = 100000;
  std::vector<Row> table;
  table.reserve(layout.rows());
  for (Index row = 0; row < layout.rows(); ++row) {
    table.emplace_back(layout.length(row));
  }
  table[0][0] = 1;
  Index unreported = 0;
  for_each_step(scores, layout, [&](const Step& step) {
    add_multiple(step.length, table[step.from].data(), 0, step.ways,
                 table[step.to].data() + step.offset);
    unreported += step.length;
    if (unreported > kStepsPerReport) {
      runtime.advance(static_cast<double>(unreported));
      unreported = 0;
    }
  });
  return table;
}

// The sum of a[i] * b[j] over i + j <= bound.
template <typename Iterator>
double pairs_up_to(Iterator a, Index a_size, Iterator b, Index b_size, Index bound) {
  double total = 0;
  double b_sum = 0;
  Index j = 0;
  for (Index i = std::min(bound, a_size - 1); i >= 0; --i) {
    for (; j < b_size && i + j <= bound; ++j) {
      b_sum += b[j];
    }
    total += a[i] * b_sum;
  }
  return total;
}

Cost cost_of(const Scores& scores) {
  Cost cost{0, 0};
  for (const Indices& half : scores.halves) {
    const Layout layout(half, scores.chosen);
    for (Index row = 0; row < layout.rows(); ++row) {
      cost.cells += static_cast<double>(layout.length(row));
    }
    for_each_step(half, layout,
                  [&](const Step& step) { cost.steps += static_cast<double>(step.length); });
  }
  return cost;
}

}  // namespace

Tails tied_rank_sum_tails(const Ranking& ranking, Runtime& runtime) {
  const Scores scores = make_scores(ranking);
  const Index m = scores.chosen;
  const std::array<Layout, 2> layouts{Layout(scores.halves[0], m), Layout(scores.halves[1], m)};
  std::array<std::vector<Row>, 2> tables;
  const double steps = cost_of(scores).steps;
  runtime.begin_stage(steps);
  runtime.for_each(2, steps / 4, [&](Index half) {
    tables[half] = count_subsets(scores.halves[half], layouts[half], runtime);
  });

  double less = 0;
  double greater = 0;
  double all = 0;
  for (Index k = 0; k <= m; ++k) {
    const Row& a = tables[0][k];
    const Row& b = tables[1][m - k];
    const Index from_bottom = scores.observed - layouts[0].lowest[k] - layouts[1].lowest[m - k];
    const Index from_top = layouts[0].highest[k] + layouts[1].highest[m - k] - scores.observed;
    less += pairs_up_to(a.begin(), count(a), b.begin(), count(b), from_bottom);
    greater += pairs_up_to(a.rbegin(), count(a), b.rbegin(), count(b), from_top);
    all += std::accumulate(a.begin(), a.end(), 0.0) * std::accumulate(b.begin(), b.end(), 0.0);
  }
  less = std::min(less / all, 1.0);
  greater = std::min(greater / all, 1.0);
  return scores.group == 0 ? Tails{less, greater} : Tails{greater, less};
}

Cost tied_rank_sum_cost(const Ranking& ranking) {
  const Scores scores = make_scores(ranking);
  if (log2_choose(ranking.size(), scores.chosen) > kMaxBits) {
    return {HUGE_VAL, HUGE_VAL};
  }
  return cost_of(scores);
}

}  // namespace lmkit

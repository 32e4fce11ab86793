// The chosen model fits every point of the line alike, so each rival beats it on one stretch at
// most. A rival is at its best where it fits as if the direction were one of its columns. So one
// search with that column forced in lists all the rivals that ever win.
#include <cmath>

#include "search/subsets.h"
#include "selective/searches.h"

namespace lmkit {
namespace {

// The direction is the last term.
Space with_direction(const Space& space, const Line& line) {
  const Index last = space.triangle.cols() - 1;
  std::vector<Coding> codings{{last, last + 1, 1}};
  for (Index j = 0; j <= last; ++j) {
    codings.push_back({j, j, 1});
  }
  Space wider = space;
  wider.triangle = with_response(recode(space.triangle, codings, last + 2), line.origin);
  wider.triangle.r.col(last) = line.direction;
  wider.triangle.shift[last] = 0;
  Term direction;
  direction.codings = {{last}};
  wider.terms.push_back(direction);
  return wider;
}

// Each has the forced terms, and the first has no others.
std::vector<Indices> find_rivals(const Space& space, const SubsetChoice& choice,
                                 const LineFit& chosen, const Line& line, Runtime& runtime) {
  const Space wider = with_direction(space, line);
  const Index direction = count(space.terms);
  Model base(wider, Model::Order::kAsInTriangle);
  for (const Index term : choice.forced) {
    base.add(term);
  }
  const Index forced_rank = base.fit().rank;
  base.add(direction);
  if (base.fit().rank == forced_rank) {
    return {};
  }
  BestSubsets found(forced_rank + 2, choice.max_rank + 1, std::numeric_limits<Index>::max());
  for (Index size = found.smallest(); size <= found.largest(); ++size) {
    const double rss = choice.tradeoff.break_even(chosen, size - 1).constant;
    found.limit(size, rss > 0 ? std::sqrt(rss) : -1);
  }
  search_exhaustive({wider, base, choice.free, found, runtime, false});

  std::vector<Indices> rivals{choice.forced};
  for (Index size = found.smallest(); size <= found.largest(); ++size) {
    for (const auto& [norm, terms] : found.of_size(size)) {
      rivals.emplace_back(terms.begin(), terms.end() - 1);
    }
  }
  return rivals;
}

}  // namespace

Stretches exhaustive_stretches(const Space& space, const SubsetChoice& choice, const Line& line,
                               Runtime& runtime) {
  const LineSpace line_space(space, line);
  const auto fit_of = [&](const Indices& terms) {
    return LineModel(line_space, Model::Order::kAsInTriangle, terms, runtime).fit();
  };
  const LineFit chosen = fit_of(choice.chosen);
  Stretches lost;
  for (const Indices& rival : find_rivals(space, choice, chosen, line, runtime)) {
    const std::vector<double> roots = choice.tradeoff.lead(chosen, fit_of(rival)).roots();
    if (!roots.empty()) {
      lost.push_back({roots[0], roots[1]});
    }
  }
  return complement(joined(lost, explored_range(line.observed)));
}

}  // namespace lmkit

// The chosen model fits every point of the line alike, so each rival beats it on one stretch at
// most. A rival is at its best where it fits as if the direction were one of its columns. So the
// search, with that column forced in, lists all the rivals that ever win.
//
// Those can be millions, nearly all of which win only where another wins by more. So the search is
// held to windows of the line that are not lost yet, by a ridge penalty on the direction.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "search/subsets.h"
#include "selective/searches.h"

namespace lmkit {
namespace {

// With the direction as its last term, and a last row for the penalty.
Space with_direction(const Space& space, const Line& line, double centre, double ridge) {
  const Index rows = space.triangle.r.rows();
  const Index last = space.triangle.cols() - 1;
  std::vector<Coding> codings{{last, last + 1, 1}};
  for (Index j = 0; j <= last; ++j) {
    codings.push_back({j, j, 1});
  }
  Space wider = space;
  Triangle& triangle = wider.triangle;
  triangle = with_response(recode(space.triangle, codings, last + 2), line.at(centre));
  triangle.r.col(last) = line.direction;
  triangle.shift[last] = 0;
  triangle.r.conservativeResizeLike(Matrix::Zero(rows + 1, last + 2));
  triangle.r(rows, last) = std::sqrt(ridge);
  triangle.rows += 1;
  wider.terms.emplace_back().codings = {{last}};
  return wider;
}

class Rivals {
 public:
  Rivals(const Space& space, const SubsetChoice& choice, const Line& line, Runtime& runtime)
      : space_(space),
        choice_(choice),
        line_(line),
        runtime_(runtime),
        range_(explored_range(line.observed)),
        line_space_(space, line),
        model_(line_space_, Model::Order::kAsInTriangle, choice.chosen, runtime),
        chosen_(model_.fit()) {}

  // A rival lacks a chosen term, or it would fit every point alike too. Rivals are taken by the
  // first that they lack, since without it the columns are independent and the search is fast.
  Stretches where_none_wins() {
    Indices shared = choice_.forced;
    Indices free = choice_.free;
    for (const Index term : choice_.chosen) {
      const auto place = std::find(free.begin(), free.end(), term);
      if (place == free.end()) {
        continue;
      }
      if (fit_of(shared).rss.square == 0) {
        break;
      }
      free.erase(place);
      try_rival(shared);
      explore(shared, free, range_);
      shared.insert(std::upper_bound(shared.begin(), shared.end(), term), term);
    }
    return complement(joined(lost_, range_));
  }

 private:
  void explore(const Indices& shared, const Indices& free, Stretch window) {
    lost_ = joined(lost_, range_);
    for (const Stretch open : complement(lost_)) {
      const Stretch part{std::max(open.from, window.from), std::min(open.to, window.to)};
      if (part.from < part.to && !try_window(shared, free, part)) {
        const double middle = (part.from + part.to) / 2;
        explore(shared, free, {part.from, middle});
        explore(shared, free, {middle, part.to});
      }
    }
  }

  // Tries the strongest rivals, and returns whether they were all that can win in the window.
  // Within it the penalty is at most `slack`, which a rival is therefore allowed.
  bool try_window(const Indices& shared, const Indices& free, Stretch window) {
    constexpr Index kRivalsPerSize = 256;
    const double variance = std::max(chosen_.rss.constant / space_.triangle.rows, 1e-6);
    const double reach = std::pow((window.to - window.from) / 2, 2);
    const double slack = std::min(variance / 2, reach);
    const bool is_narrow = reach < variance / 100;
    const Space wider = with_direction(space_, line_, (window.from + window.to) / 2, slack / reach);
    Model base(wider, Model::Order::kAsInTriangle);
    for (const Index term : shared) {
      base.add(term);
    }
    base.add(count(space_.terms));

    BestSubsets found(base.fit().rank + 1, choice_.max_rank + 1,
                      is_narrow ? std::numeric_limits<Index>::max() : kRivalsPerSize);
    for (Index size = found.smallest(); size <= found.largest(); ++size) {
      const double rss = choice_.tradeoff.break_even(chosen_, size - 1).constant + slack;
      found.limit(size, rss > 0 ? std::sqrt(rss) : -1);
    }
    search_exhaustive({wider, base, free, found, runtime_, false});

    bool is_complete = true;
    for (Index size = found.smallest(); size <= found.largest(); ++size) {
      is_complete = is_complete && count(found.of_size(size)) < found.capacity();
    }
    for (Index size = found.smallest(); size <= found.largest(); ++size) {
      for (const auto& [norm, terms] : found.of_size(size)) {
        try_rival({terms.begin(), terms.end() - 1});
        if (!is_complete) {
          break;
        }
      }
    }
    return is_complete;
  }

  void try_rival(const Indices& terms) {
    const std::vector<double> roots = choice_.tradeoff.lead(chosen_, fit_of(terms)).roots();
    if (!roots.empty()) {
      lost_.push_back({roots[0], roots[1]});
    }
  }

  // One rival differs little from the last.
  LineFit fit_of(const Indices& terms) {
    const Indices& last = model_.model().terms();
    Indices moves;
    std::set_symmetric_difference(last.begin(), last.end(), terms.begin(), terms.end(),
                                  std::back_inserter(moves));
    for (const Index term : moves) {
      model_.move(term);
    }
    runtime_.advance();
    return model_.fit();
  }

  const Space& space_;
  const SubsetChoice& choice_;
  const Line& line_;
  Runtime& runtime_;
  Stretch range_;
  LineSpace line_space_;
  LineModel model_;
  LineFit chosen_;
  Stretches lost_;
};

}  // namespace

Stretches exhaustive_stretches(const Space& space, const SubsetChoice& choice, const Line& line,
                               Runtime& runtime) {
  return Rivals(space, choice, line, runtime).where_none_wins();
}

}  // namespace lmkit

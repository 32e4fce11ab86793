// Branch and bound for any terms: blocks, margins, dependent columns and more columns than rows.
// Plain, well-conditioned columns take the much faster way of drop_tree.h.
#include <algorithm>
#include <cmath>
#include <optional>

#include "search/drop_tree.h"
#include "search/subsets.h"

namespace lmkit {
namespace {

struct Branch {
  Index term;
  double residual_norm;  // With the term added
};

// A node is a model and the terms that it may still take. No model below the node fits better
// than the `ceiling`, which has them all. Each branch takes one term, and the later branches do
// without it, so the ceiling falls fastest if the strongest terms go first.
class TermTree {
 public:
  explicit TermTree(const SubsetSearch& search) : search_(search) {}

  // `share` is the part of the whole search that this node stands for.
  void visit(const Model& model, const Indices& free, std::optional<Model> ceiling, double share) {
    Indices rest = offer_additions(model, free);
    const Index rank = model.fit().rank;
    while (rest.size() > 1 && rank + 2 <= search_.best.largest()) {
      if (!ceiling) {
        ceiling = find_ceiling(model, rest);
      }
      if ((ceiling ? ceiling->fit().residual_norm : 0) >= search_.best.bound_from(rank + 2)) {
        break;
      }
      const Index term = rest.front();
      const double part = share * branch_share(search_.best.largest() - rank, count(rest));
      rest.erase(rest.begin());
      share -= part;
      branch(model, term, rest, ceiling, part);
      exclude(term, rest, ceiling);
    }
    search_.runtime.advance(share);
  }

 private:
  // Returns the terms by degree, so that margins come first, and within it by their fit.
  Indices offer_additions(const Model& model, const Indices& free) const {
    std::vector<Branch> branches;
    for (const Index term : free) {
      SubsetFit fit = model.fit();
      if (model.has_margins_of(term)) {
        fit = model.fit_with(term);
      }
      if (fit.rank > model.fit().rank) {
        search_.offer_with(model, term, fit);
      }
      branches.push_back({term, fit.residual_norm});
    }
    const auto key = [&](const Branch& branch) {
      return std::pair(search_.space.terms[branch.term].variables.size(), branch.residual_norm);
    };
    std::stable_sort(branches.begin(), branches.end(),
                     [&](const Branch& a, const Branch& b) { return key(a) < key(b); });
    Indices terms(branches.size());
    std::transform(branches.begin(), branches.end(), terms.begin(),
                   [](const Branch& branch) { return branch.term; });
    return terms;
  }

  // None while there are terms enough to fit every row.
  std::optional<Model> find_ceiling(const Model& model, const Indices& rest) const {
    if (static_cast<double>(model.fit().rank + count(rest)) > search_.space.triangle.rows &&
        search_.space.triangle.r.rows() < search_.space.triangle.cols()) {
      return std::nullopt;
    }
    Model ceiling = model;
    for (const Index term : rest) {
      ceiling.add(term);
    }
    return ceiling;
  }

  void branch(const Model& model, Index term, const Indices& rest,
              const std::optional<Model>& ceiling, double share) {
    if (model.has_margins_of(term)) {
      Model larger = model;
      larger.add(term);
      const Index rank = larger.fit().rank;
      if (rank > model.fit().rank && rank < search_.best.largest()) {
        visit(larger, rest, rank + 2 <= search_.best.largest() ? ceiling : std::nullopt, share);
        return;
      }
    }
    search_.runtime.advance(share);
  }

  // Takes the term from the ceiling, and with it those that contain it.
  void exclude(Index term, Indices& rest, std::optional<Model>& ceiling) const {
    const auto contains_term = [&](Index other) {
      const Indices& margins = search_.space.terms[other].margins;
      return std::binary_search(margins.begin(), margins.end(), term);
    };
    const auto first = std::stable_partition(rest.begin(), rest.end(),
                                             [&](Index other) { return !contains_term(other); });
    if (ceiling) {
      std::for_each(first, rest.end(), [&](Index other) { ceiling->remove(other); });
      ceiling->remove(term);
    }
    rest.erase(first, rest.end());
  }

  // Of the subsets of up to `room` of the terms, about this share has the first.
  static double branch_share(Index room, Index terms) {
    return std::min(0.5, static_cast<double>(room) / static_cast<double>(terms));
  }

  const SubsetSearch& search_;
};

// The free terms' columns, if each term is one column that can enter by itself.
std::optional<Indices> plain_columns(const SubsetSearch& search) {
  Indices columns;
  for (const Index k : search.free) {
    const Term& term = search.space.terms[k];
    if (search.space.has_varying_coding || term.codings[0].size() != 1 ||
        !search.base.has_margins_of(k)) {
      return std::nullopt;
    }
    columns.push_back(term.codings[0][0]);
  }
  return columns;
}

// The drop tree only picks the subsets. Their residuals come from the triangle.
bool search_plain_columns(const SubsetSearch& search) {
  const std::optional<Indices> columns = plain_columns(search);
  const SubsetTriangle& base = search.base.subset();
  const Index rank = base.fit().rank;
  if (!columns) {
    return false;
  }
  const SubsetFit widest = base.fit_with(*columns);
  if (widest.rank < rank + count(*columns) || widest.residual_norm == 0) {
    return false;
  }
  BestSubsets found(1, std::min(search.best.largest() - rank, count(*columns)),
                    search.best.capacity());
  for (Index size = 1; size <= found.largest(); ++size) {
    found.limit(size, search.best.limit_of(rank + size) / base.fit().residual_norm);
  }
  if (!search_drop_tree(base.left_of(*columns), found, search.runtime)) {
    return false;
  }
  for (Index size = 1; size <= found.largest(); ++size) {
    for (const BestSubsets::Entry& entry : found.of_size(size)) {
      Indices terms = search.base.terms();
      Indices chosen;
      for (const Index k : entry.second) {
        terms.push_back(search.free[k]);
        chosen.push_back((*columns)[k]);
      }
      search.best.offer(rank + size, base.fit_with(chosen).residual_norm, terms);
      search.runtime.advance();
    }
  }
  return true;
}

}  // namespace

void search_exhaustive(const SubsetSearch& search) {
  if (search.free.empty() || search.best.largest() <= search.base.fit().rank ||
      search_plain_columns(search)) {
    return;
  }
  search.runtime.begin_stage(1);
  TermTree(search).visit(search.base, search.free, std::nullopt, 1);
}

}  // namespace lmkit

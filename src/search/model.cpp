#include "search/model.h"

#include <algorithm>
#include <utility>

namespace lmkit {
namespace {

bool includes(const Indices& whole, const Indices& part) {
  return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

Indices without(Indices items, Index item) {
  items.erase(std::remove(items.begin(), items.end(), item), items.end());
  return items;
}

}  // namespace

Space::Space(Triangle triangle, bool intercept, std::vector<Term> terms)
    : triangle(std::move(triangle)), intercept(intercept), terms(std::move(terms)) {
  for (Term& term : this->terms) {
    has_varying_coding = has_varying_coding || !term.varying.empty();
    for (Index k = 0; term.variables.size() > 1 && k < count(this->terms); ++k) {
      const Indices& part = this->terms[k].variables;
      if (part.size() < term.variables.size() && includes(term.variables, part)) {
        term.margins.push_back(k);
      }
    }
  }
}

Model::Model(const Space& space, Order order)
    : space_(&space),
      order_(order),
      coding_(space.terms.size(), kAbsent),
      subset_(space.triangle, space.intercept, order) {}

Indices Model::columns() const { return change_to(Indices(coding_.size(), kAbsent)).leaving; }

Indices Model::all_columns_of(const Indices& terms) const {
  const Indices codings = codings_of(terms);
  Indices columns(space_->intercept ? 1 : 0);
  for (const Index term : terms) {
    const Indices& block = space_->terms[term].codings[codings[term]];
    columns.insert(columns.end(), block.begin(), block.end());
  }
  std::sort(columns.begin(), columns.end());
  return columns;
}

bool Model::has_margins_of(Index term) const {
  const Indices& margins = space_->terms[term].margins;
  return std::all_of(margins.begin(), margins.end(), [&](Index k) { return has(k); });
}

std::vector<bool> Model::find_margins(const std::vector<bool>& ignored) const {
  std::vector<bool> is_margin(coding_.size());
  for (const Index term : terms_) {
    for (const Index margin : space_->terms[term].margins) {
      is_margin[margin] = is_margin[margin] || !ignored[term];
    }
  }
  return is_margin;
}

void Model::add(Index term) { move_to(terms_with(term)); }

void Model::remove(Index term) { move_to(terms_without(term)); }

SubsetFit Model::fit_with(Index term) const {
  return space_->has_varying_coding ? fit_of(terms_with(term))
                                    : subset_.fit_with(space_->terms[term].codings[0]);
}

SubsetFit Model::fit_without(Index term) const {
  return space_->has_varying_coding ? fit_of(terms_without(term))
                                    : subset_.fit_without(space_->terms[term].codings[0]);
}

Indices Model::terms_with(Index term) const {
  const auto precedes = [&](Index a, Index b) {
    return order_ == Order::kAsInTriangle
               ? a < b
               : space_->terms[a].variables.size() < space_->terms[b].variables.size();
  };
  Indices terms = terms_;
  terms.insert(std::upper_bound(terms.begin(), terms.end(), term, precedes), term);
  return terms;
}

Indices Model::terms_without(Index term) const { return without(terms_, term); }

Indices Model::codings_of(const Indices& terms) const {
  Indices codings(coding_.size(), kAbsent);
  for (Index position = 0; position < count(terms); ++position) {
    const Indices& varying = space_->terms[terms[position]].varying;
    Index coding = 0;
    for (Index i = 0; i < count(varying); ++i) {
      coding += has_contrasts(terms, position, varying[i]) ? Index{1} << i : 0;
    }
    codings[terms[position]] = coding;
  }
  return codings;
}

// R's rule: a factor has contrasts if the rest of its term is part of an earlier term. But without
// an intercept, the model's first factor has all its levels.
bool Model::has_contrasts(const Indices& terms, Index position, Index variable) const {
  const auto any_earlier = [&](const auto& holds) {
    return std::any_of(terms.begin(), terms.begin() + position,
                       [&](Index k) { return holds(space_->terms[k]); });
  };
  if (!space_->intercept && !any_earlier([](const Term& term) { return term.has_factor; })) {
    return false;
  }
  const Indices rest = without(space_->terms[terms[position]].variables, variable);
  return rest.empty() ||
         any_earlier([&](const Term& term) { return includes(term.variables, rest); });
}

Model::Change Model::change_to(const Indices& codings) const {
  Change change;
  const auto append = [&](Indices& columns, Index term, Index coding) {
    if (coding != kAbsent) {
      const Indices& block = space_->terms[term].codings[coding];
      columns.insert(columns.end(), block.begin(), block.end());
    }
  };
  for (Index term = 0; term < count(codings); ++term) {
    if (codings[term] != coding_[term]) {
      append(change.leaving, term, coding_[term]);
      append(change.entering, term, codings[term]);
    }
  }
  return change;
}

SubsetFit Model::fit_of(const Indices& terms) const {
  const Change change = change_to(codings_of(terms));
  if (change.leaving.empty()) {
    return subset_.fit_with(change.entering);
  }
  if (change.entering.empty()) {
    return subset_.fit_without(change.leaving);
  }
  SubsetTriangle trial = subset_;
  trial.remove(change.leaving);
  return trial.fit_with(change.entering);
}

void Model::move_to(Indices terms) {
  Indices codings = codings_of(terms);
  const Change change = change_to(codings);
  if (!change.leaving.empty()) {
    subset_.remove(change.leaving);
  }
  subset_.add(change.entering);
  terms_ = std::move(terms);
  coding_ = std::move(codings);
}

}  // namespace lmkit

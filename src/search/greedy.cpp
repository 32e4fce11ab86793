// Forward selection, backward elimination and sequential replacement.
#include <algorithm>
#include <cmath>
#include <optional>

#include "search/subsets.h"

namespace lmkit {
namespace {

struct Move {
  Index term;
  SubsetFit fit;
};

// For each coefficient, the change in the logarithm of the residuals that lies between two fits.
double gain_per_column(SubsetFit smaller, SubsetFit larger) {
  if (smaller.residual_norm == larger.residual_norm) {
    return 0;
  }
  return std::log(smaller.residual_norm / larger.residual_norm) /
         static_cast<double>(larger.rank - smaller.rank);
}

// The first of the additions that gain most and lead to a rank from `lowest` to `highest`.
std::optional<Move> best_addition(const SubsetSearch& search, const Model& model, Index lowest,
                                  Index highest) {
  std::optional<Move> best;
  double most = -std::numeric_limits<double>::infinity();
  for (const Index term : search.free) {
    if (model.has(term) || !model.has_margins_of(term)) {
      continue;
    }
    search.runtime.advance();
    const SubsetFit fit = model.fit_with(term);
    if (fit.rank <= model.fit().rank) {
      continue;
    }
    if (!search.nested) {
      search.offer_with(model, term, fit);
    }
    const double gain = gain_per_column(model.fit(), fit);
    if (fit.rank >= lowest && fit.rank <= highest && gain > most + kTie) {
      best = {term, fit};
      most = gain;
    }
  }
  return best;
}

Indices removable_terms(const SubsetSearch& search, const Model& model) {
  const std::vector<bool> is_margin =
      model.find_margins(std::vector<bool>(search.space.terms.size()));
  Indices terms;
  std::copy_if(model.terms().begin(), model.terms().end(), std::back_inserter(terms),
               [&](Index term) { return !search.base.has(term) && !is_margin[term]; });
  return terms;
}

// Adds the terms in turn, but for those that bring nothing new, and may offer each model on the
// way.
Model add_in_order(const SubsetSearch& search, const Indices& terms, Index highest, bool offers) {
  Model model = search.base;
  for (const Index term : terms) {
    search.runtime.advance();
    if (model.fit().rank >= highest) {
      break;
    }
    if (!model.has(term) && model.has_margins_of(term) &&
        model.fit_with(term).rank > model.fit().rank) {
      model.add(term);
      if (offers) {
        search.offer(model);
      }
    }
  }
  return model;
}

// The models of the first term, the first two, and so on. If the terms entered in that order and
// each column counts, their residuals can be read off.
void offer_leading_models(const SubsetSearch& search, const Model& model) {
  if (search.space.has_varying_coding || !model.subset().are_all_clear() ||
      model.fit().residual_norm == 0) {
    add_in_order(search, model.terms(), search.best.largest(), true);
    return;
  }
  const Vector norms = model.subset().leading_residual_norms();
  Indices terms = search.base.terms();
  Index rank = search.base.fit().rank;
  for (const Index term : model.terms()) {
    if (!search.base.has(term)) {
      terms.push_back(term);
      rank += count(search.space.terms[term].codings[0]);
      if (search.best.wants(rank, norms[rank])) {
        search.best.offer(rank, norms[rank], terms);
      }
    }
  }
}

// Makes the exchange that lowers the residuals most and keeps the rank. False if there is none.
bool exchange(const SubsetSearch& search, Model& model) {
  constexpr double kClearGain = 1e-10;
  const SubsetFit before = model.fit();
  std::optional<Model> best;
  double lowest = before.residual_norm * (1 - kClearGain);
  for (const Index term : removable_terms(search, model)) {
    Model trial = model;
    trial.remove(term);
    const std::optional<Move> move = best_addition(search, trial, before.rank, before.rank);
    if (move && move->term != term && move->fit.residual_norm < lowest) {
      trial.add(move->term);
      if (trial.fit().residual_norm < lowest) {
        lowest = trial.fit().residual_norm * (1 - kTie);
        best = std::move(trial);
      }
    }
  }
  if (best) {
    model = std::move(*best);
  }
  return best.has_value();
}

void grow(const SubsetSearch& search, bool replaces) {
  Model model = search.base;
  search.runtime.begin_stage(static_cast<double>(search.best.largest() - model.fit().rank));
  while (model.fit().rank < search.best.largest()) {
    const std::optional<Move> move = best_addition(search, model, 0, search.best.largest());
    if (!move) {
      break;
    }
    model.add(move->term);
    while (replaces && exchange(search, model)) {
    }
    search.offer(model);
    search.runtime.advance(1);
  }
  if (!search.nested) {
    add_in_order(search, search.free, search.best.largest(), true);
  }
}

}  // namespace

void search_forward(const SubsetSearch& search) { grow(search, false); }

void search_with_replacement(const SubsetSearch& search) { grow(search, true); }

void search_backward(const SubsetSearch& search) {
  Model model = add_in_order(search, search.free, search.space.triangle.cols(), false);
  search.runtime.begin_stage(static_cast<double>(model.terms().size()));
  while (model.terms().size() > search.base.terms().size()) {
    search.offer(model);
    if (!search.nested) {
      offer_leading_models(search, model);
    }
    Index weakest = -1;
    double least = INFINITY;
    for (const Index term : removable_terms(search, model)) {
      const SubsetFit fit = model.fit_without(term);
      const double loss = fit.rank < model.fit().rank ? gain_per_column(fit, model.fit()) : 0;
      // Of equals the last leaves, so that the earlier terms stay.
      if (weakest < 0 || loss <= least + kTie) {
        weakest = term;
        least = loss;
      }
    }
    model.remove(weakest);
    search.runtime.advance(1);
  }
}

}  // namespace lmkit

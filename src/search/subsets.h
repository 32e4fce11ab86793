// Searches for the best models of each size. A model's size is its rank, so any criterion that
// weighs the residuals against the number of coefficients has its optimum among them.
//
// Each search starts from a base model and chooses among the `free` terms, which are in the order
// of the space. A model is listed only with all its margins, and only if each term adds to its
// rank.
#pragma once

#include "search/best.h"
#include "search/model.h"

namespace lmkit {

struct SubsetSearch {
  const Space& space;
  const Model& base;
  const Indices& free;
  BestSubsets& best;
  Runtime& runtime;
  // Whether forward and backward list only the models on their way, or all that they try.
  bool nested;

  void offer(const Model& model) const;
  // Offers the model with one term more, whose fit is known.
  void offer_with(const Model& model, Index term, SubsetFit fit) const;
};

using SubsetMethod = void (*)(const SubsetSearch&);

void search_forward(const SubsetSearch& search);
// The model with all the free terms must leave a degree of freedom.
void search_backward(const SubsetSearch& search);
// Forward, and after each addition the best exchange of a term until none helps.
void search_with_replacement(const SubsetSearch& search);
// Branch and bound: certain to find the best.
void search_exhaustive(const SubsetSearch& search);

}  // namespace lmkit

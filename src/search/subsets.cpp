#include "search/subsets.h"

#include <utility>

namespace lmkit {

void SubsetSearch::offer(const Model& model) const {
  best.offer(model.fit().rank, model.fit().residual_norm, model.terms());
}

void SubsetSearch::offer_with(const Model& model, Index term, SubsetFit fit) const {
  if (best.wants(fit.rank, fit.residual_norm)) {
    Indices terms = model.terms();
    terms.push_back(term);
    best.offer(fit.rank, fit.residual_norm, std::move(terms));
  }
}

}  // namespace lmkit

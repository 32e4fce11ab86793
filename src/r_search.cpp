// Bindings for the stepwise and the best-subset search.
#include <algorithm>

#include "r_convert.h"
#include "r_runtime.h"
#include "search/stepwise.h"

using namespace lmkit;
using Rcpp::Named;

namespace {

// Reads the list that R/search-space.R describes.
Space as_space(const Rcpp::List& space) {
  const Rcpp::List members = space["members"];
  const Rcpp::List varying = space["varying"];
  const Rcpp::LogicalVector has_factor = space["has_factor"];
  std::vector<Term> terms(members.size());
  std::vector<Indices*> blocks;
  for (Index k = 0; k < count(terms); ++k) {
    Term& term = terms[k];
    term.variables = as_indices(members[k]);
    term.varying = as_indices(varying[k]);
    term.has_factor = has_factor[k] != 0;
    term.codings.resize(std::size_t{1} << term.varying.size());
    for (Indices& block : term.codings) {
      blocks.push_back(&block);
    }
  }
  const Indices assign = as_indices(space["assign"]);
  for (Index column = 0; column < count(assign); ++column) {
    if (assign[column] >= 0) {
      blocks.at(assign[column])->push_back(column);
    }
  }
  return {as_factor(space["factor"]), Rcpp::as<bool>(space["intercept"]), terms};
}

Rcpp::List candidates_to_r(const std::vector<Candidate>& candidates) {
  const Index size = count(candidates);
  Rcpp::IntegerVector term(size), action(size), rank(size);
  Rcpp::NumericVector rss(size), score(size);
  for (Index i = 0; i < size; ++i) {
    const Candidate& candidate = candidates[i];
    term[i] = candidate.action == 0 ? NA_INTEGER : static_cast<int>(candidate.term) + 1;
    action[i] = candidate.action;
    rank[i] = static_cast<int>(candidate.fit.rank);
    rss[i] = candidate.fit.residual_norm * candidate.fit.residual_norm;
    score[i] = candidate.score;
  }
  return Rcpp::List::create(Named("term") = term, Named("action") = action, Named("rank") = rank,
                            Named("rss") = rss, Named("score") = score);
}

}  // namespace

// The tables come one after another, and `table_sizes` tells them apart.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stepwise(const Rcpp::List& space, const Rcpp::List& settings) {
  StepwiseOptions options;
  options.start = as_indices(settings["start"]);
  options.lower = as_indices(settings["lower"]);
  options.addable = as_indices(settings["addable"]);
  options.may_drop = settings["may_drop"];
  options.max_steps = settings["steps"];
  options.penalty = settings["k"];
  options.scale = settings["scale"];
  options.adjusted_r_squared = settings["adjusted"];
  RRuntime runtime;
  const StepwisePath path = search_stepwise(as_space(space), options, runtime);
  std::vector<Candidate> candidates;
  std::vector<int> sizes;
  for (const std::vector<Candidate>& table : path.tables) {
    candidates.insert(candidates.end(), table.begin(), table.end());
    sizes.push_back(static_cast<int>(table.size()));
  }
  return Rcpp::List::create(Named("moves") = candidates_to_r(path.moves),
                            Named("candidates") = candidates_to_r(candidates),
                            Named("table_sizes") = sizes,
                            Named("ran_out_of_rows") = path.ran_out_of_rows);
}

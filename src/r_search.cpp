// Bindings for the stepwise and the best-subset search.
#include "r_search.h"

#include <algorithm>

#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::Named;

Space lmkit::as_space(const Rcpp::List& space) {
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
  return {as_triangle(space["triangle"]), Rcpp::as<bool>(space["intercept"]), terms};
}

StepwiseOptions lmkit::as_stepwise_options(const Rcpp::List& settings) {
  StepwiseOptions options;
  options.start = as_indices(settings["start"]);
  options.lower = as_indices(settings["lower"]);
  options.addable = as_indices(settings["addable"]);
  options.may_drop = settings["may_drop"];
  options.max_steps = settings["steps"];
  options.penalty = settings["k"];
  options.scale = settings["scale"];
  options.adjusted_r_squared = settings["adjusted"];
  return options;
}

SubsetMethod lmkit::as_subset_method(const Rcpp::List& settings) {
  const auto method = Rcpp::as<std::string>(settings["method"]);
  if (method == "forward") {
    return search_forward;
  }
  if (method == "backward") {
    return search_backward;
  }
  return method == "seqrep" ? search_with_replacement : search_exhaustive;
}

namespace {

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

// The base model, and then the others by size and fit.
Rcpp::List subsets_to_r(const Model& base, const BestSubsets& best) {
  std::vector<const Indices*> models{&base.terms()};
  std::vector<int> ranks{static_cast<int>(base.fit().rank)};
  std::vector<double> norms{base.fit().residual_norm};
  for (Index size = 0; size <= best.largest(); ++size) {
    for (const auto& [norm, terms] : best.of_size(size)) {
      models.push_back(&terms);
      ranks.push_back(static_cast<int>(size));
      norms.push_back(norm);
    }
  }
  Rcpp::List terms(models.size());
  for (Index k = 0; k < count(models); ++k) {
    terms[k] = indices_to_r(*models[k]);
  }
  return Rcpp::List::create(Named("terms") = terms, Named("rank") = ranks, Named("norm") = norms);
}

Model model_of(const Space& space, const Indices& terms, Runtime& runtime) {
  Model model(space, Model::Order::kAsInTriangle);
  for (const Index term : terms) {
    model.add(term);
    runtime.advance();
  }
  return model;
}

}  // namespace

Rcpp::List lmkit::stepwise_to_r(const StepwisePath& path) {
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

// The tables come one after another, and `table_sizes` tells them apart.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stepwise(const Rcpp::List& space, const Rcpp::List& settings) {
  RRuntime runtime;
  return stepwise_to_r(search_stepwise(as_space(space), as_stepwise_options(settings), runtime));
}

// list(rank, norm, columns) for each model, which is a vector of terms.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_subset_fits(const Rcpp::List& space, const Rcpp::List& models) {
  const Space source = as_space(space);
  RRuntime runtime;
  Rcpp::List fits(models.size());
  for (Index k = 0; k < fits.size(); ++k) {
    const Model model = model_of(source, as_indices(models[k]), runtime);
    fits[k] = Rcpp::List::create(Named("rank") = static_cast<int>(model.fit().rank),
                                 Named("norm") = model.fit().residual_norm,
                                 Named("columns") = indices_to_r(model.columns()));
  }
  return fits;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_best_subsets(const Rcpp::List& space, const Rcpp::List& settings) {
  const Space source = as_space(space);
  RRuntime runtime;
  const Model base = model_of(source, as_indices(settings["forced"]), runtime);
  const Indices free = as_indices(settings["free"]);
  BestSubsets best(base.fit().rank + 1, Rcpp::as<int>(settings["max_rank"]),
                   Rcpp::as<int>(settings["nbest"]));
  const SubsetSearch search{source, base, free, best, runtime, Rcpp::as<bool>(settings["nested"])};
  as_subset_method(settings)(search);
  return subsets_to_r(base, best);
}

// For tests: adds or drops each of `moves` in turn, and then gives for each term the residual norm
// that its own move would lead to.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_walk_subsets(const Rcpp::List& space, const Rcpp::IntegerVector& moves) {
  const Space source = as_space(space);
  Model model(source, Model::Order::kByArrival);
  for (const Index term : as_indices(moves)) {
    if (model.has(term)) {
      model.remove(term);
    } else {
      model.add(term);
    }
  }
  Rcpp::NumericVector norms(source.terms.size());
  for (Index term = 0; term < norms.size(); ++term) {
    norms[term] = (model.has(term) ? model.fit_without(term) : model.fit_with(term)).residual_norm;
  }
  return norms;
}

// The rank and residual norm of the model of `columns`, and then of it with or without each of
// `terms`, which are sets of columns. An intercept is in the model, but not among the columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_single_term_fits(const Rcpp::List& triangle, bool intercept,
                                         const Rcpp::IntegerVector& columns,
                                         const Rcpp::List& terms, bool adding) {
  SubsetTriangle subset(as_triangle(triangle), intercept, SubsetTriangle::Order::kAsInTriangle);
  RRuntime runtime;
  for (const Index column : as_indices(columns)) {
    subset.add({column});
    runtime.advance();
  }
  Matrix fits(2, terms.size() + 1);
  for (Index k = 0; k < fits.cols(); ++k) {
    SubsetFit fit = subset.fit();
    if (k > 0) {
      const Indices term = as_indices(terms[k - 1]);
      fit = adding ? subset.fit_with(term) : subset.fit_without(term);
    }
    fits.col(k) << static_cast<double>(fit.rank), fit.residual_norm;
    runtime.advance();
  }
  return matrix_to_r(fits);
}

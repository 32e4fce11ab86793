#include "search/stepwise.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lmkit {
namespace {

class Criterion {
 public:
  Criterion(const StepwiseOptions& options, double rows, SubsetFit empty)
      : options_(options), rows_(rows), empty_(empty) {}

  double score(SubsetFit fit) const {
    const auto rank = static_cast<double>(fit.rank);
    const double norm = fit.residual_norm;
    if (options_.adjusted_r_squared) {
      const double share = norm == 0 ? 0 : std::pow(norm / empty_.residual_norm, 2);
      return 1 - share * (rows_ - static_cast<double>(empty_.rank)) / (rows_ - rank);
    }
    const double misfit = options_.scale > 0 ? std::pow(norm / std::sqrt(options_.scale), 2) - rows_
                                             : rows_ * (2 * std::log(norm) - std::log(rows_));
    return misfit + options_.penalty * rank;
  }

  bool is_defined(SubsetFit fit) const {
    return options_.scale > 0 || static_cast<double>(fit.rank) < rows_;
  }

  // Of two exact fits, which a logarithm cannot tell apart, the smaller is the better.
  bool precedes(const Candidate& a, const Candidate& b) const {
    if (a.score == b.score) {
      return a.fit.residual_norm == 0 && b.fit.residual_norm == 0 ? a.fit.rank < b.fit.rank
                                                                  : a.fit.residual_norm == 0;
    }
    return options_.adjusted_r_squared ? a.score > b.score : a.score < b.score;
  }

  // By more than rounding error.
  bool is_better(Candidate a, const Candidate& b) const {
    a.score = score({a.fit.rank, a.fit.residual_norm * (1 + kTie)});
    return precedes(a, b);
  }

 private:
  const StepwiseOptions& options_;
  double rows_;
  SubsetFit empty_;
};

class Stepwise {
 public:
  Stepwise(const Space& space, const StepwiseOptions& options, Runtime& runtime)
      : options_(options),
        runtime_(runtime),
        model_(space, Model::Order::kByArrival),
        criterion_(options, space.triangle.rows, model_.fit()),
        stays_(space.terms.size()) {
    for (const Index term : options.lower) {
      stays_[term] = true;
    }
    for (const Index term : options.start) {
      model_.add(term);
      runtime_.advance();
    }
  }

  StepwisePath run() {
    runtime_.begin_stage(std::min(options_.max_steps, static_cast<double>(stays_.size())));
    path_.moves.push_back(candidate(-1, 0, model_.fit()));
    path_.tables.emplace_back();
    while (static_cast<double>(path_.moves.size()) <= options_.max_steps &&
           criterion_.is_defined(model_.fit()) && step()) {
      runtime_.advance(1);
    }
    return path_;
  }

 private:
  Candidate candidate(Index term, int action, SubsetFit fit) const {
    runtime_.advance();
    return {term, action, fit, criterion_.score(fit)};
  }

  // Whether it moved.
  bool step() {
    const Candidate current = candidate(-1, 0, model_.fit());
    std::vector<Candidate> table{current};
    path_.ran_out_of_rows = false;
    list_drops(table);
    const auto redundant = std::find_if(table.rbegin(), table.rend() - 1, [&](const Candidate& c) {
      return is_same_model(c.fit, current.fit);
    });
    if (redundant != table.rend() - 1) {
      record(make_move(*redundant));
      return true;
    }
    if (!list_additions(table) && table.size() == 1) {
      return false;
    }
    path_.tables.back() = ranked(table);
    const Candidate best = path_.tables.back().front();
    if (best.action == 0) {
      return false;
    }
    // Only rounding error can make the move worse than it looked, and then it is not recorded.
    const Candidate move = make_move(best);
    if (!criterion_.precedes(move, current)) {
      return false;
    }
    record(move);
    return true;
  }

  // Equal rank is not enough, since a move can change how other terms are coded.
  static bool is_same_model(SubsetFit a, SubsetFit b) {
    constexpr double kSameResidual = 1e-8;
    return a.rank == b.rank &&
           std::abs(a.residual_norm - b.residual_norm) <= kSameResidual * b.residual_norm;
  }

  void list_drops(std::vector<Candidate>& table) const {
    const std::vector<bool> is_margin = model_.find_margins(stays_);
    for (const Index term : model_.terms()) {
      if (options_.may_drop && !stays_[term] && !is_margin[term]) {
        table.push_back(candidate(term, -1, model_.fit_without(term)));
      }
    }
  }

  // Whether the scope offered any, even one that is not listed.
  bool list_additions(std::vector<Candidate>& table) {
    bool is_offered = false;
    for (const Index term : options_.addable) {
      if (model_.has(term) || !model_.has_margins_of(term)) {
        continue;
      }
      is_offered = true;
      const Candidate addition = candidate(term, 1, model_.fit_with(term));
      if (!criterion_.is_defined(addition.fit)) {
        path_.ran_out_of_rows = true;
      } else if (!is_same_model(addition.fit, model_.fit())) {
        table.push_back(addition);
      }
    }
    return is_offered;
  }

  std::vector<Candidate> ranked(const std::vector<Candidate>& table) const {
    Indices order(table.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return criterion_.precedes(table[a], table[b]); });
    for (auto tie = order.begin(); tie != order.end();) {
      const auto end = std::find_if(tie + 1, order.end(), [&](Index k) {
        return criterion_.is_better(table[*tie], table[k]);
      });
      std::sort(tie, end);
      tie = end;
    }
    std::vector<Candidate> sorted(table.size());
    std::transform(order.begin(), order.end(), sorted.begin(), [&](Index k) { return table[k]; });
    return sorted;
  }

  Candidate make_move(const Candidate& move) {
    if (move.action > 0) {
      model_.add(move.term);
    } else {
      model_.remove(move.term);
    }
    return candidate(move.term, move.action, model_.fit());
  }

  void record(const Candidate& move) {
    path_.moves.push_back(move);
    path_.tables.emplace_back();
  }

  const StepwiseOptions& options_;
  Runtime& runtime_;
  Model model_;
  Criterion criterion_;
  std::vector<bool> stays_;
  StepwisePath path_;
};

}  // namespace

StepwisePath search_stepwise(const Space& space, const StepwiseOptions& options, Runtime& runtime) {
  return Stepwise(space, options, runtime).run();
}

}  // namespace lmkit

// A model as a list of terms, each of which is a block of the triangle's columns.
#pragma once

#include <vector>

#include "linalg/subset.h"

namespace lmkit {

// A factor enters a term through its contrasts or with all its levels, and which of the two can
// depend on the model's other terms. Such a term has a block of columns for each possibility.
struct Term {
  Indices variables;  // In increasing order
  bool has_factor = false;
  Indices varying;               // The factors whose coding depends on the model
  std::vector<Indices> codings;  // Bit i of the position is set where varying[i] has contrasts
  Indices margins;               // The terms that this one contains
};

// All that a search may choose from.
struct Space {
  Space(Triangle triangle, bool intercept, std::vector<Term> terms);

  Triangle triangle;
  bool intercept;
  std::vector<Term> terms;
  bool has_varying_coding = false;
};

// Residual norms that differ by less than this share are equal but for rounding.
inline constexpr double kTie = 1e-12;

class Model {
 public:
  // Where a new term goes: after those of its degree, as update() puts it, or as in the space.
  using Order = SubsetTriangle::Order;

  // The space must outlive the model.
  Model(const Space& space, Order order);

  const Indices& terms() const { return terms_; }
  // The columns of the terms as they are now coded, without the intercept.
  Indices columns() const;
  // Those of any terms, given as in terms(): with the intercept and in increasing order.
  Indices all_columns_of(const Indices& terms) const;
  Indices terms_with(Index term) const;
  Indices terms_without(Index term) const;
  bool has(Index term) const { return coding_[term] != kAbsent; }
  bool has_margins_of(Index term) const;
  // Whether each term is contained in one of the model's terms that is not `ignored`.
  std::vector<bool> find_margins(const std::vector<bool>& ignored) const;

  void add(Index term);
  void remove(Index term);

  SubsetFit fit() const { return subset_.fit(); }
  // The fit of the model with one term more or less, coded as if it were fitted anew.
  SubsetFit fit_with(Index term) const;
  SubsetFit fit_without(Index term) const;

  const SubsetTriangle& subset() const { return subset_; }

 private:
  static constexpr Index kAbsent = -1;

  struct Change {
    Indices leaving;
    Indices entering;
  };

  Indices codings_of(const Indices& terms) const;
  bool has_contrasts(const Indices& terms, Index position, Index variable) const;
  Change change_to(const Indices& codings) const;
  SubsetFit fit_of(const Indices& terms) const;
  void move_to(Indices terms);

  const Space* space_;
  Order order_;
  Indices terms_;
  Indices coding_;  // For each term of the space
  SubsetTriangle subset_;
};

}  // namespace lmkit

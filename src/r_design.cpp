// The terms of a design, and the names of their columns: see R/design.R.
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;
using Rcpp::CharacterVector;
using Rcpp::Named;

namespace {

// The entry of a pattern for a factor that enters a term with all its levels.
constexpr int kInFull = 2;

// A variable as it enters a term, and what follows its label in the name of each column.
struct Part {
  Rcpp::RObject values;
  Rcpp::RObject suffixes;  // NULL for the label alone
};

// As paste(), which translates only where some text has a declared encoding.
SEXP joined(SEXP first, const char* between, SEXP second) {
  const bool is_native = Rf_getCharCE(first) == CE_NATIVE && Rf_getCharCE(second) == CE_NATIVE;
  const auto text = is_native ? R_CHAR : Rf_translateCharUTF8;
  const std::string both = std::string(text(first)) + between + text(second);
  return Rf_mkCharCE(both.c_str(), is_native ? CE_NATIVE : CE_UTF8);
}

CharacterVector column_labels(SEXP matrix) {
  SEXP dimnames = Rf_getAttrib(matrix, R_DimNamesSymbol);
  if (!Rf_isNull(dimnames) && !Rf_isNull(VECTOR_ELT(dimnames, 1))) {
    return VECTOR_ELT(dimnames, 1);
  }
  CharacterVector numbers(Rf_ncols(matrix));
  for (Index j = 0; j < numbers.size(); ++j) {
    numbers[j] = std::to_string(j + 1);
  }
  return numbers;
}

// A column for each level from `first` on.
Rcpp::NumericMatrix indicators(const CharacterVector& levels, int first) {
  const CharacterVector kept(levels.begin() + first, levels.end());
  Rcpp::NumericMatrix coding(static_cast<int>(levels.size()), static_cast<int>(kept.size()));
  for (int j = 0; j < coding.ncol(); ++j) {
    coding(first + j, j) = 1;
  }
  coding.attr("dimnames") = Rcpp::List::create(levels, kept);
  return coding;
}

Rcpp::RObject coding_of(const Rcpp::List& factor, bool in_full) {
  if (in_full) {
    return indicators(factor["levels"], 0);
  }
  SEXP contrasts = factor["contrasts"];
  if (Rf_isString(contrasts) && Rf_length(contrasts) == 1 &&
      CHAR(STRING_ELT(contrasts, 0)) == std::string_view("contr.treatment")) {
    return indicators(factor["levels"], 1);
  }
  return package_function("contrast_matrix")(factor);
}

Part part_of(SEXP variable, bool in_full) {
  if (TYPEOF(variable) != VECSXP) {
    const bool has_columns = Rf_isMatrix(variable) && Rf_ncols(variable) != 1;
    return {variable, has_columns ? Rcpp::RObject(column_labels(variable)) : Rcpp::RObject()};
  }
  const Rcpp::List factor(variable);
  const Rcpp::RObject coding = coding_of(factor, in_full);
  return {Rcpp::List::create(Named("codes") = factor["codes"], Named("coding") = coding),
          column_labels(coding)};
}

// Known without a coding matrix, which may be too large to make.
double width_of(SEXP variable, bool in_full) {
  if (TYPEOF(variable) != VECSXP) {
    return Rf_isMatrix(variable) ? Rf_ncols(variable) : 1;
  }
  const Rcpp::List factor(variable);
  SEXP contrasts = factor["contrasts"];
  const int levels = Rf_length(factor["levels"]);
  if (in_full) {
    return levels;
  }
  return Rf_isMatrix(contrasts) ? Rf_ncols(contrasts) : std::max(levels - 1, 0);
}

CharacterVector part_names(SEXP label, const Part& part) {
  CharacterVector names(part.suffixes.isNULL() ? 1 : Rf_length(part.suffixes));
  for (Index j = 0; j < names.size(); ++j) {
    names[j] = part.suffixes.isNULL() ? label : joined(label, "", STRING_ELT(part.suffixes, j));
  }
  return names;
}

// With the first variable changing fastest, as in add_term() of r_convert.cpp.
CharacterVector crossed(const CharacterVector& first, const CharacterVector& second) {
  CharacterVector names(first.size() * second.size());
  for (Index j = 0; j < names.size(); ++j) {
    names[j] = joined(first[j % first.size()], ":", second[j / first.size()]);
  }
  return names;
}

std::vector<Indices> term_variables(const Rcpp::IntegerMatrix& pattern) {
  std::vector<Indices> positions(pattern.ncol());
  for (int term = 0; term < count(positions); ++term) {
    for (int k = 0; k < pattern.nrow(); ++k) {
      if (pattern(k, term) > 0) {
        positions[term].push_back(k);
      }
    }
  }
  return positions;
}

}  // namespace

// The fields `terms`, `names` and `assign` of a design, or past `max_columns` only the `widths` of
// its terms. `pattern` is from coding_pattern(), and a factor is as from design_factors().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_design_terms(const Rcpp::List& variables, const Rcpp::IntegerMatrix& pattern,
                            bool intercept, double max_columns) {
  const std::vector<Indices> positions = term_variables(pattern);
  Vector widths = Vector::Ones(count(positions));
  for (Index term = 0; term < count(positions); ++term) {
    for (const Index k : positions[term]) {
      widths[term] *= width_of(variables.at(k), pattern(k, term) == kInFull);
    }
  }
  if (widths.sum() > max_columns) {
    return Rcpp::List::create(Named("widths") = vector_to_r(widths));
  }

  const int first = intercept ? 1 : 0;
  Rcpp::List terms(first + positions.size());
  std::vector<CharacterVector> columns(terms.size());
  std::vector<int> assign(first);
  if (intercept) {
    terms[0] = Rcpp::List();
    columns[0] = "(Intercept)";
  }
  for (Index term = 0; term < count(positions); ++term) {
    Rcpp::List parts(positions[term].size());
    CharacterVector& names = columns[first + term];
    for (Index at = 0; at < parts.size(); ++at) {
      const Index k = positions[term][at];
      const Part part = part_of(variables[k], pattern(k, term) == kInFull);
      const CharacterVector own = part_names(STRING_ELT(Rcpp::rownames(pattern), k), part);
      parts[at] = part.values;
      names = at == 0 ? own : crossed(names, own);
    }
    terms[first + term] = parts;
    assign.insert(assign.end(), names.size(), static_cast<int>(term + 1));
  }
  CharacterVector names(assign.size());
  auto next = names.begin();
  for (const CharacterVector& own : columns) {
    next = std::copy(own.begin(), own.end(), next);
  }
  return Rcpp::List::create(Named("terms") = terms, Named("names") = names,
                            Named("assign") = assign);
}

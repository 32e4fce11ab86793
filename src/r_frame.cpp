// Passes over the columns of a model frame that R itself makes slowly, or only with a copy.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/chunks.h"
#include "kernels/vectors.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;

namespace {

// One column of a numeric vector or matrix of the frame.
struct Stored {
  Index variable;
  const double* reals;
  const int* integers;

  bool is_missing(Index row) const {
    return reals != nullptr ? std::isnan(reals[row]) : integers[row] == NA_INTEGER;
  }
  bool is_finite(RowRange range) const {
    if (reals != nullptr) {
      return all_finite(range.size, reals + range.begin);
    }
    return Eigen::Map<const Eigen::ArrayXi>(integers + range.begin, range.size).minCoeff() !=
           NA_INTEGER;
  }
};

bool is_number_storage(SEXP x) {
  return TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
}

std::vector<Stored> stored_columns(const Rcpp::List& frame, Index rows) {
  std::vector<Stored> columns;
  for (Index k = 0; k < frame.size(); ++k) {
    SEXP x = frame[k];
    for (Index at = 0; is_number_storage(x) && rows > 0 && at + rows <= Rf_xlength(x); at += rows) {
      columns.push_back(TYPEOF(x) == REALSXP ? Stored{k, REAL_RO(x) + at, nullptr}
                                             : Stored{k, nullptr, INTEGER_RO(x) + at});
    }
  }
  return columns;
}

// Copies the runs of rows between the dropped ones.
template <typename Value>
void copy_without(const Value* from, Index rows, const Indices& dropped, Value* to) {
  Index begin = 0;
  for (const Index row : dropped) {
    to = std::copy(from + begin, from + row, to);
    begin = row + 1;
  }
  std::copy(from + begin, from + rows, to);
}

}  // namespace

// The rows with a missing value, and the variables with an infinite one.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan_frame(const Rcpp::List& frame, int rows) {
  const std::vector<Stored> columns = stored_columns(frame, rows);
  const Chunks chunks = stream_chunks(rows);
  std::vector<Indices> missing(chunks.size());
  std::vector<Indices> infinite(chunks.size());
  RRuntime runtime;
  chunks.run(runtime, count(columns), [&](Index chunk) {
    chunks.for_each_block(chunk, runtime, [&](RowRange range) {
      for (const Stored& column : columns) {
        bool has_infinite = false;
        const Index end = column.is_finite(range) ? 0 : range.begin + range.size;
        for (Index row = range.begin; row < end; ++row) {
          if (column.is_missing(row)) {
            missing[chunk].push_back(row);
          } else if (column.reals != nullptr && std::isinf(column.reals[row])) {
            has_infinite = true;
          }
        }
        if (has_infinite) {
          infinite[chunk].push_back(column.variable);
        }
      }
    });
  });
  for (SEXP x : frame) {
    for (Index i = 0; TYPEOF(x) == STRSXP && i < Rf_xlength(x); ++i) {
      if (STRING_ELT(x, i) == NA_STRING) {
        missing[0].push_back(i % rows);
      }
    }
  }
  const auto distinct = [](const std::vector<Indices>& parts) {
    Indices all;
    for (const Indices& part : parts) {
      all.insert(all.end(), part.begin(), part.end());
    }
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return indices_to_r(all);
  };
  return Rcpp::List::create(Rcpp::Named("incomplete") = distinct(missing),
                            Rcpp::Named("infinite") = distinct(infinite));
}

// Numeric vectors without the rows `dropped`, which are in increasing order, and no attributes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_drop_rows(const Rcpp::List& vectors, int rows, const Rcpp::IntegerVector& dropped) {
  const Indices gaps = as_indices(dropped);
  const std::vector<Stored> columns = stored_columns(vectors, rows);
  Rcpp::List shorter(vectors.size());
  std::vector<void*> targets;
  for (const Stored& column : columns) {
    SEXP target = Rf_allocVector(TYPEOF(vectors[column.variable]), rows - count(gaps));
    shorter[column.variable] = target;
    targets.push_back(column.reals != nullptr ? static_cast<void*>(REAL(target)) : INTEGER(target));
    expect_writes(targets.back(),
                  (column.reals != nullptr ? sizeof(double) : sizeof(int)) * Rf_xlength(target));
  }
  RRuntime runtime;
  runtime.for_each(count(columns), static_cast<double>(4 * count(columns) * rows), [&](Index k) {
    if (columns[k].reals != nullptr) {
      copy_without(columns[k].reals, rows, gaps, static_cast<double*>(targets[k]));
    } else {
      copy_without(columns[k].integers, rows, gaps, static_cast<int*>(targets[k]));
    }
    runtime.advance();
  });
  return shorter;
}

// The positions of the columns that are more than a bare vector of numbers.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_special_columns(SEXP columns, bool integers_too = false) {
  std::vector<int> positions;
  for (int k = 0; TYPEOF(columns) == VECSXP && k < Rf_length(columns); ++k) {
    SEXP x = VECTOR_ELT(columns, k);
    const bool is_number = TYPEOF(x) == REALSXP || (TYPEOF(x) == INTSXP && !integers_too);
    if (!is_number || Rf_isObject(x) || Rf_isArray(x)) {
      positions.push_back(k + 1);
    }
  }
  return positions;
}

// The model matrix itself, for the few callers that need it.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_design_matrix(const Rcpp::List& design) {
  const Design x = as_design(design);
  Rcpp::NumericMatrix matrix =
      Rcpp::no_init(static_cast<int>(x.rows()), static_cast<int>(x.cols()));
  for (Index j = 0; j < x.cols(); ++j) {
    double* const column = matrix.begin() + j * x.rows();
    const double* const values = x.read(j, {0, x.rows()}, column);
    if (values != column) {
      std::copy_n(values, x.rows(), column);
    }
  }
  return matrix;
}

// Whether the first column of a numeric matrix is an intercept.
// [[Rcpp::export(rng = false)]]
bool cpp_starts_with_ones(SEXP x) {
  const auto all_ones = [&](const auto* values) {
    return std::all_of(values, values + Rf_nrows(x), [](auto value) { return value == 1; });
  };
  return TYPEOF(x) == REALSXP ? all_ones(REAL_RO(x)) : all_ones(INTEGER_RO(x));
}

// Where each distinct string first stands, and for each string which of those it is. R keeps one
// copy of a string, so addresses tell them apart; the same text in two encodings counts as two.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_distinct_strings(SEXP strings) {
  const SEXP* const values = STRING_PTR_RO(strings);
  Rcpp::IntegerVector codes = Rcpp::no_init(Rf_xlength(strings));
  std::unordered_map<SEXP, int> known;
  std::vector<double> firsts;
  for (Index i = 0, size = codes.size(); i < size; ++i) {
    const auto [entry, is_new] = known.try_emplace(values[i], static_cast<int>(known.size()) + 1);
    if (is_new) {
      firsts.push_back(static_cast<double>(i + 1));
    }
    codes[i] = entry->second;
  }
  return Rcpp::List::create(Rcpp::Named("firsts") = firsts, Rcpp::Named("codes") = codes);
}

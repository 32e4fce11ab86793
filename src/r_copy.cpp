// Copies of the user's vectors, which a result owns, and checks that show a change in them.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "kernels/vectors.h"
#include "r_convert.h"
#include "r_runtime.h"

using namespace lmkit;

namespace {

// The stored values of a double, integer or logical vector, and nothing for any other.
std::string_view stored_bytes(SEXP x) {
  const auto size = static_cast<std::size_t>(Rf_xlength(x));
  if (TYPEOF(x) == REALSXP && size > 0) {
    return {reinterpret_cast<const char*>(REAL_RO(x)), size * sizeof(double)};
  }
  if ((TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) && size > 0) {
    return {reinterpret_cast<const char*>(INTEGER_RO(x)), size * sizeof(int)};
  }
  return {};
}

// A part of a vector of numbers, and the place of its copy.
struct Stretch {
  std::string_view from;
  char* to;
  bool has_doubles;

  // False if `checks` and a value is not finite. Each block is checked while it is in the cache.
  bool copy(bool checks) const {
    constexpr std::size_t kBlockBytes = std::size_t{1} << 14;
    for (std::size_t at = 0; at < from.size(); at += kBlockBytes) {
      const std::string_view block = from.substr(at, kBlockBytes);
      if (checks && !is_finite(block)) {
        return false;
      }
      std::memcpy(to + at, block.data(), block.size());
    }
    return true;
  }

  bool is_finite(std::string_view block) const {
    const auto size =
        static_cast<Index>(block.size() / (has_doubles ? sizeof(double) : sizeof(int)));
    if (has_doubles) {
      return all_finite(size, reinterpret_cast<const double*>(block.data()));
    }
    const auto* const integers = reinterpret_cast<const int*>(block.data());
    return Eigen::Map<const Eigen::ArrayXi>(integers, size).minCoeff() != NA_INTEGER;
  }
};

void add_stretches(SEXP x, SEXP copy, std::vector<Stretch>& stretches) {
  constexpr std::size_t kStretchBytes = std::size_t{1} << 23;
  const std::string_view bytes = stored_bytes(x);
  const bool has_doubles = TYPEOF(x) == REALSXP;
  void* const target = has_doubles ? static_cast<void*>(REAL(copy)) : INTEGER(copy);
  expect_writes(target, bytes.size());
  for (std::size_t at = 0; at < bytes.size(); at += kStretchBytes) {
    stretches.push_back(
        {bytes.substr(at, kStretchBytes), static_cast<char*>(target) + at, has_doubles});
  }
}

// A vector of numbers, and the one that it may have been taken from.
struct Excerpt {
  std::string_view part;
  std::string_view whole;
  bool has_doubles = false;

  bool is_copy(const int* rows) const {
    if (part.empty() || rows == nullptr) {
      return !part.empty() && part == whole;
    }
    return has_doubles ? has_rows<sizeof(double)>(rows) : has_rows<sizeof(int)>(rows);
  }

  template <std::size_t kWidth>
  bool has_rows(const int* rows) const {
    for (std::size_t i = 0; i < part.size() / kWidth; ++i) {
      const std::size_t row = static_cast<std::size_t>(rows[i]) - 1;
      if (row >= whole.size() / kWidth ||
          std::memcmp(&part[i * kWidth], &whole[row * kWidth], kWidth) != 0) {
        return false;
      }
    }
    return true;
  }
};

bool has_missing_text(SEXP x) {
  if (TYPEOF(x) != STRSXP) {
    return false;
  }
  const SEXP* const strings = STRING_PTR_RO(x);
  return std::find(strings, strings + Rf_xlength(x), NA_STRING) != strings + Rf_xlength(x);
}

// Saved results hold these sums, so the arithmetic must not change. Four lanes keep up with memory.
class Checksum {
 public:
  void add(std::string_view bytes) {
    mix(lanes_[0], bytes.size());
    Lanes words;
    for (; bytes.size() >= sizeof words; bytes.remove_prefix(sizeof words)) {
      std::memcpy(words.data(), bytes.data(), sizeof words);
      mix(lanes_[0], words[0]);
      mix(lanes_[1], words[1]);
      mix(lanes_[2], words[2]);
      mix(lanes_[3], words[3]);
    }
    for (const char byte : bytes) {
      mix(lanes_[0], static_cast<unsigned char>(byte));
    }
  }

  // With as many bits as a double holds.
  double value() const {
    std::uint64_t sum = 0;
    for (const std::uint64_t lane : lanes_) {
      mix(sum, lane);
    }
    return static_cast<double>(sum >> 11U);
  }

 private:
  using Lanes = std::array<std::uint64_t, 4>;

  static void mix(std::uint64_t& sum, std::uint64_t word) {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    sum = ((sum << 27U | sum >> 37U) ^ word) * kOdd;
  }

  Lanes lanes_{1, 2, 3, 4};
};

// Adds about `most` values of each vector in x, evenly spaced.
void add_values(Checksum& checksum, SEXP x, double most) {
  const Index size = Rf_xlength(x);
  const auto step = static_cast<Index>(std::max(static_cast<double>(size) / most, 1.0));
  const std::string_view bytes = stored_bytes(x);
  if (TYPEOF(x) == VECSXP) {
    for (Index k = 0; k < size; ++k) {
      add_values(checksum, VECTOR_ELT(x, k), most);
    }
  } else if (TYPEOF(x) == STRSXP) {
    for (Index i = 0; i < size; i += step) {
      SEXP text = STRING_ELT(x, i);
      checksum.add(Rf_getCharCE(text) == CE_LATIN1 ? Rf_translateCharUTF8(text) : CHAR(text));
    }
  } else if (step == 1) {
    checksum.add(bytes);
  } else {
    const std::size_t width = bytes.size() / static_cast<std::size_t>(size);
    for (Index i = 0; i < size; i += step) {
      checksum.add(bytes.substr(i * width, width));
    }
  }
}

}  // namespace

// A deep copy of each of the values. Numbers are copied on threads. With `if_finite` the result is
// NULL unless no value is missing or infinite, which the same pass finds out.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject cpp_copy(const Rcpp::List& values, bool if_finite = false) {
  Rcpp::List copies(values.size());
  std::vector<Stretch> stretches;
  double size = 0;
  for (Index k = 0; k < values.size(); ++k) {
    SEXP x = values[k];
    if (if_finite && has_missing_text(x)) {
      return R_NilValue;
    }
    if (stored_bytes(x).empty()) {
      copies[k] = Rf_duplicate(x);
      continue;
    }
    SEXP copy = SET_VECTOR_ELT(copies, k, Rf_allocVector(TYPEOF(x), Rf_xlength(x)));
    DUPLICATE_ATTRIB(copy, x);
    add_stretches(x, copy, stretches);
    size += static_cast<double>(Rf_xlength(x));
  }
  DUPLICATE_ATTRIB(copies, values);
  std::atomic<bool> is_wanted{true};
  RRuntime runtime;
  runtime.for_each(count(stretches), 4 * size, [&](Index k) {
    if (is_wanted && !stretches[k].copy(if_finite)) {
      is_wanted = false;
    }
    runtime.advance();
  });
  return is_wanted ? Rcpp::RObject(copies) : Rcpp::RObject();
}

// Whether each of `parts` is plain numbers with the very bits of its `whole` at `positions`, which
// are from 1, or NULL for all.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector cpp_are_copies(const Rcpp::List& parts, const Rcpp::List& wholes,
                                   SEXP positions) {
  const int* const rows = Rf_isNull(positions) ? nullptr : INTEGER_RO(positions);
  std::vector<Excerpt> excerpts;
  double size = 0;
  for (Index k = 0; k < parts.size(); ++k) {
    SEXP part = parts[k];
    SEXP whole = wholes.at(k);
    const bool is_comparable = TYPEOF(part) == TYPEOF(whole) && Rf_isObject(part) == 0 &&
                               Rf_isObject(whole) == 0 &&
                               Rf_xlength(part) == Rf_xlength(rows == nullptr ? whole : positions);
    excerpts.push_back(
        is_comparable ? Excerpt{stored_bytes(part), stored_bytes(whole), TYPEOF(part) == REALSXP}
                      : Excerpt{});
    size += static_cast<double>(Rf_xlength(part));
  }
  Rcpp::LogicalVector are_copies(parts.size());
  int* const answers = are_copies.begin();
  RRuntime runtime;
  runtime.for_each(parts.size(), 4 * size, [&](Index k) {
    answers[k] = static_cast<int>(excerpts[k].is_copy(rows));
    runtime.advance();
  });
  return are_copies;
}

// Of about most[k] values of the vector k, and NA for NULL.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_checksums(const Rcpp::List& vectors, const std::vector<double>& most) {
  std::vector<double> sums;
  for (SEXP x : vectors) {
    Checksum checksum;
    add_values(checksum, x, most.at(sums.size()));
    sums.push_back(Rf_isNull(x) ? NA_REAL : checksum.value());
  }
  return sums;
}

// Copies of the user's vectors, which a result owns, and checksums that show a change in them.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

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

// Saved results hold these sums, so the arithmetic must not change.
class Checksum {
 public:
  void add(std::uint64_t word) {
    constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
    sum_ = ((sum_ << 27 | sum_ >> 37) ^ word) * kOdd;
  }

  void add(std::string_view bytes) {
    add(bytes.size());
    std::uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
      std::memcpy(&word, bytes.data(), sizeof word);
      add(word);
    }
    for (const char byte : bytes) {
      add(static_cast<unsigned char>(byte));
    }
  }

  std::string text() const { return std::to_string(sum_); }

 private:
  std::uint64_t sum_ = 1;
};

}  // namespace

// A deep copy of each of the values. Numbers are copied on threads.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_copy(const Rcpp::List& values) {
  constexpr std::size_t kTaskBytes = std::size_t{1} << 22;
  Rcpp::List copies(values.size());
  std::vector<std::pair<std::string_view, char*>> tasks;
  double total = 0;
  for (Index k = 0; k < values.size(); ++k) {
    SEXP x = values[k];
    const std::string_view bytes = stored_bytes(x);
    if (bytes.empty()) {
      copies[k] = Rf_duplicate(x);
      continue;
    }
    SEXP copy = SET_VECTOR_ELT(copies, k, Rf_allocVector(TYPEOF(x), Rf_xlength(x)));
    DUPLICATE_ATTRIB(copy, x);
    void* const target = TYPEOF(x) == REALSXP ? static_cast<void*>(REAL(copy)) : INTEGER(copy);
    expect_writes(target, bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += kTaskBytes) {
      tasks.emplace_back(bytes.substr(at, kTaskBytes), static_cast<char*>(target) + at);
    }
    total += static_cast<double>(bytes.size());
  }
  DUPLICATE_ATTRIB(copies, values);
  RRuntime runtime;
  runtime.for_each(count(tasks), total / 2, [&](Index k) {
    std::copy(tasks[k].first.begin(), tasks[k].first.end(), tasks[k].second);
    runtime.advance();
  });
  return copies;
}

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector cpp_checksums(const Rcpp::List& vectors) {
  Rcpp::CharacterVector sums(vectors.size());
  for (Index k = 0; k < vectors.size(); ++k) {
    SEXP x = vectors[k];
    Checksum checksum;
    checksum.add(stored_bytes(x));
    for (Index i = 0; TYPEOF(x) == STRSXP && i < Rf_xlength(x); ++i) {
      SEXP text = STRING_ELT(x, i);
      checksum.add(Rf_getCharCE(text) == CE_LATIN1 ? Rf_translateCharUTF8(text) : CHAR(text));
    }
    sums[k] = checksum.text();
  }
  sums.names() = vectors.names();
  return sums;
}

// Copies of the user's vectors, which a result owns, and checksums that show a change in them.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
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
    const std::size_t width = bytes.size() / size;
    for (Index i = 0; i < size; i += step) {
      checksum.add(bytes.substr(i * width, width));
    }
  }
}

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

// NA for NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_checksums(const Rcpp::List& vectors, double most) {
  Rcpp::NumericVector sums(vectors.size());
  for (Index k = 0; k < vectors.size(); ++k) {
    Checksum checksum;
    add_values(checksum, vectors[k], most);
    sums[k] = Rf_isNull(vectors[k]) ? NA_REAL : checksum.value();
  }
  sums.names() = vectors.names();
  return sums;
}

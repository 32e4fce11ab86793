// The most that this machine can multiply and add, and read from memory. See peak.R.
#include <Rcpp/Lightest>
#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 8;
#elif defined(__AVX__)
constexpr int kLanes = 4;
#else
constexpr int kLanes = 2;
#endif
using Lanes __attribute__((vector_size(8 * kLanes))) = double;
constexpr int kChains = 12;

// Adds up what task(0), ..., task(threads - 1) return, so that their work cannot be left out.
template <typename Task>
double on_threads(int threads, const Task& task) {
  std::vector<double> results(threads);
  std::vector<std::thread> workers;
  workers.reserve(threads);
  for (int t = 0; t < threads; ++t) {
    workers.emplace_back([&, t] {
      Lanes sums[kChains] = {};
      task(t, sums);
      for (const Lanes& sum : sums) {
        results[t] += sum[0];
      }
    });
  }
  for (std::thread& worker : workers) {
    worker.join();
  }
  return std::accumulate(results.begin(), results.end(), 0.0);
}

}  // namespace

// Does `operations` floating-point operations in registers.
// [[Rcpp::export]]
double multiply_and_add(double operations, int threads, double factor) {
  const auto steps = static_cast<long>(operations / (2 * kLanes * kChains * threads));
  return on_threads(threads, [=](int /*thread*/, Lanes* sums) {
    for (int k = 0; k < kChains; ++k) {
      sums[k] += k;
    }
    for (long step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (int k = 0; k < kChains; ++k) {
        sums[k] = sums[k] * factor + factor;
      }
    }
  });
}

// Reads x once, in several streams, which keeps the most requests in flight.
// [[Rcpp::export]]
double read_memory(const Rcpp::NumericVector& x, int threads) {
  const double* const values = x.begin();
  const R_xlen_t length = x.size() / threads / kChains;
  return on_threads(threads, [=](R_xlen_t thread, Lanes* sums) {
    for (R_xlen_t i = 0; i + kLanes <= length; i += kLanes) {
#pragma GCC unroll 12
      for (int k = 0; k < kChains; ++k) {
        Lanes next;
        std::memcpy(&next, values + (thread * kChains + k) * length + i, sizeof next);
        sums[k] += next;
      }
    }
  });
}

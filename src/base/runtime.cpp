#include "base/runtime.h"

#include <algorithm>
#include <exception>
#include <future>
#include <mutex>
#include <utility>
#include <vector>

namespace lmkit {
namespace {

constexpr std::chrono::milliseconds kReportInterval{100};
// Starting a thread takes about as long as this many operations.
constexpr double kOperationsPerThread = 5e5;

// Unwinds the other threads once one of them has failed.
struct Cancelled : std::exception {};

}  // namespace

Runtime::Runtime(int threads, Listener listener)
    : threads_(std::max(threads, 1)), listener_(std::move(listener)) {}

void Runtime::begin_stage(double units) {
  total_ = units;
  done_ = 0;
}

void Runtime::advance(double units) {
  if (cancelled_) {
    throw Cancelled();
  }
  double done = done_;
  while (units > 0 && !done_.compare_exchange_weak(done, done + units)) {
  }
  if (listener_ && std::this_thread::get_id() == owner_ &&
      Clock::now() - last_report_ > kReportInterval) {
    listener_(total_ > 0 ? std::min(done_ / total_, 1.0) : 0);
    last_report_ = Clock::now();
  }
}

void Runtime::for_each(std::ptrdiff_t tasks, double operations,
                       const std::function<void(std::ptrdiff_t)>& task) {
  const auto workers = static_cast<int>(
      std::min({operations / kOperationsPerThread, static_cast<double>(tasks), threads_ * 1.0}));
  if (workers < 2 || in_parallel_) {
    for (std::ptrdiff_t i = 0; i < tasks; ++i) {
      task(i);
    }
    return;
  }

  std::exception_ptr first_failure;
  std::mutex failure_mutex;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(failure_mutex);
      if (!cancelled_.exchange(true)) {
        first_failure = std::current_exception();
      }
    }
  };
  std::atomic<std::ptrdiff_t> next{0};
  const auto take_tasks = [&] {
    for (std::ptrdiff_t i = next++; i < tasks && !cancelled_; i = next++) {
      task(i);
    }
  };

  in_parallel_ = true;
  std::vector<std::future<void>> others;
  guarded([&] {
    for (int i = 1; i < workers; ++i) {
      others.push_back(std::async(std::launch::async, [&] { guarded(take_tasks); }));
    }
    take_tasks();
  });
  for (const auto& other : others) {
    while (other.wait_for(kReportInterval) != std::future_status::ready) {
      guarded([&] { advance(); });
    }
  }
  in_parallel_ = false;
  if (first_failure) {
    std::rethrow_exception(first_failure);
  }
}

}  // namespace lmkit

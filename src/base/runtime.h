// Threads, cancellation and progress for one call into the core.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

namespace lmkit {

class Runtime {
 public:
  // Receives the share of the work that is done. It runs on the thread that made the Runtime,
  // about ten times a second, and cancels the work by throwing.
  using Listener = std::function<void(double)>;

  explicit Runtime(int threads = 1, Listener listener = {});

  int threads() const { return threads_; }

  // Starts the progress count again, for a stage of `units` of work.
  void begin_stage(double units);

  // Records finished work, and throws if the call has been cancelled. Any thread may call it,
  // and every long loop must. It costs about as much as 100 multiplications.
  void advance(double units = 0);

  // Runs task(0), ..., task(tasks - 1) and joins its threads. Tasks must not depend on which
  // thread runs them. `operations` estimates their total work: a small job starts no thread.
  void for_each(std::ptrdiff_t tasks, double operations,
                const std::function<void(std::ptrdiff_t)>& task);

 private:
  using Clock = std::chrono::steady_clock;

  int threads_;
  Listener listener_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_report_ = Clock::now();
  std::atomic<double> total_{0};
  std::atomic<double> done_{0};
  std::atomic<bool> cancelled_{false};
  std::atomic<bool> in_parallel_{false};
};

}  // namespace lmkit

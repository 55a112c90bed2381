// Private: the threads that RasterOptions ask for.
#pragma once

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/base/error.h>

#include <algorithm>
#include <optional>

namespace tileref {

class Workers {
 public:
  /// 0 is the caller's own arena.
  explicit Workers(int threads) : threads_(threads) {
    if (threads < 0) throw Error(fmt::format("cannot use {} threads", threads));
    if (threads > 1) threads_ = std::min(threads, allowed());  // asking for more makes TBB print
  }

  int count() const {
    return threads_ > 0 ? threads_ : std::min(tbb::this_task_arena::max_concurrency(), allowed());
  }

  /// Calls `work` where TBB's algorithms use these threads.
  template <class Work>
  void run(const Work& work) {
    if (threads_ == 0) return with_own_tasks(work);
    if (!arena_) arena_.emplace(threads_);
    arena_->execute([&] { with_own_tasks(work); });
  }

  /// Calls task(0) to task(count - 1), each of which is worth a task of its own.
  template <class Task>
  void for_each(int count, const Task& task) {
    if (threads_ != 1 && count > 1)
      return run([&] { tbb::parallel_for(0, count, task, tbb::simple_partitioner()); });
    for (int i = 0; i < count; ++i) task(i);
  }

 private:
  static int allowed() {
    return static_cast<int>(
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  }

  int threads_;
  std::optional<tbb::task_arena> arena_;
};

}  // namespace tileref

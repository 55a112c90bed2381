// Private: keeps our TBB tasks apart from those of a caller who is itself inside one.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tileref/base/detail/standard_floats.h>

namespace tileref {

/// Calls `work`, whose TBB algorithms use the current arena. Unlike bare ones, they do not
/// - start the caller's tasks while they wait, which may need a lock or a buffer that is in use;
/// - stop silently halfway when the caller's group is cancelled;
/// - take on the floating-point mode that the arena was made in.
template <class Work>
void with_own_tasks(const Work& work) {
  using Context = tbb::task_group_context;
  const StandardFloats standard;
  Context context(Context::isolated, Context::default_traits | Context::fp_settings);
  const auto root = [&](int /*only*/) { work(); };
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(0, 1, root, tbb::simple_partitioner(), context); });
}

}  // namespace tileref

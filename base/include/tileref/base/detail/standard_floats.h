// Private: keeps the caller's floating-point mode away from pixels.
#pragma once

#include <cfenv>
#include <cfloat>

namespace tileref {

static_assert(FLT_EVAL_METHOD == 0, "excess precision, as on the x87, would move pixels");

/// While it lives, this thread rounds to nearest, keeps subnormal numbers and traps on nothing.
/// Merely linking a program with -ffast-math turns subnormals off. Each public call that makes
/// numbers for pixels starts with one.
class StandardFloats {
 public:
  StandardFloats() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  StandardFloats(const StandardFloats&) = delete;
  StandardFloats& operator=(const StandardFloats&) = delete;
  ~StandardFloats() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

}  // namespace tileref

// Mistakes put into the float renderer, and really run on the OpenGL driver.
#pragma once

#include <tileref/oracle/check.h>

#include <functional>

namespace tileref {

struct Fault {
  std::string name;
  std::string shown_by;        ///< a scene of the suite
  std::optional<Cause> cause;  ///< none where it is not one of the usual ones
  std::function<Image(const Scene&)> draw;
};

std::vector<Fault> float_faults();

}  // namespace tileref

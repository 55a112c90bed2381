#pragma once

#include <stdexcept>

namespace tileref {

/// What every part of the library throws for bad input or a failed operation. The message is for
/// the user and reads "file: place: cause".
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tileref

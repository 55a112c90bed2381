#pragma once

#include <stdexcept>
#include <string>

namespace tileref {

/// What every part of the library throws for bad input or a failed operation. The message is for
/// the user and reads "file: place: cause".
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns what `action` does, and puts "context: " before the message of any Error from it.
template <class Action>
decltype(auto) with_context(const std::string& context, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(context + ": " + error.what());
  }
}

}  // namespace tileref

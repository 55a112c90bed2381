// Private: saying where in a file an Error from a lower level came from.
#pragma once

#include <tileref/tilemap/error.h>

#include <string>
#include <string_view>

#include "tilemap/formats/json.h"

namespace tileref {

/// Returns what `action` does, and puts "place: " before the message of any Error from it.
template <class Action>
auto at_place(std::string_view place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(std::string(place) + ": " + error.what());
  }
}

template <class Action>
auto at_place(const JsonField& field, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    field.fail(error.what());
  }
}

}  // namespace tileref

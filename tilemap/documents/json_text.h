// Private: JSON as text that people compare line by line.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace tileref {

using OrderedJson = nlohmann::ordered_json;

/// One value to a line, but a layer's cells a row to a line and other lists of numbers on one.
std::string json_text(const OrderedJson& value);

/// `text`, which parses as `before`, changed to parse as `after`. What is the same in both keeps
/// its spelling, layout and comments.
std::string revised_json_text(std::string_view text, const OrderedJson& before,
                              const OrderedJson& after);

}  // namespace tileref

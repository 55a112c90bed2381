// Private: users' names on a terminal.
#pragma once

#include <string>
#include <string_view>

namespace tileref {

/// One line that cannot steer a terminal: each control character (C0, DEL or C1) becomes an escape
/// such as \x1b. A second pass changes nothing.
std::string printable(std::string_view text);

}  // namespace tileref

// Private: users' text in XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace tileref {

/// Safe as an element's text or an attribute's value. What XML cannot hold becomes U+FFFD.
std::string escape_markup(std::string_view text);

}  // namespace tileref

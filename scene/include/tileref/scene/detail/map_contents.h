// Private: the way into a MapPicture, for the code that draws it.
#pragma once

#include <tileref/scene/detail/stamps.h>

namespace tileref {

struct MapContents {
  static const MapPicture::Contents& of(const MapPicture& picture) { return *picture.contents_; }
};

}  // namespace tileref

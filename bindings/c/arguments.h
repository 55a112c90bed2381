// Private: the C library's arguments as C++ values. Each throws Error("argument: cause").
#pragma once

#include <tileref/capi.h>
#include <tileref/oracle/check.h>
#include <tileref/scene/detail/input.h>

namespace tileref::capi {

template <class Value>
Value& required(Value* pointer, const char* name) {
  if (!pointer) throw Error(std::string(name) + ": must not be null");
  return *pointer;
}

struct Frame {
  ImageView view;  ///< top row first
  bool is_bgra = false;
  Alpha alpha = Alpha::premultiplied;
};

std::string path_of(const char* path);
MapArguments map_arguments_of(const tileref_load_options* options);
Region region_of(const tileref_region* region, const Scene& scene);
Frame frame_of(const tileref_frame* frame);
/// As RGBA. `copy` holds the pixels if they had to be swapped.
ConstImageView rgba_view_of(const Frame& frame, Image& copy);

/// Holds what its options refer to.
struct CheckRequest {
  CheckRequest(const tileref_check_options* given, const Scene& scene);
  CheckRequest(const CheckRequest&) = delete;

  CheckOptions options;
  std::vector<Region> ignore;
  Image mask;
};

}  // namespace tileref::capi

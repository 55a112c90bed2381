#pragma once

#include <tileref/gpu/detail/gl_context.h>
#include <tileref/scene/scene.h>

namespace tileref {

/// A second correct float renderer, which makes other choices than GlFloatRenderer wherever there
/// is one: a single program with uniforms, vertices from the CPU, the other diagonal, y up, the
/// hardware's level of detail and trilinear filter, and straight alpha into the blender. It
/// multisamples if the scene says so.
class PlainGlRenderer {
 public:
  PlainGlRenderer();
  /// Premultiplied, top row first.
  Image draw(const Scene& scene);

 private:
  GlContext context_;
  GLuint program_ = 0;
};

}  // namespace tileref

// tileref from C99, and from any language that can call it. Link with -ltileref.
//
// Any call may run on any thread, and several may share a scene. Strings are UTF-8 and end in a
// zero. A string that is returned belongs to the library. Later releases add calls, flags and
// members at the end of a struct, and change nothing that is here.
#ifndef TILEREF_CAPI_H
#define TILEREF_CAPI_H

// NOLINTBEGIN(modernize-use-using)
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One of the values below, which are also the program's exit codes.
typedef int32_t tileref_status;
enum {
  TILEREF_OK = 0,
  TILEREF_DIFFERENT = 1,  ///< only from a check: the frame is wrong
  TILEREF_ERROR = 2       ///< tileref_last_error says why
};

/// The library's release, such as "0.1.0".
const char* tileref_version(void);

/// Why this thread's latest TILEREF_ERROR came about, or "" before the first. It lasts until the
/// thread's next error, and may quote bytes of a file that are not UTF-8.
const char* tileref_last_error(void);

/// A part of the canvas, in pixels from its top left.
typedef struct tileref_region {
  int32_t x, y, width, height;
} tileref_region;

/// With no flags, a frame is as a framebuffer holds it: premultiplied RGBA8, top row first.
enum {
  TILEREF_BGRA = 1,
  TILEREF_BOTTOM_UP = 2,      ///< the last row comes first, as from glReadPixels
  TILEREF_STRAIGHT_ALPHA = 4  ///< as an image file holds it
};

/// Pixels in the caller's memory, of any alignment. The library does not keep the pointer.
typedef struct tileref_frame {
  uint64_t struct_size;  ///< sizeof(tileref_frame)
  int32_t width, height;
  uint64_t stride;      ///< bytes from one row to the next; 0 for 4 * width
  uint64_t flags;       ///< a sum of those above
  uint64_t byte_count;  ///< at `pixels`; the last row needs no padding
  void* pixels;
} tileref_frame;

/// A scene or a map, with its images. It never changes.
typedef struct tileref_scene tileref_scene;

/// An image in memory, which stands for the file that `base_color_texture` names. Its pixels are
/// copied, and have straight alpha whatever its flags say.
typedef struct tileref_sheet {
  const char* name;
  const tileref_frame* image;
} tileref_sheet;

/// Zero is each member's default. `scale` and `level` are for maps.
typedef struct tileref_load_options {
  uint64_t struct_size;  ///< sizeof(tileref_load_options)
  double scale;          ///< by default 1
  int64_t time;          ///< of animated tiles, in milliseconds
  const char* level;     ///< only this LDtk level, or this map of a Tiled world
  const char* engine;    ///< such as "sdl2", in place of the scene's own
  const tileref_sheet* sheets;
  uint64_t sheet_count;
} tileref_load_options;

/// Reads a scene file, or a Tiled or LDtk level. `options` may be null. Sets `*scene` to a new
/// scene, or on an error to null.
tileref_status tileref_scene_load(const char* path, const tileref_load_options* options,
                                  tileref_scene** scene);
/// The same from the text of a scene file. Its paths start from `folder`, or with null from the
/// working folder.
tileref_status tileref_scene_parse(const char* text, const char* folder,
                                   const tileref_load_options* options, tileref_scene** scene);

/// Null is allowed.
void tileref_scene_free(tileref_scene* scene);

/// The canvas, in pixels.
tileref_status tileref_scene_size(const tileref_scene* scene, int32_t* width, int32_t* height);
/// What its maps leave out, a line each, or "". It lasts as long as the scene; null is an error.
const char* tileref_scene_notes(const tileref_scene* scene);

/// Draws `region`, or with null the whole canvas, into a frame of just that size. It uses all
/// cores, and leaves the bytes between rows alone.
tileref_status tileref_render(const tileref_scene* scene, const tileref_region* region,
                              const tileref_frame* frame);

/// What a frame is held to.
typedef int32_t tileref_contract;
enum {
  TILEREF_EXACT = 0,                ///< every byte is tileref_render's
  TILEREF_FLOAT = 1,                ///< within the bounds of a float shader on a usual GPU
  TILEREF_FLOAT_VULKAN_MINIMUM = 2  ///< the same, with the least precision that Vulkan allows
};

typedef struct tileref_verdict tileref_verdict;

/// Judges a capture of `region`, or with null of the whole canvas, and only reads its pixels.
/// Returns TILEREF_OK for a pass, and TILEREF_DIFFERENT for wrong pixels or a wrong size. Sets
/// `*verdict` to a new verdict, or on an error to null; a null `verdict` skips the diagnosis.
tileref_status tileref_check(const tileref_scene* scene, const tileref_region* region,
                             const tileref_frame* frame, tileref_contract contract,
                             tileref_verdict** verdict);
/// Zero is each member's default.
typedef struct tileref_check_options {
  uint64_t struct_size;              ///< sizeof(tileref_check_options)
  const tileref_contract* contract;  ///< by default exact, or float if the scene has an engine
  const tileref_region* region;
  const tileref_region* ignore;  ///< parts of the canvas that are not judged
  uint64_t ignore_count;
  /// Of the frame's size. Where it is not transparent, the frame is not judged; or if it is opaque
  /// all over, where it is not black.
  const tileref_frame* mask;
} tileref_check_options;

/// tileref_check with more options, which may be null.
tileref_status tileref_check_with(const tileref_scene* scene, const tileref_frame* frame,
                                  const tileref_check_options* options, tileref_verdict** verdict);

/// Null is allowed. A verdict may outlive its scene.
void tileref_verdict_free(tileref_verdict* verdict);

/// What `tileref check` prints, without and with --json. Each lasts as long as the verdict; null is
/// an error.
const char* tileref_verdict_text(const tileref_verdict* verdict);
const char* tileref_verdict_json(const tileref_verdict* verdict);

/// Writes an HTML page with the pictures and the diagnosis of a frame that did not pass. It is an
/// error if `path` is the scene's file, or one that the scene names; or, for a scene that was
/// parsed, any file that tileref did not write.
tileref_status tileref_verdict_save_report(const tileref_verdict* verdict, const char* path);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-use-using)

#endif

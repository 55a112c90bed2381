#include <tbb/parallel_for.h>
#include <tileref/base/detail/own_tasks.h>
#include <tileref/base/detail/printable.h>
#include <tileref/oracle/detail/channels.h>
#include <tileref/oracle/report.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/output_guard.h>

#include <exception>
#include <memory>

#include "arguments.h"

using namespace tileref;
using namespace tileref::capi;

struct tileref_scene {
  std::shared_ptr<const Scene> scene;
  std::filesystem::path path;  // empty if it was parsed
  std::string notes;
};

struct tileref_verdict {
  Verdict verdict;
  std::string text, json;
  // For the report, so only where the frame did not pass.
  std::shared_ptr<const Scene> scene;
  std::filesystem::path scene_path;
  Image frame;
};

namespace {

// The exception is kept for its message, as a copy could itself run out of memory.
thread_local std::exception_ptr last_exception;
thread_local const char* last_message = "";

// What `call` returns, or `failure` if it throws.
template <class Result, class Call>
Result guarded(Result failure, const Call& call) noexcept {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    last_message = "out of memory";
  } catch (const std::exception& error) {
    last_exception = std::current_exception();
    last_message = error.what();
  } catch (...) {
    last_message = "an unknown exception";
  }
  return failure;
}

template <class Call>
tileref_status status_of(const Call& call) {
  return guarded<tileref_status>(TILEREF_ERROR, call);
}

template <class Handle>
const char* text_of(const Handle* handle, const char* name, std::string Handle::*text) {
  return guarded<const char*>(nullptr, [&] { return (required(handle, name).*text).c_str(); });
}

tileref_scene* new_handle(Scene scene, std::filesystem::path path) {
  std::string notes;
  for (const std::string& note : map_notes(scene)) notes += printable(note) + '\n';
  return new tileref_scene{std::make_shared<Scene>(std::move(scene)), std::move(path), notes};
}

}  // namespace

const char* tileref_version() { return TILEREF_VERSION; }

const char* tileref_last_error() { return last_message; }

tileref_status tileref_scene_load(const char* path, const tileref_load_options* options,
                                  tileref_scene** scene) {
  return status_of([&] {
    required(scene, "scene") = nullptr;
    SheetCache sheets;
    Scene loaded = load_scene_or_map(path_of(path), map_arguments_of(options), false, sheets);
    *scene = new_handle(std::move(loaded), std::filesystem::absolute(path_of(path)));
    return TILEREF_OK;
  });
}

tileref_status tileref_scene_parse(const char* text, const char* folder,
                                   const tileref_load_options* options, tileref_scene** scene) {
  return status_of([&] {
    required(scene, "scene") = nullptr;
    const MapArguments arguments = map_arguments_of(options);
    if (arguments != MapArguments{.time = arguments.time, .overrides = arguments.overrides})
      throw Error("options: scale and level are for maps; set them on the scene's draws");
    Scene parsed = parse_scene(&required(text, "text"), folder ? folder : "", arguments.overrides);
    advance_animations(parsed, arguments.time);
    *scene = new_handle(std::move(parsed), {});
    return TILEREF_OK;
  });
}

void tileref_scene_free(tileref_scene* scene) { delete scene; }

tileref_status tileref_scene_size(const tileref_scene* scene, int32_t* width, int32_t* height) {
  return status_of([&] {
    const Scene& canvas = *required(scene, "scene").scene;
    required(width, "width") = canvas.width;
    required(height, "height") = canvas.height;
    return TILEREF_OK;
  });
}

const char* tileref_scene_notes(const tileref_scene* scene) {
  return text_of(scene, "scene", &tileref_scene::notes);
}

tileref_status tileref_render(const tileref_scene* scene, const tileref_region* region,
                              const tileref_frame* frame) {
  return status_of([&] {
    const Scene& drawn = *required(scene, "scene").scene;
    const Frame target = frame_of(frame);
    Rasterizer().draw(drawn, region_of(region, drawn), target.view);
    const bool divides = target.alpha == Alpha::straight && drawn.background.a < 1;
    if (!divides && !target.is_bgra) return TILEREF_OK;
    const auto convert_row = [&](int y) {
      const ImageView row = target.view.crop({0, y, target.view.width, 1});
      if (divides) to_straight_alpha(row, drawn.color_space);
      if (target.is_bgra) swap_red_and_blue(row);
    };
    with_own_tasks([&] { tbb::parallel_for(0, target.view.height, convert_row); });
    return TILEREF_OK;
  });
}

tileref_status tileref_check(const tileref_scene* scene, const tileref_region* region,
                             const tileref_frame* frame, tileref_contract contract,
                             tileref_verdict** verdict) {
  const tileref_check_options options{sizeof options, &contract, region};
  return tileref_check_with(scene, frame, &options, verdict);
}

tileref_status tileref_check_with(const tileref_scene* scene, const tileref_frame* frame,
                                  const tileref_check_options* options, tileref_verdict** verdict) {
  return status_of([&] {
    if (verdict) *verdict = nullptr;
    const Scene& drawn = *required(scene, "scene").scene;
    const Frame capture = frame_of(frame);
    CheckRequest request(options, drawn);
    request.options.alpha = capture.alpha;
    request.options.diagnose = verdict != nullptr;
    Image swapped;
    const ConstImageView pixels = rgba_view_of(capture, swapped);
    const Verdict found = check(drawn, pixels, request.options);
    if (verdict) {
      *verdict = new tileref_verdict{found,
                                     text_report(found),
                                     json_report(found),
                                     found.passed ? nullptr : scene->scene,
                                     scene->path,
                                     found.passed ? Image() : Image(pixels)};
    }
    return found.passed ? TILEREF_OK : TILEREF_DIFFERENT;
  });
}

void tileref_verdict_free(tileref_verdict* verdict) { delete verdict; }

const char* tileref_verdict_text(const tileref_verdict* verdict) {
  return text_of(verdict, "verdict", &tileref_verdict::text);
}

const char* tileref_verdict_json(const tileref_verdict* verdict) {
  return text_of(verdict, "verdict", &tileref_verdict::json);
}

tileref_status tileref_verdict_save_report(const tileref_verdict* verdict, const char* path) {
  return status_of([&] {
    if (required(verdict, "verdict").verdict.passed)
      throw Error("verdict: a frame that passes has no report");
    OutputGuard guard;
    const bool is_parsed = verdict->scene_path.empty();  // then its files are not known
    if (!is_parsed) guard.protect_with_its_files(verdict->scene_path);
    guard.check({.path = path_of(path), .has_fixed_name = is_parsed});
    write_file(path_of(path), html_report(*verdict->scene, verdict->frame, verdict->verdict));
    return TILEREF_OK;
  });
}

#include "recorder.h"

#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/marks.h>
#include <tileref/scene/detail/codecs.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "shapes.h"

namespace tileref::sdl2 {
namespace {

SDL_Color draw_color_of(SDL_Renderer* renderer) {
  SDL_Color color{};
  SDL_GetRenderDrawColor(renderer, &color.r, &color.g, &color.b, &color.a);
  return color;
}

// The texture's, or the renderer's if there is none.
SDL_BlendMode blend_of(SDL_Renderer* renderer, SDL_Texture* texture) {
  SDL_BlendMode blend{};
  texture ? SDL_GetTextureBlendMode(texture, &blend) : SDL_GetRenderDrawBlendMode(renderer, &blend);
  return blend;
}

glm::ivec2 size_of(SDL_Texture* texture) {
  glm::ivec2 size(0);
  if (texture) SDL_QueryTexture(texture, nullptr, nullptr, &size.x, &size.y);
  return size;
}

Uint32 format_of(SDL_Texture* texture) {
  Uint32 format = 0;
  SDL_QueryTexture(texture, &format, nullptr, nullptr, nullptr);
  return format;
}

bool has_alpha(SDL_Texture* texture) { return SDL_ISPIXELFORMAT_ALPHA(format_of(texture)); }

// Puts it in the target's pixels, and has it sample as SDL does.
void show_in(const View& view, Draw& draw) {
  static const Material sampling = default_material(Engine::sdl2);
  draw.material.mipmap = sampling.mipmap;
  draw.material.edge = sampling.edge;
  draw.material.filter_alpha = sampling.filter_alpha;
  place(draw, view.origin, view.scale);
  draw.clip = view.clip;
}

// Whether a copy puts each texel on just one pixel.
bool is_one_to_one(const Draw& draw) {
  const Rect& r = std::get<Rect>(draw.shape);
  const SourceRect& source = *draw.material.source;
  return !draw.transform && r.x == std::round(r.x) && r.y == std::round(r.y) &&
         r.width == source.width && r.height == source.height;
}

// Filtered planes are not filtered colours, so only a copy that keeps to the texels is known.
bool mixes_planes(SDL_Texture* texture, const Draw& draw) {
  return SDL_ISPIXELFORMAT_FOURCC(format_of(texture)) && draw.material.filter == Filter::linear &&
         !is_one_to_one(draw);
}

bool covers_target(SDL_Renderer* renderer, const Draw& draw) {
  Region all;
  SDL_GetRendererOutputSize(renderer, &all.width, &all.height);
  const Rect& r = std::get<Rect>(draw.shape);
  return !draw.transform && intersection(*draw.clip, all) == all && r.x <= 0 && r.y <= 0 &&
         r.x + r.width >= all.width && r.y + r.height >= all.height;
}

}  // namespace

void Recorder::forget(SDL_Renderer* renderer) {
  renderers_.erase(renderer);
  std::erase_if(textures_, [&](const auto& entry) { return entry.second.renderer == renderer; });
}

void Recorder::forget(SDL_Texture* texture) {
  textures_.erase(texture);
  for (auto& [renderer, state] : renderers_) {
    if (state.target == texture) state.target = nullptr;
  }
}

void Recorder::update(SDL_Texture* texture) {
  const auto found = textures_.find(texture);
  if (found == textures_.end()) return;
  found->second.sheet.reset();
  found->second.canvas.reset();
}

void Recorder::set_target(SDL_Renderer* renderer, SDL_Texture* texture) {
  renderers_[renderer].target = texture;
}

// A target may be drawn long before the frame that shows it.
bool Recorder::follows(SDL_Renderer* renderer) {
  return renderers_[renderer].target ? frame_ <= *request_.frames.rbegin()
                                     : request_.frames.contains(frame_);
}

Recorder::Texture& Recorder::state_of(SDL_Renderer* renderer, SDL_Texture* texture) {
  Texture& state = textures_[texture];
  if (!state.renderer) state = {renderer, fmt::format("texture {}", ++textures_named_)};
  return state;
}

Canvas& Recorder::canvas_of(SDL_Renderer* renderer) {
  auto& [target, window] = renderers_[renderer];
  if (!target) return window;
  Texture& state = state_of(renderer, target);
  state.sheet.reset();
  return state.canvas ? *state.canvas : state.canvas.emplace();
}

void Recorder::clear(SDL_Renderer* renderer) { canvas_of(renderer).clear(draw_color_of(renderer)); }

void Recorder::fill(SDL_Renderer* renderer, std::vector<Draw> shapes) {
  const View view(renderer);
  const Color color = color_of(draw_color_of(renderer));
  const SDL_BlendMode blend = blend_of(renderer, nullptr);
  for (Draw& draw : shapes) {
    draw.material.base_color = color;
    show_in(view, draw);
    if (blend == SDL_BLENDMODE_NONE && !draw.ignore && covers_target(renderer, draw)) {
      clear(renderer);
    } else {
      canvas_of(renderer).add(std::move(draw), blend);
    }
  }
}

void Recorder::add_textured(SDL_Renderer* renderer, SDL_Texture* texture, Draw draw) {
  Texture& state = state_of(renderer, texture);
  if (!state.sheet) {
    Image texels = read_texture(renderer, renderers_[renderer].target, texture);
    if (state.canvas) {
      const Scene scene = state.canvas->scene(texels.width(), texels.height(), has_alpha(texture));
      state.sheet = sheet_of_target(scene, texels);
      if (state.sheet->is_wrong && !wrong_target_) wrong_target_ = {scene, std::move(texels)};
    } else {
      state.sheet = {Sheet(std::move(texels))};
    }
  }
  SDL_ScaleMode filter{};
  SDL_GetTextureScaleMode(texture, &filter);
  draw.material.base_color_texture = state.sheet->sheet;
  draw.material.filter = filter == SDL_ScaleModeNearest ? Filter::nearest : Filter::linear;
  draw.material_name = state.name;
  draw.texel_error = state.sheet->texel_error;
  has_drivers_texels_ |= state.sheet->has_drivers_texels;
  const std::vector<Region> unjudged = state.sheet->unjudged;  // it may be drawn on itself
  Canvas& canvas = canvas_of(renderer);
  canvas.add(draw, blend_of(renderer, texture));
  const auto ignore = [&](const Region& texels) {
    if (auto part = ignored_part(draw, texels)) canvas.add(std::move(*part), SDL_BLENDMODE_BLEND);
  };
  if (mixes_planes(texture, draw)) ignore({0, 0, size_of(texture).x, size_of(texture).y});
  std::ranges::for_each(unjudged, ignore);
}

// Many games draw each frame on a target, and copy that to the window. If the copy changes no
// pixel, the scene gets the target's own calls in place of a picture of them.
bool Recorder::copy_calls(SDL_Renderer* renderer, SDL_Texture* texture, const Draw& draw,
                          SDL_BlendMode blend) {
  const std::optional<Canvas>& source = state_of(renderer, texture).canvas;
  const Material& m = draw.material;
  const Rect& rect = std::get<Rect>(draw.shape);
  const glm::dvec2 corner(rect.x, rect.y);
  constexpr double kFarthest = 1 << 20;  // in pixels; no window is that large
  if (!source || renderers_[renderer].target || !is_one_to_one(draw) || m.flip_x || m.flip_y ||
      m.base_color != Color("#ffffff") || corner != glm::clamp(corner, -kFarthest, kFarthest))
    return false;
  if (blend != SDL_BLENDMODE_NONE &&
      !(blend == SDL_BLENDMODE_BLEND && is_opaque(read_texture(renderer, nullptr, texture))))
    return false;
  const glm::ivec4 box(rect.x, rect.y, rect.width, rect.height);
  canvas_of(renderer).add(*source, corner - glm::dvec2(m.source->x, m.source->y),
                          intersection(*draw.clip, {box[0], box[1], box[2], box[3]}));
  return true;
}

void Recorder::copy(SDL_Renderer* renderer, SDL_Texture* texture, const SDL_Rect* source,
                    Draw shape) {
  const glm::ivec2 size = size_of(texture);
  SDL_Rect part{0, 0, size.x, size.y};
  // What is left of a source that overhangs the texture is stretched over the whole shape.
  if (source && !SDL_IntersectRect(source, &part, &part)) return;
  shape.material.source = {1.0 * part.x, 1.0 * part.y, 1.0 * part.w, 1.0 * part.h};
  SDL_Color mod{};
  SDL_GetTextureColorMod(texture, &mod.r, &mod.g, &mod.b);
  SDL_GetTextureAlphaMod(texture, &mod.a);
  shape.material.base_color = color_of(mod);
  show_in(View(renderer), shape);
  if (!copy_calls(renderer, texture, shape, blend_of(renderer, texture)))
    add_textured(renderer, texture, std::move(shape));
}

void Recorder::draw_triangles(SDL_Renderer* renderer, SDL_Texture* texture,
                              std::span<const SDL_Vertex> vertices) {
  const View view(renderer);
  for (Draw& draw : triangle_shapes(vertices, size_of(texture))) {
    show_in(view, draw);
    if (texture && !draw.ignore) {
      add_textured(renderer, texture, std::move(draw));
    } else {
      canvas_of(renderer).add(std::move(draw), blend_of(renderer, texture));
    }
  }
}

void Recorder::write(const std::string& name, const Recording& recording,
                     const std::string& note) const {
  const auto& [scene, picture] = recording;
  const Request::Paths paths = request_.paths_of(name);
  write_file(paths.picture, with_mark(encode_png(picture), kRecordingMark));
  save_scene(scene, paths.scene);
  request_.add_answer({name, fmt::format("{}x{}, {} draws, {} ignored, {}", scene.width,
                                         scene.height, scene.draws.size(),
                                         std::ranges::count_if(scene.draws, &Draw::ignore), note)});
}

void Recorder::write_frame(SDL_Renderer* renderer) {
  const auto& [target, window] = renderers_[renderer];
  Image frame = read_window(renderer, target);
  Scene scene = window.scene(frame.width(), frame.height(), /*has_alpha=*/false);
  SDL_RendererInfo info{};
  SDL_GetRendererInfo(renderer, &info);
  constexpr int kMostSamples = 16;  // that a scene may have
  int samples = 0;                  // it stays 0 unless the renderer is GL's
  SDL_GL_GetAttribute(SDL_GL_MULTISAMPLESAMPLES, &samples);
  if (samples > 1) scene.samples = std::min(samples, kMostSamples);
  std::string note = fmt::format("on {}", info.name);
  if (info.flags & SDL_RENDERER_SOFTWARE) note += ", which is no GPU and need not pass a check";
  if (std::exchange(has_drivers_texels_, false))
    note += "; some texels of target textures are as this driver drew them";
  write(Request::frame_name(frame_), {std::move(scene), std::move(frame)}, note);
  if (const auto wrong = std::exchange(wrong_target_, std::nullopt)) {
    write(Request::target_name(frame_), *wrong,
          "a target texture that was drawn wrongly: check it with --alpha premultiplied");
  }
}

bool Recorder::present(SDL_Renderer* renderer) {
  if (!has_begun()) request_.add_answer({});
  if (request_.frames.contains(frame_)) write_frame(renderer);
  renderers_[renderer].window = {};  // SDL leaves the back buffer undefined
  return frame_++ == *request_.frames.rbegin();
}

}  // namespace tileref::sdl2

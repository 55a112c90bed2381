#include "recorder.h"

#include <fmt/core.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/detail/marks.h>
#include <tileref/scene/detail/codecs.h>
#include <utility>

#include <algorithm>
#include <glm/common.hpp>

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

bool has_alpha(SDL_Texture* texture) {
  Uint32 format = 0;
  SDL_QueryTexture(texture, &format, nullptr, nullptr, nullptr);
  return SDL_ISPIXELFORMAT_ALPHA(format);
}

// Puts it in the target's pixels, and has it sample as SDL does.
void show_in(const View& view, Draw& draw) {
  static const Material sampling = default_material(Engine::sdl2);
  draw.material.mipmap = sampling.mipmap;
  draw.material.edge = sampling.edge;
  draw.material.filter_alpha = sampling.filter_alpha;
  place(draw, view.origin, view.scale);
  draw.clip = view.clip;
}

// Returns the name of the scene's file.
std::string write(const Recording& recording, const Request::Paths& paths) {
  write_file(paths.picture, with_mark(encode_png(recording.picture), kPictureMark));
  save_scene(recording.scene, paths.scene);
  return paths.scene.filename().string();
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
  for (Draw& draw : shapes) {
    draw.material.base_color = color;
    show_in(view, draw);
    canvas_of(renderer).add(std::move(draw), blend_of(renderer, nullptr));
  }
}

void Recorder::put_texture(SDL_Renderer* renderer, SDL_Texture* texture, Draw& draw) {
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
  if (!source || renderers_[renderer].target || draw.transform || m.flip_x || m.flip_y ||
      m.base_color != Color("#ffffff") || rect.width != m.source->width ||
      rect.height != m.source->height ||
      corner != glm::round(glm::clamp(corner, -kFarthest, kFarthest)))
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
  const SDL_BlendMode blend = blend_of(renderer, texture);
  if (copy_calls(renderer, texture, shape, blend)) return;
  put_texture(renderer, texture, shape);
  canvas_of(renderer).add(std::move(shape), blend);
}

void Recorder::draw_triangles(SDL_Renderer* renderer, SDL_Texture* texture,
                              std::span<const SDL_Vertex> vertices) {
  const View view(renderer);
  for (Draw& draw : triangle_shapes(vertices, size_of(texture))) {
    show_in(view, draw);
    if (texture && !draw.ignore) put_texture(renderer, texture, draw);
    canvas_of(renderer).add(std::move(draw), blend_of(renderer, texture));
  }
}

void Recorder::write_frame(SDL_Renderer* renderer) {
  const auto& [target, window] = renderers_[renderer];
  const Image frame = read_window(renderer, target);
  const Scene scene = window.scene(frame.width(), frame.height(), /*has_alpha=*/false);
  SDL_RendererInfo info{};
  SDL_GetRendererInfo(renderer, &info);
  std::string text =
      fmt::format("{}: {}x{}, {} draws, {} ignored, on {}",
                  write({scene, frame}, request_.frame_paths(frame_)), scene.width, scene.height,
                  scene.draws.size(), std::ranges::count_if(scene.draws, &Draw::ignore), info.name);
  if (info.flags & SDL_RENDERER_SOFTWARE) text += ", which is no GPU and need not pass a check";
  if (has_drivers_texels_) text += "; some texels of target textures are as this driver drew them";
  if (const auto wrong = std::exchange(wrong_target_, std::nullopt)) {
    text += fmt::format("; a target texture was drawn wrongly: check {} with --alpha premultiplied",
                        write(*wrong, request_.target_paths(frame_)));
  }
  request_.report({text});
}

bool Recorder::present(SDL_Renderer* renderer) {
  if (request_.frames.contains(frame_)) write_frame(renderer);
  renderers_[renderer].window = {};  // SDL leaves the back buffer undefined
  return frame_++ == *request_.frames.rbegin();
}

}  // namespace tileref::sdl2

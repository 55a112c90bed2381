#include <fmt/core.h>
#include <tileref/oracle/report.h>
#include <tileref/raster/rasterizer.h>
#include <tileref/scene/detail/codecs.h>
#include <tileref/tilemap/detail/tile_data.h>

#include <map>

#include "check/judge.h"
#include "report/markup.h"

namespace tileref {
namespace {

constexpr std::string_view kPage =
#include "page.html.inc"
    ;

constexpr Rgba kWithinBounds{40, 80, 170, 255};

std::string picture(const std::string& id, ConstImageView source) {
  if (source.width < 1 || source.height < 1) return picture(id, Image(1, 1));
  Image color(source), alpha(source.width, source.height);
  bool opaque = true;
  for (std::size_t i = 0; i < color.pixels().size(); ++i) {
    const std::uint8_t a = std::exchange(color.pixels()[i].a, 255);
    alpha.pixels()[i] = {a, a, a, 255};
    opaque &= a == 255;
  }
  const auto element = [](const std::string& name, const Image& image) {
    return fmt::format("<img id=\"{0}\" alt=\"{0}\" src=\"data:image/png;base64,{1}\">\n", name,
                       encode_base64(encode_png(image)));
  };
  return element(id, color) + (opaque ? "" : element(id + "-alpha", alpha));
}

// In one pass, so that no value is taken for a field.
std::string fill_in(const std::map<std::string_view, std::string>& fields) {
  std::string page;
  std::string_view rest = kPage;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    page.append(rest.substr(0, open)).append(fields.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return page.append(rest);
}

std::string page(std::string_view text, const Region& region, glm::ivec2 focus,
                 std::string pictures) {
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  return fill_in({{"headline", escape_markup(text.substr(0, line_end))},
                  {"details", escape_markup(text.substr(line_end))},
                  {"place", fmt::format(R"(data-left="{}" data-top="{}" data-x="{}" data-y="{}")",
                                        region.x, region.y, focus.x, focus.y)},
                  {"pictures", std::move(pictures)}});
}

std::string compared_pictures(ConstImageView expected, ConstImageView actual) {
  const Region both =
      intersection({0, 0, expected.width, expected.height}, {0, 0, actual.width, actual.height});
  return picture("expected", expected) + picture("actual", actual) +
         picture("heat", diff_picture(expected.crop(both), actual.crop(both)));
}

std::string bounded_pictures(const Scene& scene, ConstImageView expected, ConstImageView actual,
                             const Verdict& verdict) {
  using namespace bounds;
  const Region& region = verdict.region;
  const Model model(scene, region, precision_of(verdict));
  Image lowest(expected), highest(expected), nearest(expected);
  for_each_row(region.height, [&](int y, Layers& layers) {
    for (int x = 0; x < region.width; ++x) {
      Colors allowed =
          in_frame(model.at(region.x + x, region.y + y, layers).bytes, actual.at(x, y),
                   verdict.options.alpha.value_or(Alpha::premultiplied), scene.color_space);
      if (actual.at(x, y) == expected.at(x, y)) allowed.include(to_floats(expected.at(x, y)));
      lowest.at(x, y) = to_pixel(allowed.low);
      highest.at(x, y) = to_pixel(allowed.high);
      nearest.at(x, y) = to_pixel(min(max(to_floats(actual.at(x, y)), allowed.low), allowed.high));
    }
  });
  Image heat = diff_picture(nearest, actual);
  for (int y = 0; y < region.height; ++y) {
    for (int x = 0; x < region.width; ++x) {
      if (actual.at(x, y) == nearest.at(x, y) && actual.at(x, y) != expected.at(x, y))
        heat.at(x, y) = kWithinBounds;
    }
  }
  return picture("expected", expected) + picture("actual", actual) + picture("heat", heat) +
         picture("lowest", lowest) + picture("highest", highest);
}

}  // namespace

std::string html_report(const Scene& scene, ConstImageView frame, const Verdict& verdict) {
  const Region& region = verdict.region;
  if (frame.width != verdict.frame_width || frame.height != verdict.frame_height)
    throw Error("the verdict is that of another frame");
  Image expected(region.width, region.height);
  Rasterizer().draw(scene, region, expected);
  if (verdict.options.alpha == Alpha::straight) to_straight_alpha(expected, scene.color_space);
  const bool has_bounds = verdict.options.shader == ShaderKind::floating && verdict.size_matches();
  const glm::ivec2 focus =
      verdict.worst ? glm::ivec2(verdict.worst->x - region.x, verdict.worst->y - region.y)
                    : glm::ivec2(region.width, region.height) / 2;
  return page(text_report(verdict), region, focus,
              has_bounds ? bounded_pictures(scene, expected, frame, verdict)
                         : compared_pictures(expected, frame));
}

std::string html_report(std::string_view text, ConstImageView expected, ConstImageView actual) {
  glm::ivec2 focus(0);
  if (expected.width == actual.width && expected.height == actual.height) {
    const Region wrong = diff(expected, actual).bounds;
    focus = {wrong.x, wrong.y};
    while (!wrong.empty() && expected.at(focus.x, focus.y) == actual.at(focus.x, focus.y))
      ++focus.x;
  }
  return page(text, {}, focus, compared_pictures(expected, actual));
}

}  // namespace tileref

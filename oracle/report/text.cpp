#include <fmt/core.h>
#include <tileref/base/detail/printable.h>
#include <tileref/oracle/report.h>
#include <tileref/scene/detail/properties.h>

#include <array>

#include "report/names.h"

namespace tileref {
namespace {

constexpr std::size_t kMostListed = 8;

std::string label(int draw, const std::string& material) {
  return printable(name_of(Location{draw, material}));
}

std::string range_of(Rgba low, Rgba high) {
  const auto one = [](int from, int to) {
    return from == to ? std::to_string(from) : fmt::format("{}..{}", from, to);
  };
  return fmt::format("({}, {}, {}, {})", one(low.r, high.r), one(low.g, high.g), one(low.b, high.b),
                     one(low.a, high.a));
}

std::string bytes_of(Rgba pixel) { return range_of(pixel, pixel); }

template <class Item, class Line>
std::string list(std::string_view title, const std::vector<Item>& items, const Line& line) {
  if (items.empty()) return {};
  std::string text = fmt::format("{}:\n", title);
  for (const Item& item : std::span(items).first(std::min(items.size(), kMostListed)))
    text += fmt::format("  {}: {}\n", label(item.draw, item.material), line(item));
  if (items.size() > kMostListed)
    text += fmt::format("  and {} more\n", items.size() - kMostListed);
  return text;
}

std::string causes(const Verdict& verdict) {
  if (verdict.passes_as_float) {
    return "The image would pass as float: it is within what a GPU may do with a float shader.\n"
           "If that is what drew it, check with --shader float (ShaderKind::floating).\n";
  }
  if (verdict.causes.empty()) return "Cause: none of the usual ones explains the image.\n";
  std::string text;
  for (const Finding& finding : verdict.causes) {
    text += fmt::format("{}: {}\n", text.empty() ? "Cause" : "And", printable(finding.description));
    text += finding.explained == 1 ? "  This explains every wrong pixel.\n"
                                   : fmt::format("  This explains {}% of the wrong pixels.\n",
                                                 static_cast<int>(100 * finding.explained));
  }
  return text;
}

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"flipped_vertically", "red_blue_swapped",  "srgb_twice",        "srgb_missing",
       "alpha_mixed_up",     "alpha_channel",     "half_pixel_offset", "half_texel_offset",
       "key_on_lower_mip",   "tint_before_key",   "v_up_inverted",     "no_mirroring",
       "different_hash",     "cell_bleeding",     "mip_seams",         "missing_draw",
       "inset_ignored",      "sheet_upside_down", "wrong_filter",      "no_mipmaps",
       "moved_draw",         "moved_scene",       "wrong_source",      "wrong_orientation",
       "wrong_order",        "wrong_blend",       "wrong_tint",        "extra_draw"});
  static_assert(kNames.size() == static_cast<std::size_t>(Cause::extra_draw) + 1);
  return kNames[static_cast<int>(cause)];
}

std::string name_of(const Location& location) {
  if (location.draw < 0) return "the background";
  std::string text = fmt::format("draws[{}]", location.draw);
  if (!location.material.empty()) text += fmt::format(" (material \"{}\")", location.material);
  if (location.layer) text += fmt::format(", layer \"{}\"", *location.layer);
  if (location.cell) text += fmt::format(", cell {},{}", location.cell->x, location.cell->y);
  if (location.tile) text += fmt::format(" (tile {})", *location.tile);
  return text;
}

std::string describe(const Device& device) {
  constexpr std::array kBlending = {"in floats",
                                    "in floats with rough sRGB",
                                    "in bytes",
                                    "in bytes from straight alpha",
                                    "with no rounding between draws",
                                    "in a way of its own"};
  constexpr std::array kColors = {"", ", vertex colours rounded to bytes",
                                  ", vertex colours truncated to bytes"};
  return fmt::format(
      "{}, {} and {} edges in, blending {}{}{}{}",
      device.subpixel_bits > 0 ? fmt::format("{} sub-pixel bits", device.subpixel_bits)
                               : "vertices not snapped",
      device.top_edges_in ? "top" : "bottom", device.left_edges_in ? "left" : "right",
      kBlending[static_cast<int>(device.blending)], kColors[static_cast<int>(device.vertex_colors)],
      device.other_mips ? ", mips that round another way" : "",
      device.map_pictures ? ", maps as tileref renders them" : "");
}

std::string headline(const Verdict& verdict) {
  const Region& region = verdict.region;
  if (!verdict.size_matches()) {
    return fmt::format("FAIL: the image is {}x{}, but the scene is {}x{}", verdict.frame_width,
                       verdict.frame_height, region.width, region.height);
  }
  const std::int64_t all = std::int64_t{region.width} * region.height, wrong = verdict.wrong.pixels;
  const bool exact = verdict.options.shader != ShaderKind::floating;
  const std::string bounds = fmt::format(
      "the float bounds for {}",
      verdict.options.profile == Profile::usual ? "usual hardware" : "the Vulkan minimums");
  if (verdict.passed) {
    const std::int64_t ignored = std::ranges::count(verdict.ignored, 1);
    const auto unjudged = std::llround((1 - verdict.judged) * static_cast<double>(all)) - ignored;
    std::string text = fmt::format("PASS: all {} pixels are {}", all - ignored,
                                   exact ? "exact" : "within " + bounds + ", with no bias");
    if (unjudged > 0)
      text += fmt::format("; but {} of them ({:.2g}%) could not be judged", unjudged,
                          100.0 * unjudged / all);
    if (ignored > 0)
      text += fmt::format("; {} more ({:.3g}%) were ignored", ignored, 100.0 * ignored / all);
    return text;
  }
  if (wrong == 0) {
    return fmt::format("FAIL: all pixels are within {}, but {} biased", bounds,
                       verdict.biases.size() == 1
                           ? "1 draw is"
                           : fmt::format("{} draws are", verdict.biases.size()));
  }
  return fmt::format("FAIL: {} of {} pixels ({:.3g}%) {}, by up to {} step{}", wrong, all,
                     100.0 * wrong / all,
                     exact ? "differ from the exact frame" : "are outside " + bounds,
                     verdict.wrong.worst_step, verdict.wrong.worst_step == 1 ? "" : "s");
}

std::string text_report(const Verdict& verdict) {
  std::string text = headline(verdict) + '\n';
  if (verdict.passed && verdict.device)
    return text + "Device: " + describe(*verdict.device) + ".\n";
  if (verdict.passed || !verdict.size_matches()) return text;
  if (const auto& worst = verdict.worst) {
    const auto [x, y, width, height] = verdict.wrong.bounds;
    text += fmt::format("They lie in {},{},{},{} (x,y,w,h). The worst, at {},{}, is {}, not {}.\n",
                        x, y, width, height, worst->x, worst->y, bytes_of(worst->actual),
                        range_of(worst->lowest, worst->highest));
  }
  if (verdict.device) text += "Nearest device: " + describe(*verdict.device) + ".\n";
  text += list("At fault", verdict.suspects, [](const Suspect& suspect) {
    return fmt::format("{} of its {} visible pixels", suspect.wrong_pixels, suspect.visible_pixels);
  });
  // A known cause explains the biases too, so they are left out.
  if (verdict.causes.empty()) {
    text += list("Biased", verdict.biases, [](const Bias& bias) {
      return fmt::format("{} is {:+.2f} steps off on average; rounding accounts for {:.2f}",
                         std::array{"red", "green", "blue"}[bias.channel], bias.steps, bias.limit);
    });
  }
  return verdict.options.diagnose ? text + causes(verdict) : text;
}

std::string text_report(const Explanation& explanation) {
  std::string text =
      fmt::format("Pixel {},{}. Colours are premultiplied RGBA, from 0 to 255.\nbackground {}\n",
                  explanation.x, explanation.y, bytes_of(explanation.background));
  for (const FragmentTrace& fragment : explanation.fragments) {
    text += fmt::format("{} at u {:.5f}, v {:.5f}\n", label(fragment.draw, fragment.material),
                        fragment.u, fragment.v);
    text += fmt::format("  tile    {},{}: frame {}{}, level of detail {:.3g}\n", fragment.tile_x,
                        fragment.tile_y, fragment.frame, fragment.mirrored ? ", mirrored" : "",
                        fragment.level_of_detail);
    for (const TexelRead& texel : fragment.texels) {
      text += fmt::format("  texel   {},{} of mip {}: {} x {:.4f}\n", texel.x, texel.y, texel.mip,
                          bytes_of(texel.color), texel.weight);
    }
    for (const auto& [stage, c] : fragment.stages)
      text +=
          fmt::format("  {:7} ({:.2f}, {:.2f}, {:.2f}, {:.2f})\n", stage, c[0], c[1], c[2], c[3]);
    text += fragment.cut_off ? "  dropped by alpha_cutoff\n"
                             : fmt::format("  blend   {}, {}\n", bytes_of(fragment.after),
                                           kBlendNames[static_cast<int>(fragment.blend)]);
  }
  text += fmt::format("frame {}\n", bytes_of(explanation.frame));
  if (explanation.picture != explanation.frame)
    text += fmt::format("saved with straight alpha {}\n", bytes_of(explanation.picture));
  return text;
}

}  // namespace tileref

// Each usual cause is a guess: a fault to put into the model, or into how the frame is read. A
// guess explains the frame if the frame is within the bounds that it gives. Guesses are tried on a
// sample of the pixels, and the promising ones on all.
#include <fmt/core.h>
#include <tileref/scene/detail/srgb.h>

#include <atomic>

#include "check/judge.h"

namespace tileref::bounds {
namespace {

constexpr std::size_t kSampleSize = 1000;
constexpr double kLeastExplained = 0.9;
constexpr std::size_t kMostMissingTried = 6;
// A guess that only widens the bounds can explain a few wrong pixels, or stray rounding, by luck.
// It is tried only if this many pixels are outside their bounds by more than one byte value.
constexpr std::int64_t kLeastForLooseGuess = 12;

enum class Misreading { none, flipped, swapped, encoded, decoded, other_alpha, any_alpha };

struct Guess {
  Cause cause;
  std::string description;
  Faults faults;
  Misreading misreading = Misreading::none;

  bool is_loose() const { return cause == Cause::different_hash || cause == Cause::mip_seams; }
};

void add_color_guesses(const Evidence& evidence, std::vector<Guess>& guesses) {
  constexpr ColorSpace kGamma = ColorSpace::gamma, kLinear = ColorSpace::linear;
  const auto twice = [&](const char* how, const Faults& faults, Misreading misreading = {}) {
    guesses.push_back({Cause::srgb_twice, fmt::format("sRGB encoding is applied twice: {}", how),
                       faults, misreading});
  };
  const auto missing = [&](const char* how, const Faults& faults, Misreading misreading = {}) {
    guesses.push_back({Cause::srgb_missing, fmt::format("sRGB conversion is not applied: {}", how),
                       faults, misreading});
  };
  twice("the finished frame is encoded again.", {}, Misreading::encoded);
  missing("the frame holds linear light, which was never encoded or was decoded on reading.", {},
          Misreading::decoded);
  if (evidence.scene.color_space == kGamma) {
    twice("the target is sRGB, but the scene's color_space is gamma. Use a UNORM target.",
          {.target = kLinear});
    missing("sheets are decoded and never encoded again. In the gamma space, use UNORM textures.",
            {.texels = kLinear});
    for (const ColorSpace colors : {kGamma, kLinear}) {
      twice("textures and target are sRGB, but the scene's color_space is gamma.",
            {.texels = kLinear, .colors = colors, .target = kLinear});
    }
    return;
  }
  twice("sheets are not decoded before the target encodes them. Use sRGB textures.",
        {.texels = kGamma});
  twice("hex colours are not decoded before the target encodes them.", {.colors = kGamma});
  missing("the target does not encode. Use an sRGB target.", {.target = kGamma});
  for (const ColorSpace colors : {kGamma, kLinear}) {
    missing("the scene's color_space is linear, but textures and target are UNORM.",
            {.texels = kGamma, .colors = colors, .target = kGamma});
  }
}

void add_alpha_guesses(const Evidence& evidence, std::vector<Guess>& guesses) {
  const auto add = [&](const char* how, AlphaFault fault, Misreading misreading = {}) {
    guesses.push_back({Cause::alpha_mixed_up,
                       fmt::format("premultiplied and straight alpha are mixed up: {}", how),
                       {.alpha = fault},
                       misreading});
  };
  add(evidence.options.alpha == Alpha::straight
          ? "the image is premultiplied. If it is a framebuffer saved as it is, check it with "
            "--alpha premultiplied."
          : "the image has straight alpha. If it is meant to, check it with --alpha straight "
            "(Alpha::straight).",
      AlphaFault::none, Misreading::other_alpha);
  for (const AlphaFault fault : {AlphaFault::multiplied_twice, AlphaFault::multiplied_twice_rgba,
                                 AlphaFault::added_light_lost})
    add("colour is multiplied by alpha twice. Blend with (ONE, ONE_MINUS_SRC_ALPHA).", fault);
  add("sheets are not premultiplied, but are blended as if they were.",
      AlphaFault::straight_texels);
  add("sheets are filtered with straight alpha. Premultiply them before uploading.",
      AlphaFault::multiplied_late);
  add("the shader writes straight colour, but it is blended as premultiplied.",
      AlphaFault::straight_output);
  guesses.push_back({Cause::alpha_channel,
                     "only the alpha channel is wrong. Look at the blend factors for alpha, and at "
                     "whether the target has one.",
                     {},
                     Misreading::any_alpha});
}

void add_offset_guesses(std::vector<Guess>& guesses) {
  for (const double y : {0.0, 0.5, -0.5}) {
    for (const double x : {0.0, 0.5, -0.5}) {
      if (x == 0 && y == 0) continue;
      guesses.push_back({Cause::half_pixel_offset,
                         fmt::format("a half-pixel offset: everything is drawn ({:+}, {:+}) pixels "
                                     "off. Pixel centres are at +0.5.",
                                     x, y),
                         {.pixel_offset = {x, y}}});
      for (const bool late : {false, true}) {
        guesses.push_back({Cause::half_texel_offset,
                           fmt::format("a half-texel offset: sheets are sampled ({:+}, {:+}) "
                                       "texels off. Texel centres are at +0.5.",
                                       x, y),
                           {.texel_offset = {x, y}, .offset_after_clamp = late}});
      }
    }
  }
}

void add_shader_guesses(std::vector<Guess>& guesses) {
  const auto edit = [&](Cause cause, const char* description, void (*change)(Material&)) {
    guesses.push_back({cause, description, {.edit = change}});
  };
  guesses.push_back({Cause::key_on_lower_mip,
                     "the key is applied on a lower mip. A keyed material always samples mip 0.",
                     {.key_on_lower_mip = true}});
  guesses.push_back({Cause::tint_before_key,
                     "the tint is applied before the key. Key the raw sample first.",
                     {.tint_before_key = true}});
  edit(Cause::v_up_inverted, "v_up is inverted: the top light and the shade have changed places.",
       [](Material& m) { m.v_up = !m.v_up; });
  edit(Cause::no_mirroring, "there is no mirroring: flip_chance is ignored.",
       [](Material& m) { m.flip_chance = 0; });
  edit(Cause::cell_bleeding,
       "texels bleed in from the next cell. Clamp taps to the cell's outermost texel centres.",
       [](Material& m) { m.edge = Edge::sheet; });
  edit(Cause::inset_ignored, "inset is ignored, so the rim of each cell shows.",
       [](Material& m) { m.inset = 0; });
  edit(Cause::sheet_upside_down, "each tile is upside down: v = 0 is the top of its cell.",
       [](Material& m) { m.flip_y = !m.flip_y; });
  edit(Cause::wrong_filter, "the sampler's filter is nearest where it should be linear.",
       [](Material& m) { m.filter = Filter::nearest; });
  edit(Cause::wrong_filter, "the sampler's filter is linear where it should be nearest.",
       [](Material& m) { m.filter = Filter::linear; });
  edit(Cause::no_mipmaps, "only mip 0 is sampled.", [](Material& m) { m.mipmap = Mipmap::none; });
  guesses.push_back({Cause::different_hash,
                     "a different hash: tiles are drawn well, but with other variants or "
                     "mirroring. Look at the hash, seed and tile_origin."});
  guesses.push_back(
      {Cause::mip_seams,
       "mip seams at tile edges. Take derivatives of the coordinates before they wrap.",
       {.mip_seams = true}});
}

void add_missing_guesses(const Scene& scene, const std::vector<Suspect>& suspects,
                         std::vector<Guess>& guesses) {
  const auto add = [&](const std::string& what, std::vector<int> draws) {
    std::ranges::sort(draws);
    guesses.push_back(
        {Cause::missing_draw, "a missing draw: " + what, {.missing_draws = std::move(draws)}});
  };
  std::vector<int> all, mostly_wrong;
  for (const Suspect& suspect : suspects) {
    if (suspect.draw < 0) continue;
    if (all.size() < kMostMissingTried) {
      add(fmt::format(
              "draws[{}]{} is not there.", suspect.draw,
              suspect.material.empty() ? "" : fmt::format(" (material \"{}\")", suspect.material)),
          {suspect.draw});
    }
    all.push_back(suspect.draw);
    if (suspect.wrong_pixels * 10 > suspect.visible_pixels) mostly_wrong.push_back(suspect.draw);
  }
  if (all.size() < 2) return;
  const std::string& name = scene.draws[all[0]].material_name;
  std::vector<int> named, every;
  for (int draw = 0; draw < std::ssize(scene.draws); ++draw) {
    if (scene.draws[draw].material_name == name) named.push_back(draw);
    every.push_back(draw);
  }
  if (!name.empty()) add(fmt::format("nothing with the material \"{}\" is there.", name), named);
  add("nothing at all is drawn.", every);
  add(fmt::format("none of the {} draws at fault is there.", all.size()), all);
  add(fmt::format("{} of the draws at fault are not there.", mostly_wrong.size()), mostly_wrong);
}

std::vector<Guess> usual_guesses(const Evidence& evidence, const std::vector<Suspect>& suspects) {
  std::vector<Guess> guesses = {
      {Cause::flipped_vertically,
       "the image is flipped vertically. OpenGL reads the bottom row "
       "first: use --bottom-up (RawLayout::bottom_up) for such a capture, and for no other.",
       {},
       Misreading::flipped},
      {Cause::red_blue_swapped,
       "red and blue are swapped. Use --format bgra, the extension .bgra or ChannelOrder::bgra for "
       "a BGRA capture, and for no other.",
       {},
       Misreading::swapped}};
  add_missing_guesses(evidence.scene, suspects, guesses);
  add_color_guesses(evidence, guesses);
  add_alpha_guesses(evidence, guesses);
  add_offset_guesses(guesses);
  add_shader_guesses(guesses);
  return guesses;
}

// The bytes after one more sRGB conversion, which may have been done before they were rounded.
Colors converted(Colors bytes, Misreading how) {
  const SrgbTables& srgb = srgb_tables();
  const auto convert = [&](float byte) {
    const double value = std::clamp(byte / 255.0, 0.0, 1.0);
    return static_cast<float>(how == Misreading::encoded ? srgb.nearest_byte(value)
                                                         : std::round(srgb_to_linear(value) * 255));
  };
  for (int i = 0; i < 3; ++i) {
    bytes.low[i] = convert(bytes.low[i] - 0.5F) - 1;
    bytes.high[i] = convert(bytes.high[i] + 0.5F) + 1;
  }
  return bytes.clamped();
}

class Trial {
 public:
  Trial(const Evidence& evidence, const Precision& precision, const Guess& guess)
      : evidence_(evidence),
        guess_(guess),
        model_(evidence.scene, evidence.region, precision, guess.faults) {}

  double share_unexplained(std::span<const glm::ivec2> pixels) const {
    Layers layers;
    const auto count =
        std::ranges::count_if(pixels, [&](glm::ivec2 at) { return !fits(at.x, at.y, layers); });
    return pixels.empty() ? 0 : 1.0 * count / pixels.size();
  }

  // Stops soon after the count passes `enough`.
  std::int64_t count_unexplained(std::int64_t enough) const {
    std::atomic<std::int64_t> count = 0;
    for_each_row(evidence_.region.height, [&](int y, Layers& layers) {
      int in_row = 0;
      for (int x = 0; x < evidence_.region.width && count <= enough; ++x)
        in_row += !fits(x, y, layers);
      count += in_row;
    });
    return count;
  }

 private:
  bool fits(int x, int y, Layers& layers) const {
    if (fits(x, y, layers, Model::kByHash)) return true;
    for (int pick = 0; guess_.cause == Cause::different_hash && pick < model_.pick_count();
         ++pick) {
      if (fits(x, y, layers, pick)) return true;
    }
    return false;
  }

  bool fits(int x, int y, Layers& layers, int pick) const {
    const Region& region = evidence_.region;
    const Misreading misreading = guess_.misreading;
    Rgba actual =
        evidence_.frame.at(x, misreading == Misreading::flipped ? region.height - 1 - y : y);
    if (misreading == Misreading::swapped) std::swap(actual.r, actual.b);
    Alpha alpha = *evidence_.options.alpha;
    if (misreading == Misreading::other_alpha)
      alpha = alpha == Alpha::straight ? Alpha::premultiplied : Alpha::straight;

    Colors bytes = model_.at(region.x + x, region.y + y, layers, pick).bytes;
    if (misreading == Misreading::encoded || misreading == Misreading::decoded)
      bytes = converted(bytes, misreading);
    const auto fits_with = [&](Alpha kind) {
      Vec4 over = excess(actual, in_frame(bytes, actual, kind, evidence_.scene.color_space));
      if (misreading == Misreading::any_alpha) over[3] = 0;
      return sum(over) == 0;
    };
    // A frame that was assumed opaque may have been saved still premultiplied, with faulty alpha.
    return fits_with(alpha) ||
           (guess_.faults.alpha != AlphaFault::none && evidence_.scene.background.a == 1 &&
            fits_with(Alpha::premultiplied));
  }

  const Evidence& evidence_;
  const Guess& guess_;
  Model model_;
};

// Up to kSampleSize of the `count` pixels that are wrong, or right, evenly spread.
std::vector<glm::ivec2> sample_of(const Excess& excess, int width, bool wrong, std::int64_t count) {
  std::vector<glm::ivec2> sample;
  const double stride = std::max(1.0, 1.0 * count / kSampleSize);
  double next = 0;
  for (std::size_t i = 0, seen = 0; i < excess.size(); ++i) {
    if ((excess[i] > 0) != wrong || static_cast<double>(seen++) < next) continue;
    sample.emplace_back(i % width, i / width);
    // Jittered, so that the sample is not one column.
    next = std::floor(stride * (sample.size() + std::fmod(sample.size() * 0.6180339887, 1.0)));
  }
  return sample;
}

}  // namespace

std::vector<Finding> find_causes(const Evidence& evidence, const Precision& precision,
                                 const Excess& excess, const std::vector<Suspect>& suspects) {
  const std::int64_t right = std::ranges::count(excess, 0), wrong = std::ssize(excess) - right;
  if (wrong == 0) return {};
  const auto wrong_sample = sample_of(excess, evidence.region.width, true, wrong);
  const auto right_sample = sample_of(excess, evidence.region.width, false, right);
  const auto enough = static_cast<std::int64_t>((1 - kLeastExplained) * wrong);
  const std::int64_t far_out = wrong - std::ranges::count(excess, 1);

  std::vector<Finding> findings;
  for (const Guess& guess : usual_guesses(evidence, suspects)) {
    const auto earlier = std::ranges::find(findings, guess.cause, &Finding::cause);
    if (earlier != findings.end() && earlier->explained == 1) continue;
    const bool solved = std::ranges::count(findings, 1.0, &Finding::explained) > 0;
    if (guess.is_loose() && (solved || far_out < kLeastForLooseGuess)) continue;
    const Trial trial(evidence, precision, guess);
    if (trial.share_unexplained(wrong_sample) > 2 * (1 - kLeastExplained) ||
        trial.share_unexplained(right_sample) * right > 0.01 * right + wrong)
      continue;
    const std::int64_t left = trial.count_unexplained(enough);
    if (left > enough) continue;
    const Finding finding{guess.cause, guess.description, 1 - 1.0 * left / wrong};
    if (earlier == findings.end()) {
      findings.push_back(finding);
    } else if (finding.explained > earlier->explained) {
      *earlier = finding;
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::explained);
  if (!findings.empty() && findings[0].explained == 1)
    std::erase_if(findings, [](const Finding& finding) { return finding.explained < 1; });
  return findings;
}

}  // namespace tileref::bounds

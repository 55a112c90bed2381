#include <fmt/core.h>
#include <tileref/base/detail/text.h>
#include <tileref/oracle/capture.h>
#include <tileref/oracle/report.h>

#include "earlier_pass.h"
#include "input.h"
#include "mask.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lowercase(path.extension().string());
}

bool is_raw(const CheckCommand& command) {
  const auto is_one_of = [extension = extension_of(command.image)](auto... names) {
    return ((extension == names) || ...);
  };
  if (is_one_of(".png", ".bmp", ".tga", ".jpg", ".jpeg", ".gif")) return false;
  return is_one_of(".rgba", ".bgra", ".raw", ".bin") || command.stride > 0 ||
         !command.format.empty();
}

Image load_frame(const CheckCommand& command, const Region& region) {
  const bool is_bgra =
      command.format.empty() ? extension_of(command.image) == ".bgra" : command.format == "bgra";
  const ChannelOrder order = is_bgra ? ChannelOrder::bgra : ChannelOrder::rgba;
  if (is_raw(command))
    return load_raw(command.image,
                    {region.width, region.height, order, command.stride, command.bottom_up});
  if (command.stride > 0)
    throw Error(command.image + ": --stride is for bare bytes, not image files");
  Image frame = load_image(command.image);
  if (!is_bgra && !command.bottom_up) return frame;
  return read_raw(std::as_bytes(frame.pixels()),
                  {frame.width(), frame.height(), order, 0, command.bottom_up});
}

// Image formats have straight alpha. Bare bytes are a framebuffer's, unless they are just what
// `tileref render` writes.
Alpha alpha_of(const CheckCommand& command, const Scene& scene, const Image& frame,
               CheckOptions options) {
  if (!command.alpha.empty())
    return command.alpha == "straight" ? Alpha::straight : Alpha::premultiplied;
  if (!is_raw(command)) return Alpha::straight;
  options.shader = ShaderKind::exact;
  options.alpha = Alpha::straight;
  options.diagnose = false;
  const bool is_picture = scene.background.a < 1 && check(scene, frame, options).passed;
  return is_picture ? Alpha::straight : Alpha::premultiplied;
}

// Also makes the page, if one is wanted.
Verdict judge(const CheckCommand& command, std::string& page) {
  const Input input(command.input);
  const Image frame = load_frame(command, input.region);
  const Mask mask(command.mask);
  std::optional<ShaderKind> shader;
  if (!command.shader.empty())
    shader = command.shader == "float" ? ShaderKind::floating : ShaderKind::exact;
  CheckOptions options{
      .shader = shader,
      .profile = command.profile == "usual" ? Profile::usual : Profile::vulkan_minimum,
      .region = input.region,
      .ignore = mask.parts,
      .mask = mask.image};
  Verdict verdict = with_context(input.path, [&] {
    options.alpha = alpha_of(command, input.scene, frame, options);
    return check(input.scene, frame, options);
  });
  if (!command.report.empty()) page = html_report(input.scene, frame, verdict);
  return verdict;
}

}  // namespace

ExitCode run(const CheckCommand& command) {
  OutputGuard guard;
  guard.protect_with_its_files(command.input.path);
  for (const std::string& image : {command.image, command.mask.image}) guard.protect(image);
  for (const std::string& output : {command.report, command.junit})
    remove_earlier_pass(output, guard);
  if (!command.report.empty()) guard.reserve(command.report, "--report");
  if (!command.junit.empty()) guard.admit({command.junit}, "--junit");

  TestCase result{command.image};
  std::string page;
  // An error is recorded too, or CI would read the last run's file.
  try {
    result.verdict = judge(command, page);
    // Checked this late so that a broken scene, which has no page, still gets its JUnit error.
    if (!page.empty()) {
      guard.check({command.report});
      write_file(command.report, page);
    }
  } catch (const Refusal&) {
    throw;
  } catch (const Error& error) {
    result.error = error.what();
  } catch (const std::bad_alloc&) {
    result.error = "out of memory";
  }
  if (page.empty() && has_mark(command.report, kPageMark)) guard.remove(command.report);
  if (!command.junit.empty()) write_file(command.junit, junit_report({&result, 1}));
  if (!result.error.empty()) throw Error(result.error);
  fmt::print("{}", command.json ? json_report(result.verdict) : text_report(result.verdict));
  if (!command.json && !command.report.empty()) say("Report: {}", command.report);
  return result.verdict.passed ? kSuccess : kImagesDiffer;
}

}  // namespace tileref::cli

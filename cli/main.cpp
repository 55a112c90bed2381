// The command line's grammar and help. CLI11 is slow to compile, so the commands do not see it.
#include <fmt/core.h>
#include <tileref/base/detail/process.h>
#include <tileref/scene/detail/engines.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "commands.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

std::string check_scale(const std::string& text) {
  const double scale = std::strtod(text.c_str(), nullptr);
  return scale > 0 && scale <= 1e6 ? "" : "must be a number above 0, up to 1000000, not " + text;
}

CLI::Option* add_choice(CLI::App& app, const char* name, std::string& value, const char* help,
                        const std::vector<std::string>& names) {
  return app.add_option(name, value, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->option_text("NAME");
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* name, Number& value, const char* help,
                        int lowest, int highest) {
  return app.add_option(name, value, help)->check(CLI::Range(lowest, highest))->option_text("N");
}

void add_argument(CLI::App& app, const char* name, std::string& value, const char* help) {
  app.add_option(name, value, help)->required()->type_name("");
}

// What `check` and `suite` hold a frame to.
template <class Command>
void add_contract(CLI::App& app, Command& command) {
  add_choice(app, "--shader", command.shader,
             "exact, or float for an ordinary float shader (the default with an engine)",
             {"exact", "float"});
  add_choice(app, "--profile", command.profile, "For float: usual (the default) or vulkan-minimum",
             {"usual", "vulkan-minimum"});
  add_choice(app, "--alpha", command.alpha,
             "straight (the default for image files) or premultiplied (for bare bytes)",
             {"straight", "premultiplied"});
}

// tmxrasterizer's flags, and a few more.
void describe(CLI::App& app, MapArguments& map) {
  const auto option = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)
        ->group("Maps")
        ->option_text(type)
        ->allow_extra_args(false);
  };
  const auto flag = [&](const char* name, bool& value, const char* help) {
    app.add_flag(name, value, help)->group("Maps");
  };
  const std::vector<std::string> engines(kEngineNames.begin(), kEngineNames.end());
  const auto set_engine = [&map](const std::string& name) {
    map.overrides.engine =
        static_cast<Engine>(std::ranges::find(kEngineNames, name) - kEngineNames.begin());
  };
  app.add_option_function<std::string>(
         "--engine", set_engine, "Draw as sdl2, sfml, love, godot3, pixi or phaser does by default")
      ->transform(CLI::IsMember(engines, CLI::ignore_case))
      ->option_text("NAME");
  MapOptions& chosen = map.options;
  const CLI::Range side(1, 1 << 30);
  option("-s,--scale", map.scale, "FACTOR", "Scale the map")->check(check_scale);
  option("-t,--tilesize", map.tile_size, "PIXELS", "Scale a cell to this size; overrides --scale")
      ->check(side);
  option("--size", map.size, "PIXELS", "Shrink it to fit a square; overrides both")->check(side);
  option("--bounds", map.bounds, "map|content",
         "The map's own canvas, or the box around what is drawn")
      ->transform(CLI::IsMember({"map", "content"}, CLI::ignore_case));
  flag("--no-smoothing", map.no_smoothing, "Scale by taking the nearest pixel");
  app.add_flag("-a,--anti-aliasing")
      ->description("Accepted, and changes nothing: shapes are not drawn")
      ->group("Maps");
  option("--level", map.part.level, "NAME", "Only this LDtk level, or this map of a Tiled world");
  option("--world", map.part.world, "NAME", "This world of an LDtk project (default: the first)");
  flag("--ignore-visibility", chosen.ignore_visibility, "Draw hidden layers too");
  option("--hide-layer", chosen.hide_layers, "NAME", "Leave out a layer or group; may be repeated");
  option("--show-layer", chosen.show_layers, "NAME", "Draw only such layers; may be repeated");
  option("--hide-object", chosen.hide_objects, "NAME", "Leave out such objects; may be repeated");
  option("--show-object", chosen.show_objects, "NAME", "Draw only such objects; may be repeated");
  flag("--hide-tile-layers", chosen.hide_tile_layers, "Leave out tile layers");
  flag("--hide-object-layers", chosen.hide_object_layers, "Leave out object and entity layers");
  flag("--hide-image-layers", chosen.hide_image_layers, "Leave out image layers");
  option("--advance-animations", map.time, "MS", "Show animated tiles at this time")
      ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 53));
}

void describe_options(CLI::App& app, InputArguments& input) {
  app.add_option("--region", input.region, "Draw only these pixels of the canvas")
      ->delimiter(',')
      ->expected(4)
      ->allow_extra_args(false)
      ->option_text("X,Y,W,H");
  app.add_option("--background", input.background,
                 "Replace the background: '#rrggbb', '#rrggbbaa' or none")
      ->type_name("COLOR");
  describe(app, input.map);
}

void describe(CLI::App& app, InputArguments& input) {
  add_argument(app, "INPUT", input.path,
               "A scene (.json), or a map: .tmx, .tmj, .json, .world or .ldtk");
  describe_options(app, input);
}

void describe(CLI::App& app, BackendArguments& backend) {
  add_choice(app, "--backend", backend.name,
             "fast (the default), reference, gl or vulkan; all give the same bytes",
             {"fast", "reference", "gl", "vulkan"});
  add_number(app, "--threads", backend.threads,
             "Threads for the fast back end (default: one per core)", 0, 1024);
  app.add_option("--instruction-set", backend.instruction_set,
                 "One of those that 'tileref info' lists (default: the best)")
      ->type_name("NAME");
}

void describe(CLI::App& app, MaskArguments& mask) {
  app.add_option("--ignore", mask.ignore, "Leave out these pixels; may be repeated")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("X,Y,W,H");
  app.add_option("--mask", mask.image,
                 "Leave out what is painted in this image, on black or on transparency")
      ->option_text("IMAGE");
}

void describe(CLI::App& app, RenderCommand& command) {
  app.add_option("PATHS", command.paths,
                 "INPUT OUTPUT, or INPUT... FOLDER. An output is .png, .jpg, .bmp, .tga or .rgba, "
                 "or - for standard output")
      ->required()
      ->option_text(" ");
  describe_options(app, command.input);
  describe(app, command.backend);
  add_choice(app, "--compress", command.compress, "fast (the default), or best for a smaller PNG",
             {"fast", "best"})
      ->option_text("EFFORT");
  add_choice(app, "--format", command.format,
             "For a folder or standard output: png (the default), jpg, bmp, tga or rgba",
             {"png", "jpg", "jpeg", "bmp", "tga", "rgba"});
  app.add_option("--pyramid", command.pyramid,
                 "In place of OUTPUT, write DIR/z/x/y.png for web map viewers")
      ->type_name("DIR")
      ->excludes("--format");
  add_number(app, "--frames", command.frames,
             "Write N frames of its animations, as NAME0.png and so on", 0, 1'000'000)
      ->group("Maps")
      ->excludes("--pyramid");
  app.add_option("--frame-duration", command.frame_duration, "The time between them (default: 100)")
      ->check(CLI::Range(0, 1'000'000'000))
      ->option_text("MS")
      ->group("Maps");
  app.add_option("--shard", command.shard, "Do only part I, from 1 to N, of a batch or a pyramid")
      ->option_text("I/N");
  app.footer(
      "Examples:\n"
      "  tileref render street.json corner.png --region 0,0,640,360 --background none\n"
      "  tileref render maps/*.tmx pictures/\n"
      "  tileref render world.tmx --pyramid tiles --shard 3/8");
}

void describe(CLI::App& app, DiffCommand& command) {
  add_argument(app, "A", command.a, "An image");
  add_argument(app, "B", command.b, "The image to compare it with");
  describe(app, command.mask);
  app.add_option("-o,--output", command.picture,
                 "Write a picture of the differences: yellow is one step, red 64 or more")
      ->type_name("FILE");
  app.add_flag("--json", command.json, "Print the result as JSON");
  app.footer("Exits with 0 if every byte of every pixel is equal, 1 if not, and 2 on an error.");
}

void describe(CLI::App& app, CheckCommand& command) {
  describe(app, command.input);
  add_argument(app, "IMAGE", command.image,
               "The frame to judge: an image file, or bare bytes (.rgba, .bgra, .raw, .bin)");
  add_contract(app, command);
  describe(app, command.mask);
  add_choice(app, "--format", command.format, "The order of a pixel's bytes: rgba or bgra",
             {"rgba", "bgra"});
  add_number(app, "--stride", command.stride, "Bytes from one row of bare bytes to the next", 1,
             1 << 30);
  app.add_flag("--bottom-up", command.bottom_up, "The last row comes first, as from glReadPixels");
  app.add_option("--report", command.report, "Write a page with the pictures and the diagnosis")
      ->option_text("FILE.html");
  app.add_option("--junit", command.junit, "Write the verdict as JUnit XML")->option_text("FILE");
  app.add_flag("--json", command.json, "Print the verdict as JSON");
  app.footer(
      "Example:\n  tileref check street.json frame.png --shader float --report report.html\n"
      "Exits with 0 if the image passes, 1 if not, and 2 on an error.");
}

void describe(CLI::App& app, RecordCommand& command) {
  add_argument(app, "DIR", command.folder, "The folder for N.json, its sheets, and N.png");
  app.add_option("PROGRAM", command.program, "After --, an SDL2 program and its arguments")
      ->required()
      ->option_text(" ");
  add_number(app, "--frames", command.frames,
             "Which of the frames that it presents, counted from 1", 1, 1'000'000'000)
      ->required()
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("N,N...");
  app.footer(
      "Example:\n  tileref record frames --frames 20,60 -- ./game --level 2\n"
      "  tileref check frames/60.json frames/60.png\n"
      "The program is ended after the last frame.");
}

void describe(CLI::App& app, ExplainCommand& command) {
  add_argument(app, "INPUT", command.input.path, "A scene file or a map");
  describe(app, command.input.map);
  app.add_option("PIXEL", command.pixel, "From the canvas's top left")
      ->required()
      ->delimiter(',')
      ->expected(2)
      ->option_text("X,Y");
  app.add_flag("--json", command.json, "Print the explanation as JSON");
  app.footer("Example:\n  tileref explain street.json 640,360");
}

void describe(CLI::App& app, BenchCommand& command) {
  describe(app, command.input);
  describe(app, command.backend);
  add_number(app, "--frames", command.frames, "Frames to time (default: a second's worth)", 1,
             10'000'000);
  app.add_flag("--json", command.json,
               R"(Print {"best_ms": ..., "median_ms": ..., "frames": ...})");
  app.footer(
      "A frame is prepare, clear and draw. Only sheets and buffers are kept between frames.");
}

void describe(CLI::App& app, ExportCommand& command) {
  describe(app, command.input);
  add_argument(app, "DIR", command.folder, "The folder to write to");
  app.footer(
      "Writes the draw records, bins and mips, the pixels to expect, and the shader as\n"
      "GLSL, SPIR-V, HLSL, MSL and WGSL. export.json lists them.");
}

void describe(CLI::App& app, SuiteCommand& command) {
  CLI::Option* folder =
      app.add_option("DIR", command.folder,
                     "Write the scenes, their sheets and the pictures to expect here")
          ->type_name("");
  app.add_flag("--exports", command.exports, "Also write an export of each scene")->needs(folder);
  CLI::Option* check =
      app.add_option("--check", command.captures,
                     "Judge a capture of each scene: NAME.png, .bmp, .tga, .rgba or .bgra")
          ->option_text("FOLDER");
  const std::size_t first_for_check = app.get_options().size();
  add_contract(app, command);
  app.add_flag("--bottom-up", command.bottom_up, "Captures have their last row first");
  add_number(app, "--row-alignment", command.row_alignment,
             "Bare rows are padded to a multiple of N bytes", 1, 65536);
  app.add_option("--reports", command.reports, "Write NAME.html here for each wrong frame")
      ->option_text("FOLDER");
  app.add_flag("--json", command.json, "Print the results as JSON");
  app.add_option("--junit", command.junit, "Write the results as JUnit XML")->option_text("FILE");
  const std::vector<CLI::Option*> options = app.get_options();
  for (CLI::Option* option : std::span(options).subspan(first_for_check)) option->needs(check);
  app.footer(
      "Example:\n  tileref suite suite\n  tileref suite --check captures --shader float\n"
      "A missing capture fails. Exits with 0 if all pass, 1 if not, and 2 on an error.");
}

void describe(CLI::App& app, SpritesCommand& command) {
  add_argument(app, "DIR", command.folder, "A folder of images");
  app.add_option("--ids", command.ids, "The record of ids (default: DIR/sprite_ids.json)")
      ->type_name("FILE");
  app.add_option("--atlas", command.atlas, "The atlas to write (default: DIR/atlas.png)")
      ->type_name("FILE");
  app.add_option("--header", command.header, "The header to write (default: DIR/sprites.h)")
      ->type_name("FILE");
  app.add_option("--namespace", command.name_space, "The header's namespace (default: sprites)")
      ->type_name("NAME");
  add_number(app, "--padding", command.padding, "Clear pixels between sprites (default: 1)", 0,
             256);
  app.footer("Keep the record of ids under version control: it is what keeps them the same.");
}

void describe(CLI::App& /*app*/, InfoCommand& /*command*/) {}

void describe(CLI::App& app, CompletionCommand& command) {
  add_choice(app, "SHELL", command.shell, "bash, zsh or fish", {"bash", "zsh", "fish"})
      ->required()
      ->option_text(" ");
  app.footer("Example:\n  source <(tileref completion bash)");
}

// CLI11 takes a leading zero for octal, but scripts pad decimal numbers with them.
void read_as_decimal(CLI::Option& option) {
  if (!option.get_type_name().starts_with("INT")) return;
  option.transform([](const std::string& text) {
    return text.substr(std::min(text.find_first_not_of('0'), text.size() - 1));
  });
}

template <class Command>
void add_command(CLI::App& app, const char* name, const char* summary, ExitCode& exit_code) {
  const auto command = std::make_shared<Command>();
  CLI::App& subcommand = *app.add_subcommand(name, summary)->footer("");
  describe(subcommand, *command);
  for (CLI::Option* option : subcommand.get_options()) read_as_decimal(*option);
  subcommand.callback([command, &exit_code] { exit_code = run(*command); });
}

ExitCode parse_and_run(int argc, char** argv) {
  CLI::App app("Renders 2D tile scenes on the CPU, to the same bytes as the tile shader on a GPU.",
               "tileref");
  app.set_version_flag("--version", "tileref " TILEREF_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return CLI::FailureMessage::simple(failed, {error.get_name(), printable(error.what())});
  });
  app.footer(
      "'tileref COMMAND --help' describes a command.\n"
      "Exit codes: 0 on success or a match, 1 where images differ, 2 on any error.");
  ExitCode exit_code = kSuccess;
  add_command<RenderCommand>(app, "render", "Render a scene to a picture", exit_code);
  add_command<CheckCommand>(app, "check", "Say whether a GPU's frame is right, and if not, why",
                            exit_code);
  add_command<RecordCommand>(app, "record", "Write frames of an unmodified SDL2 game as scenes",
                             exit_code);
  add_command<ExplainCommand>(app, "explain", "Follow the shader through one pixel", exit_code);
  add_command<DiffCommand>(app, "diff", "Compare two images, with no tolerance", exit_code);
  add_command<BenchCommand>(app, "bench", "Time the frames of a scene", exit_code);
  add_command<ExportCommand>(app, "export",
                             "Write what another engine needs to draw a scene exactly", exit_code);
  add_command<SuiteCommand>(app, "suite", "Write the conformance suite, or check captures of it",
                            exit_code);
  add_command<SpritesCommand>(app, "sprites", "Give a folder of images ids, an atlas and a header",
                              exit_code);
  add_command<InfoCommand>(app, "info", "Show the version, instruction set, threads and back ends",
                           exit_code);
  add_command<CompletionCommand>(app, "completion", "Print a shell's completion script", exit_code);
  if (argc > 1 && std::string_view(argv[1]) == "--complete") {
    fmt::print("{}", complete(app, std::vector<std::string>(argv + 2, argv + argc)));
    return kSuccess;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kFailure;
  }
  if (!app.get_subcommands().empty()) return exit_code;
  fmt::print(stderr, "{}", app.help());
  return kFailure;
}

}  // namespace
}  // namespace tileref::cli

int main(int argc, char** argv) {
  try {
    tileref::handle_signals();
    const auto exit_code = tileref::cli::parse_and_run(argc, argv);
    if (std::fflush(stdout) == 0 && !std::ferror(stdout)) return exit_code;
    std::perror("tileref: standard output: cannot write");
  } catch (const std::bad_alloc&) {
    std::fputs("tileref: out of memory\n", stderr);
  } catch (const std::exception& error) {
    tileref::cli::tell("{}", error.what());
  }
  return tileref::cli::kFailure;
}

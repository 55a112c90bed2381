// Writes the list of a material's properties into the JSON Schema and the manual.
// usage: describe_materials ROOT [--check]; with --check it only says whether they are up to date.
#include <fmt/format.h>
#include <tileref/base/detail/files.h>
#include <tileref/base/error.h>
#include <tileref/scene/detail/properties.h>

#include <climits>
#include <vector>

namespace tileref {
namespace {

struct Description {
  std::string fallback;  // as JSON
  std::string schema;    // the members that say which values are valid
  std::string values;    // the same for the manual, where the meaning does not say
};

std::string in_words(const Range& range) {
  return fmt::format("{}{:.0f} to {}{:.10g}", range.open & Range::kLow ? "above " : "", range.low,
                     range.open & Range::kHigh ? "below " : "", range.high);
}

std::string number_schema(const char* type, const Range& range) {
  return fmt::format(R"("type": "{}", "{}": {:.10g}, "{}": {:.10g})", type,
                     range.open & Range::kLow ? "exclusiveMinimum" : "minimum", range.low,
                     range.open & Range::kHigh ? "exclusiveMaximum" : "maximum", range.high);
}

std::string defined_as(const char* name) {
  return fmt::format(R"("allOf": [{{"$ref": "#/definitions/{}"}}])", name);
}

Description describe(double value, const Range& range) {
  return {fmt::to_string(value), number_schema("number", range), in_words(range)};
}

Description describe(int value, const Range& range) {
  return {fmt::to_string(value), number_schema("integer", range), in_words(range)};
}

Description describe(const Color& color, const Range& range) {
  return {fmt::format("[{}, {}, {}]", color.r, color.g, color.b),
          defined_as(range.high == kGain.high ? "bright_color" : "color"),
          "a colour, " + in_words(range)};
}

template <class Enum, std::size_t kCount>
Description describe(Enum value, const std::array<std::string_view, kCount>& names) {
  return {fmt::format(R"("{}")", names[static_cast<std::size_t>(value)]),
          fmt::format(R"("enum": ["{}"{}])", fmt::join(names, R"(", ")"),
                      std::is_same_v<Enum, KeyMode> ? ", 0, 1, 2" : ""),
          fmt::format("`{}`", fmt::join(names, "`, `"))};
}

Description describe(bool value) {
  return {fmt::to_string(value), defined_as("flag"), "true, false"};
}

Description describe(std::uint32_t seed) {
  return {fmt::to_string(seed), number_schema("integer", {INT_MIN, UINT_MAX})};
}

Description describe(glm::ivec2 pair) {
  return {fmt::format("[{}, {}]", pair.x, pair.y),
          fmt::format(R"("type": "array", "minItems": 2, "maxItems": 2, "items": {{{}}})",
                      number_schema("integer", {INT_MIN, INT_MAX}))};
}

Description describe(const Sheet& /*none*/) {
  return {"null", R"("type": ["string", "null"], "minLength": 1)"};
}

template <class Rectangle>
Description describe(const std::optional<Rectangle>& /*none*/) {
  return {
      "null",
      R"("type": ["array", "null"], "minItems": 4, "maxItems": 4, "items": {"type": "number"})"};
}

// Replaces what lies between the two marks. Returns whether the file was right as it was.
bool update(const std::filesystem::path& path, std::string_view start, std::string_view end,
            const std::string& text, bool only_checks) {
  std::string whole = read_file(path);
  const std::size_t mark = whole.find(start), from = mark + start.size(),
                    to = whole.find(end, from);
  if (mark == whole.npos || to == whole.npos)
    throw Error(fmt::format("{}: it lacks this text: {}", path.string(), start));
  if (whole.substr(from, to - from) == text) return true;
  if (!only_checks) write_file(path, whole.replace(from, to - from, text));
  fmt::print("{}: {}\n", path.string(), only_checks ? "out of date; run ./dev format" : "updated");
  return false;
}

bool update_all(const std::filesystem::path& root, bool only_checks) {
  std::vector<std::string> names, properties, rows;
  const Material defaults;
  describe_each_property(defaults, [&](const char* name, const auto& value, const char* meaning,
                                       const auto&... rule) {
    const auto [fallback, schema, values] = describe(value, rule...);
    names.emplace_back(name);
    properties.push_back(fmt::format(R"(        "{}": {{"description": "{}", "default": {}, {}}})",
                                     name, meaning, fallback, schema));
    rows.push_back(fmt::format("| `{}` | `{}` | {} | {} |", name, fallback, values, meaning));
  });
  const std::filesystem::path schema = root / "scene/file/scene.schema.json";
  const bool has_properties =
      update(schema, "\"$comment\": \"Generated from properties.h.\",\n      \"properties\": {\n",
             "\n      }", fmt::to_string(fmt::join(properties, ",\n")), only_checks);
  const bool has_names = update(schema, R"("material_key": {"enum": [")", R"("]})",
                                fmt::to_string(fmt::join(names, R"(", ")")), only_checks);
  const bool has_rows =
      update(root / "docs/scene-file.md",
             "| property | default | values | meaning |\n| --- | --- | --- | --- |\n", "\n\n",
             fmt::to_string(fmt::join(rows, "\n")), only_checks);
  return has_properties && has_names && has_rows;
}

}  // namespace
}  // namespace tileref

int main(int argc, char** argv) try {
  const bool only_checks = argc == 3 && argv[2] == std::string_view("--check");
  if (argc != 2 && !only_checks) throw tileref::Error("usage: describe_materials ROOT [--check]");
  return tileref::update_all(argv[1], only_checks) || !only_checks ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

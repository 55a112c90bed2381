#include <fmt/format.h>
#include <tileref/oracle/export.h>
#include <tileref/oracle/suite.h>

#include "cli/commands.h"
#include "cli/outputs.h"

namespace tileref::cli {
namespace {

void write(const SuiteCommand& command) {
  const std::filesystem::path folder = command.folder;
  write_suite(folder);
  if (command.exports) {
    for (const auto& [name, purpose, scene] : conformance_suite())
      write_export(prepare(scene), folder / "exports" / name);
  }
  if (!command.json)
    fmt::print("wrote {} scenes to {}\n", conformance_suite().size(), command.folder);
}

void print_text(const std::vector<TestCase>& results, std::size_t failed) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& [name, verdict, error] = results[i];
    if (!error.empty()) {
      fmt::print("{}: FAIL: {}\n", name, error);
    } else if (!verdict.passed) {
      fmt::print("{} ({}):\n{}\n", name, conformance_suite()[i].purpose, text_report(verdict));
    }
  }
  fmt::print("{}: {} of {} scenes pass\n", failed == 0 ? "PASS" : "FAIL", results.size() - failed,
             results.size());
}

ExitCode check_captures(const SuiteCommand& command) {
  SuiteOptions options{
      .shader = command.shader == "float" ? ShaderKind::floating : ShaderKind::exact,
      .profile = command.profile == "usual" ? Profile::usual : Profile::vulkan_minimum,
      .bottom_up = command.bottom_up,
      .row_alignment = command.row_alignment,
      .reports = command.reports};
  if (!command.alpha.empty())
    options.alpha = command.alpha == "straight" ? Alpha::straight : Alpha::premultiplied;
  remove_earlier_pass(command.junit);
  std::vector<TestCase> results;
  try {
    results = check_suite(*command.captures, options);
  } catch (const Error& error) {
    // An error is recorded too, or CI would read the last run's file.
    const TestCase whole{.name = "suite", .error = error.what()};
    if (!command.junit.empty()) write_file(command.junit, junit_report({&whole, 1}));
    throw;
  }
  if (!command.junit.empty()) write_file(command.junit, junit_report(results));
  const auto failed =
      std::ranges::count_if(results, [](const TestCase& one) { return !one.verdict.passed; });
  if (command.json) {
    fmt::print("{}", suite_json_report(results));
  } else {
    print_text(results, failed);
  }
  return failed == 0 ? kSuccess : kImagesDiffer;
}

}  // namespace

ExitCode run(const SuiteCommand& command) {
  if (command.folder.empty() && !command.captures)
    throw Error("suite: give a folder to write the suite to, or --check and a folder of captures");
  if (!command.folder.empty()) write(command);
  return command.captures ? check_captures(command) : kSuccess;
}

}  // namespace tileref::cli

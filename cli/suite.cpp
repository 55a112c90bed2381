#include <fmt/format.h>
#include <tileref/gpu/detail/export_files.h>
#include <tileref/oracle/detail/guarded.h>
#include <tileref/oracle/suite.h>

#include "commands.h"
#include "earlier_pass.h"
#include "terminal.h"

namespace tileref::cli {
namespace {

// Each group is written together.
std::vector<std::vector<FixedFile>> files_to_write(const SuiteCommand& command) {
  if (command.folder.empty()) return {};
  const std::filesystem::path folder = command.folder;
  std::vector<std::vector<FixedFile>> groups;
  for (FixedFile& file : suite_files(folder)) groups.push_back({std::move(file)});
  if (command.exports) {
    for (const auto& [name, purpose, scene] : conformance_suite())
      groups.push_back(export_files(prepare(scene), folder / "exports" / name));
  }
  return groups;
}

void print_text(const std::vector<TestCase>& results, std::size_t failed) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& [name, verdict, error] = results[i];
    if (!error.empty()) {
      say("{}: FAIL: {}", name, error);
    } else if (!verdict.passed) {
      fmt::print("{} ({}):\n{}\n", name, conformance_suite()[i].purpose, text_report(verdict));
    }
  }
  fmt::print("{}: {} of {} scenes pass\n", failed == 0 ? "PASS" : "FAIL", results.size() - failed,
             results.size());
}

SuiteOptions options_of(const SuiteCommand& command) {
  SuiteOptions options{
      .shader = command.shader == "float" ? ShaderKind::floating : ShaderKind::exact,
      .profile = command.profile == "usual" ? Profile::usual : Profile::vulkan_minimum,
      .bottom_up = command.bottom_up,
      .row_alignment = command.row_alignment,
      .reports = command.reports};
  if (!command.alpha.empty())
    options.alpha = command.alpha == "straight" ? Alpha::straight : Alpha::premultiplied;
  return options;
}

ExitCode check_captures(const SuiteCommand& command, OutputGuard& guard) {
  std::vector<TestCase> results;
  try {
    results = check_suite(*command.captures, options_of(command), guard);
  } catch (const Refusal&) {
    throw;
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
  OutputGuard guard;
  remove_earlier_pass(command.junit, guard);
  // Before the captures are protected, as the suite's own pictures may stand in for them.
  const auto groups = files_to_write(command);
  for (const auto& group : groups) admit_files(group, "the suite", guard);
  if (command.captures) guard_suite_check(*command.captures, options_of(command), guard);
  if (!command.junit.empty()) guard.admit({command.junit}, "--junit");

  for (const auto& group : groups) write_together(group);
  if (!groups.empty() && !command.json)
    say("wrote {} scenes to {}", conformance_suite().size(), command.folder);
  return command.captures ? check_captures(command, guard) : kSuccess;
}

}  // namespace tileref::cli

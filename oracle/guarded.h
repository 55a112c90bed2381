// Private: the oracle's writing, in steps, for a caller that has inputs and outputs of its own.
#pragma once

#include <tileref/oracle/suite.h>
#include <tileref/scene/prepare.h>

#include "scene/fixed_files.h"

namespace tileref {

/// What write_export and write_suite write, in their order.
std::vector<FixedFile> export_files(const Prepared& prepared, const std::filesystem::path& folder);
std::vector<FixedFile> suite_files(const std::filesystem::path& folder);

/// Protects the captures, and reserves the names that check_suite may write pages to.
void guard_suite_check(const std::filesystem::path& captures, const SuiteOptions& options,
                       OutputGuard& guard);
/// check_suite, after guard_suite_check.
std::vector<TestCase> check_suite(const std::filesystem::path& captures,
                                  const SuiteOptions& options, OutputGuard& guard);

}  // namespace tileref

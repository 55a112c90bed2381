// Private: the oracle's writing, in steps, for a caller that has inputs and outputs of its own.
#pragma once

#include <tileref/oracle/suite.h>
#include <tileref/scene/detail/fixed_files.h>

namespace tileref {

/// What write_suite writes, in its order.
std::vector<FixedFile> suite_files(const std::filesystem::path& folder);

/// Protects the captures, and reserves the names that check_suite may write pages to.
void guard_suite_check(const std::filesystem::path& captures, const SuiteOptions& options,
                       OutputGuard& guard);
/// check_suite, after guard_suite_check.
std::vector<TestCase> check_suite(const std::filesystem::path& captures,
                                  const SuiteOptions& options, OutputGuard& guard);

}  // namespace tileref

#include "tests/support/float_kernels.hpp"

namespace gridlens {
namespace {

std::vector<std::string> backends() {
  std::vector<std::string> names{"cuda", "sim"};
  for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
    names.push_back(fmt::format("cpu_{}", hwy::TargetName(target)));
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Every, FloatKernels, testing::ValuesIn(backends()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens

#include "tests/support/float_kernels.hpp"

namespace gridlens {

std::vector<std::string> every_backend() {
  std::vector<std::string> names{"cuda", "sim"};
  for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
    names.push_back(fmt::format("cpu_{}", hwy::TargetName(target)));
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Every, FloatKernels, testing::ValuesIn(every_backend()),
                         [](const auto& test) { return test.param; });

}  // namespace gridlens

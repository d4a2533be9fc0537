#include "app/lab/answer_kernel.hpp"

namespace gridlens {

std::shared_ptr<const Image> AnswerKernel::result(const std::shared_ptr<const Image>& picture,
                                                  const Settings& settings,
                                                  const std::stop_token& stop) {
  constexpr std::size_t kMostKnown = 24;
  constexpr i64 kLargestKept = 1 << 20;  // But for the latest.
  const std::scoped_lock lock(mutex_);
  for (const Known& known : known_) {
    if (known.steps == settings.steps && (known.picture == picture || *known.picture == *picture)) {
      return known.result;
    }
  }
  std::shared_ptr<const Image> made;
  try {
    made = run(picture, settings.steps, stop);
  } catch (const KernelFault& fault) {
    const std::string where =
        fault.kind == Fault::kCompile
            ? "does not compile"
            : fmt::format("fails at {} × {}", picture->width(), picture->height());
    throw AnswerError(fmt::format("the answer's kernel {}: {}{}", where,
                                  fault.line > 0 ? fmt::format("line {}: ", fault.line) : "",
                                  fault.what()));
  }
  if (!made) return made;
  const auto is_large = [](const Known& one) { return one.picture->size().area() > kLargestKept; };
  const Known latest{picture, settings.steps, made};
  if (is_large(latest)) std::erase_if(known_, is_large);
  if (known_.size() == kMostKnown) known_.pop_front();
  known_.push_back(latest);
  return made;
}

std::shared_ptr<const Image> AnswerKernel::run(const std::shared_ptr<const Image>& picture,
                                               const Steps& steps, const std::stop_token& stop) {
  const auto fail_on = [](const Diagnostic& found, Fault kind) {
    throw KernelFault(kind, found.text, found.line);
  };
  if (!kernel_) {
    kernel_ = UserKernel::compile(std::make_shared<KernelProcess>(backend_), source_, stop);
  }
  if (!kernel_) return nullptr;
  for (const Diagnostic& found : kernel_->build.diagnostics) {
    if (found.error) fail_on(found, Fault::kCompile);
  }
  if (kernel_->build.makes_array()) {
    throw AnswerError(
        "the answer's kernel makes an array, and not a picture: name its --exercise in its place");
  }
  // It shares the cores with the students' kernels.
  constexpr float kAllowance = 4;
  UserBackend backend(kernel_->within(kAllowance * time_limit_));
  backend.load(picture);
  const auto made = std::make_shared<Image>();
  if (!backend.run_checked(backend.plan(kernel_->running({steps})), stop, *made)) return nullptr;
  if (const Diagnostic* const race = find_fault(backend.notes().warnings, Fault::kRace)) {
    fail_on(*race, Fault::kRace);
  }
  return made;
}

}  // namespace gridlens

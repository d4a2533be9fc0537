#include "gpu/core/support/temporary.hpp"

#include <mutex>
#include <set>
#include <utility>

#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::set<fs::path> paths;
};

/// It is never destroyed, as an interrupt may come while the program exits.
Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

void discard(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

}  // namespace

Temporary::Temporary(const std::function<fs::path()>& create) {
  const std::scoped_lock lock(registry().mutex);
  path_ = *registry().paths.insert(create()).first;
}

Temporary::~Temporary() {
  const std::scoped_lock lock(registry().mutex);
  if (registry().paths.erase(path_) > 0) discard(path_);
}

void Temporary::keep_as(const fs::path& target) {
  const std::scoped_lock lock(registry().mutex);
  std::error_code error;
  fs::rename(path_, target, error);
  if (error) throw Error(error.message());
  registry().paths.erase(std::exchange(path_, {}));
}

void Temporary::remove_all() {
  registry().mutex.lock();
  for (const fs::path& path : registry().paths) discard(path);
}

}  // namespace gridlens

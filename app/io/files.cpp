#include "app/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "gpu/core/error.hpp"
#include "gpu/core/parse.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw Error(std::generic_category().message(errno)); }

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags) : number_(open(path.c_str(), flags | O_CLOEXEC)) {
    if (number_ < 0) throw_errno();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

void require_plain_file(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder");
  if (!S_ISREG(status.st_mode)) throw Error("it is not a regular file");
}

}  // namespace

MappedFile::MappedFile(const fs::path& path) {
  const Descriptor file(path, O_RDONLY | O_NONBLOCK);  // A pipe must not block the window.
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_errno();
  require_plain_file(status);
  if (status.st_size == 0) throw Error("the file is empty");
  size_ = static_cast<std::size_t>(status.st_size);
  data_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (data_ == MAP_FAILED) throw_errno();
}

MappedFile::~MappedFile() { munmap(data_, size_); }

void write_file(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) require_plain_file(old);
  if (exists && access(path.c_str(), W_OK) != 0) throw_errno();
  const fs::path target = exists ? fs::canonical(path) : path;  // Through a link, not over it.

  const fs::path partial = claim_new_file(target.parent_path() / ".gridlens.part");
  try {
    const Descriptor file(partial, O_WRONLY);
    if (exists) fchmod(file.get(), old.st_mode & 0777U);
    while (!bytes.empty()) {
      const ssize_t written = write(file.get(), bytes.data(), bytes.size());
      if (written < 0) throw_errno();
      bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    if (fsync(file.get()) != 0 || rename(partial.c_str(), target.c_str()) != 0) throw_errno();
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

void save_text(const fs::path& path, std::string_view text) {
  naming("save", path, [&] { write_file(path, text); });
}

std::string extension_of(const fs::path& path) { return normalised(path.extension().string()); }

void require_extension(const fs::path& path, const std::vector<std::string>& extensions) {
  if (std::ranges::count(extensions, extension_of(path)) > 0) return;
  throw UsageError(fmt::format("cannot save '{}': the name must end in {}", path.string(),
                               fmt::join(extensions, " or ")));
}

fs::path claim_new_file(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2;; ++number) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) {
      close(file);
      return path;
    }
    if (errno != EEXIST) throw_errno();
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
}

}  // namespace gridlens

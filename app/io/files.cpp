#include "app/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/support/temporary.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno() { throw Error(std::generic_category().message(errno)); }

void require_plain_file(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) throw Error("it is a folder");
  if (!S_ISREG(status.st_mode)) throw Error("it is not a regular file");
}

Stamp stamp_in(const struct stat& status) {
  return {status.st_ino, status.st_size,
          (status.st_ctim.tv_sec * 1'000'000'000) + status.st_ctim.tv_nsec};
}

Stamp stamp_for_reading(const Descriptor& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_errno();
  require_plain_file(status);
  if (status.st_size == 0) throw Error("the file is empty");
  return stamp_in(status);
}

void write_all(const Descriptor& file, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const std::string_view rest = bytes.substr(done);
    const ssize_t written = pwrite(file.get(), rest.data(), rest.size(), static_cast<off_t>(done));
    if (written < 0) throw_errno();
    done += static_cast<std::size_t>(written);
  }
}

int duplicate(const Descriptor& file) { return fcntl(file.get(), F_DUPFD_CLOEXEC, 0); }

/// What a link leads to, even if that does not exist yet.
fs::path through_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored); ++links) {
    if (links == kMostLinks) throw Error(std::generic_category().message(ELOOP));
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Tags, comments and access lists. Those that the user may not set are left out.
void copy_extended_attributes(const fs::path& from, const Descriptor& to) {
  constexpr std::size_t kMostBytes = 1 << 16;  // Linux's limit, for the list and for a value.
  std::string names(kMostBytes, '\0');
  std::string value(kMostBytes, '\0');
  const ssize_t listed = listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name < names.data() + listed;
       name += std::strlen(name) + 1) {
    const ssize_t length = getxattr(from.c_str(), name, value.data(), value.size());
    if (length >= 0) fsetxattr(to.get(), name, value.data(), static_cast<std::size_t>(length), 0);
  }
}

/// Room is taken first, so that a full disk leaves the old bytes.
void write_in_place(const fs::path& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  const auto length = static_cast<off_t>(bytes.size());
  if (length > 0 && fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, length) != 0 &&
      errno != EOPNOTSUPP) {
    throw_errno();
  }
  write_all(file, bytes);
  if (ftruncate(file.get(), length) != 0 || fsync(file.get()) != 0) throw_errno();
}

}  // namespace

std::optional<Stamp> stamp_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return stamp_in(status);
}

Descriptor::Descriptor(int number) : number_(number) {
  if (number_ < 0) throw_errno();
}

Descriptor::~Descriptor() { close(number_); }

bool Descriptor::empty() const { return lseek(number_, 0, SEEK_END) <= 0; }

Descriptor Descriptor::holding(std::string_view bytes) {
  const Descriptor file(memfd_create("gridlens", MFD_CLOEXEC));
  write_all(file, bytes);
  return Descriptor(duplicate(file));
}

// Without O_NONBLOCK, a pipe would be waited for before it could be refused.
InputFile::InputFile(const fs::path& path)
    : file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
      stamp_(stamp_for_reading(file_)) {}

InputFile::InputFile(const Descriptor& open)
    : file_(duplicate(open)), stamp_(stamp_for_reading(file_)) {}

std::string InputFile::neutral_path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

i64 InputFile::read(std::size_t offset, void* buffer, std::size_t length) const noexcept {
  return pread(file_.get(), buffer, length, static_cast<off_t>(offset));
}

std::string InputFile::part(std::size_t offset, std::size_t length) const {
  std::string bytes(std::min(length, size() - std::min(offset, size())), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const i64 more = read(offset + done, &bytes[done], bytes.size() - done);
    if (more < 0) throw_errno();
    if (more == 0) bytes.resize(done);
    done += static_cast<std::size_t>(more);
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) require_plain_file(old);
  if (exists && access(path.c_str(), W_OK) != 0) throw_errno();
  const fs::path target = through_links(path);

  Temporary partial([&] { return claim_new_file(target.parent_path() / ".gridlens.part"); });
  const Descriptor file(open(partial.path().c_str(), O_WRONLY | O_CLOEXEC));
  if (exists) {
    // Only root can give a new file to someone else, so another user's file is written in place.
    if (fchown(file.get(), old.st_uid, old.st_gid) != 0 && errno == EPERM &&
        old.st_uid != geteuid()) {
      write_in_place(target, bytes);
      return;
    }
    fchmod(file.get(), old.st_mode & 0777U);
    copy_extended_attributes(target, file);
  }
  write_all(file, bytes);
  if (fsync(file.get()) != 0) throw_errno();
  partial.keep_as(target);
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one == "-" ? "/dev/stdin" : one, other, ignored);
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

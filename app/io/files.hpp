// Whole files in and out. Errors give the cause; the caller adds the name.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "gpu/core/error.hpp"

namespace gridlens {

/// A file's bytes, mapped, so that reading only a header costs only a header.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Replaces a file all at once: after a failure the old one is intact, and no new one is left.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Likewise, with the file's name in any failure.
void save_text(const std::filesystem::path& path, std::string_view text);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws a UsageError unless a file that is to be saved ends in one of these.
void require_extension(const std::filesystem::path& path,
                       const std::vector<std::string>& extensions);

/// Creates an empty file STEM.EXT, or else STEM-2.EXT and so on, and returns its path.
std::filesystem::path claim_new_file(const std::filesystem::path& wanted);

/// Runs `work`, and puts the file's name into any failure.
template <class Work>
auto naming(std::string_view verb, const std::string& name, Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(fmt::format("cannot {} '{}': there is not enough memory", verb, name));
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("cannot {} '{}': {}", verb, name, error.what()));
  }
}

}  // namespace gridlens

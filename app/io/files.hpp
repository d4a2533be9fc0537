// Whole files in and out. Errors give the cause; the caller adds the name.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/core/pixels/view.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

/// It differs whenever a file or a folder has been changed or replaced.
struct Stamp {
  u64 inode = 0;
  i64 bytes = 0;
  i64 changed_ns = 0;
  bool operator==(const Stamp&) const = default;
};

/// Nothing if there is no such file.
std::optional<Stamp> stamp_of(const std::filesystem::path& path);

class Descriptor {
 public:
  /// Takes what open() or the like has returned, and throws if that failed.
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  /// A file that lives in memory and has no name, to be read from its start.
  static Descriptor holding(std::string_view bytes);

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool empty() const;

 private:
  int number_;
};

/// A file to read. It is never mapped: another program that cut it short would end this one.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  explicit InputFile(const Descriptor& open);

  [[nodiscard]] const Stamp& stamp() const { return stamp_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(stamp_.bytes); }
  /// For a library that opens files itself. It holds nothing of the file's real name.
  [[nodiscard]] std::string neutral_path() const;

  /// Reads as pread() does, on any thread.
  i64 read(std::size_t offset, void* buffer, std::size_t length) const noexcept;
  /// So many bytes, or as many as there are.
  [[nodiscard]] std::string part(std::size_t offset, std::size_t length) const;
  [[nodiscard]] std::string first(std::size_t length) const { return part(0, length); }
  [[nodiscard]] std::string all() const { return first(size()); }

 private:
  Descriptor file_;
  Stamp stamp_;
};

/// Replaces a file all at once: after a failure the old one is intact, and no new one is left.
/// The owner, the mode and the extended attributes stay, and so does a link that leads to it.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// By any links. `one` may be - for standard input.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// write_file, with the file's name in any failure.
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

// Checked reading of what users store, scenes and recordings. Every error names its key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/documents/json.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/settings.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

struct KeyError : Error {
  KeyError(const std::string& path, std::string_view cause);
  std::string key;  ///< As in view.zoom or cells[3].block.
};

/// A value in a document, which must outlive it.
class Field {
 public:
  explicit Field(const Json& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view cause) const { throw KeyError(path_, cause); }

  /// The table's member, if it has one.
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  [[nodiscard]] Field operator[](const std::string& key) const;
  /// Fails if the table has a key that is not one of these.
  void allow_only(const std::vector<std::string>& keys) const;
  /// Fails unless the table's format version is one that this program reads.
  void require_version(int newest) const;

  [[nodiscard]] bool is_list() const { return value_->is_array(); }
  [[nodiscard]] bool is_false() const { return *value_ == false; }
  [[nodiscard]] std::size_t length() const;
  [[nodiscard]] Field item(std::size_t index) const;

  /// A string or a number, or a list of them joined, as it would be typed after a flag.
  [[nodiscard]] std::string text(std::string_view separator = ",") const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] i64 integer(i64 least, i64 most) const;
  [[nodiscard]] int small_integer(int least, int most) const {
    return static_cast<int>(integer(least, most));
  }
  [[nodiscard]] double number(double least, double most) const;
  /// The position of the text among `names`.
  [[nodiscard]] std::size_t choice(std::span<const char* const> names) const;
  /// "WxH" or [W, H], within the limits of a picture.
  [[nodiscard]] Size size() const;
  /// A table with the flags' names and values. Further groups are a list of such tables: its member
  /// `then`, or else the one that is given.
  [[nodiscard]] Settings settings(const std::optional<Field>& then = {}) const;

  /// Hands `parse` the text, and puts the key into its errors.
  template <class Parse>
  [[nodiscard]] auto parsed(Parse parse, std::string_view separator = ",") const {
    const std::string typed = text(separator);
    try {
      return parse(typed);
    } catch (const Error& error) {
      fail(error.what());
    }
  }

 private:
  [[nodiscard]] std::string path_to(const std::string& key) const;
  [[nodiscard]] const Json& table() const;
  void assign(const char* key, const Parameter& p, std::size_t group, Settings& settings) const;

  const Json* value_;
  std::string path_;
};

/// The table that Field::settings reads.
Json to_json(const Settings& settings);

/// An Error gives the line.
Json parse_json(const std::string& text);

/// A file's bytes or, for builtin:NAME, those of that file in a folder of the assets.
std::string read_document(const std::string& name, std::string_view folder,
                          std::string_view extension, std::size_t most_bytes);

inline constexpr std::string_view kBuiltin = "builtin:";

/// builtin:NAME for each file of a folder of the assets.
std::vector<std::string> builtin_names(std::string_view folder);

}  // namespace gridlens

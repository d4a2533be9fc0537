#include "app/documents/fields.hpp"

#include <fmt/format.h>

#include "app/documents/nesting.hpp"
#include "app/io/files.hpp"
#include "assets/embedded.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/pixels/image.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {

KeyError::KeyError(const std::string& path, std::string_view cause)
    : Error(path.empty() ? std::string(cause) : fmt::format("{}: {}", path, cause)), key(path) {}

std::string Field::path_to(const std::string& key) const {
  return path_.empty() ? key : path_ + '.' + key;
}

const Json& Field::table() const {
  if (!value_->is_object()) fail("it must be a table of keys and values");
  return *value_;
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!table().contains(key)) return std::nullopt;
  return Field(value_->at(key), path_to(key));
}

Field Field::operator[](const std::string& key) const {
  if (const auto member = find(key)) return *member;
  throw KeyError(path_to(key), "this key is missing");
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& member : table().items()) {
    if (std::ranges::count(keys, member.key()) > 0) continue;
    throw KeyError(path_to(member.key()),
                   fmt::format("there is no such key here, only {}", fmt::join(keys, ", ")));
  }
}

void Field::require_version(int newest) const {
  if (!find("version")) {
    throw KeyError("version", fmt::format("this key is missing; the format's is {}", newest));
  }
  const Field version = (*this)["version"];
  if (const int number = version.small_integer(1, 1'000'000); number > newest) {
    version.fail(
        fmt::format("format {} is from a newer gridlens; this one reads up to {}", number, newest));
  }
}

std::size_t Field::length() const {
  if (!is_list()) fail("it must be a list");
  return value_->size();
}

Field Field::item(std::size_t index) const {
  if (index >= length()) fail(fmt::format("it must have at least {} values", index + 1));
  return Field(value_->at(index), fmt::format("{}[{}]", path_, index));
}

std::string Field::text(std::string_view separator) const {
  const auto word = [&](const Json& value) {
    if (value.is_structured() || value.is_null()) fail("it must be a text or a number");
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  if (!is_list()) return word(*value_);
  std::vector<std::string> words;
  for (const Json& value : *value_) words.push_back(word(value));
  return fmt::format("{}", fmt::join(words, separator));
}

bool Field::boolean() const {
  if (!value_->is_boolean()) fail("it must be true or false");
  return value_->get<bool>();
}

i64 Field::integer(i64 least, i64 most) const {
  const std::string typed = text();
  const Json value = value_->is_string() && typed.find_first_of("[{") == std::string::npos
                         ? Json::parse(typed, nullptr, false)
                         : *value_;
  if (!value.is_number_integer() || value.get<double>() < static_cast<double>(least) ||
      value.get<double>() > static_cast<double>(most)) {
    fail(fmt::format("'{}' is not a whole number from {} to {}", typed, least, most));
  }
  return value.get<i64>();
}

double Field::number(double least, double most) const {
  return parsed([&](const std::string& typed) {
    return parse_decimal(typed, static_cast<float>(least), static_cast<float>(most));
  });
}

std::size_t Field::choice(std::span<const char* const> names) const {
  return parsed([&](const std::string& typed) { return parse_choice(typed, names); });
}

Size Field::size() const { return parsed(parse_picture_size, "x"); }

Settings Field::settings(const std::optional<Field>& then) const {
  std::vector<Field> groups{*this};
  const std::optional<Field> own = find("then");
  if (own && then) own->fail("the further groups are here and in [[then]]: keep them in one place");
  if (const std::optional<Field>& list = own ? own : then) {
    if (!list->is_list()) {
      list->fail("it must be a list of tables: write [[then]], with two brackets");
    }
    if (list->length() >= kMaxGroups) {
      list->fail(fmt::format("there may be at most {} groups", kMaxGroups));
    }
    for (std::size_t i = 0; i < list->length(); ++i) groups.push_back(list->item(i));
  }
  Settings settings;
  std::vector<std::string> keys;
  for (const Parameter& p : parameters()) {
    std::vector<const char*> spellings{p.name};
    spellings.insert(spellings.end(), p.aliases.begin(), p.aliases.end());
    for (const char* const key : spellings) {
      keys.emplace_back(key);
      for (std::size_t group = 0; group < groups.size(); ++group) {
        groups[group].assign(key, p, group, settings);
      }
    }
  }
  for (const Field& group : std::span(groups).subspan(1)) group.allow_only(keys);
  keys.emplace_back("then");
  allow_only(keys);
  for (std::size_t i = 0; const Group& group : settings.steps.groups()) {
    if (const auto problem = group.region_problem()) groups[i]["region"].fail(*problem);
    ++i;
  }
  return settings;
}

void Field::assign(const char* key, const Parameter& p, std::size_t group,
                   Settings& settings) const {
  const auto field = find(key);
  if (!field || (p.value_name == nullptr ? !field->boolean() : field->is_false())) return;
  field->parsed([&](const std::string& typed) { Assignment{&p, typed, group}.apply(settings); },
                p.separator);
}

Json to_json(const Settings& settings) {
  Json first = Json::object();
  Json further = Json::array();
  for (const auto& [p, value, group] : to_assignments(settings)) {
    Json& table = group == 0 ? first : further[group - 1];
    const Json number = Json::parse(value, nullptr, false);
    table[p->name] = number.is_number_integer() ? number : Json(value);
    if (p->value_name == nullptr) table[p->name] = true;
  }
  if (!further.empty()) first["then"] = further;
  return first;
}

Json parse_json(const std::string& text) {
  require_modest_shape(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("{:.200}", message.substr(message.find("] ") + 2)));
  }
}

std::vector<std::string> builtin_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const Embedded& file : embedded_files()) {
    const std::filesystem::path path(file.name);
    if (path.parent_path() == folder) names.push_back(std::string(kBuiltin) + path.stem().string());
  }
  return names;
}

std::string read_document(const std::string& name, std::string_view folder,
                          std::string_view extension, std::size_t most_bytes) {
  if (name.starts_with(kBuiltin)) {
    const auto bytes =
        embedded(fmt::format("{}/{}{}", folder, name.substr(kBuiltin.size()), extension));
    if (!bytes.empty()) return std::string(bytes);
    throw Error(fmt::format("it is not one of {}", fmt::join(builtin_names(folder), ", ")));
  }
  const InputFile file(name);
  if (file.size() > most_bytes) {
    throw Error(fmt::format("it is larger than the limit of {} MiB", most_bytes >> 20));
  }
  std::string bytes = file.all();
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw Error("line 1: it is saved as UTF-16, and must be UTF-8");
  }
  return bytes;
}

}  // namespace gridlens

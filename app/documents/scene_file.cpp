#include "app/documents/scene_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "app/documents/assignment_table.hpp"
#include "app/documents/nesting.hpp"
#include "app/io/files.hpp"
#include "app/io/samples/samples.hpp"
#include "assets/embedded.hpp"
#include "gpu/analysis/replay.hpp"
#include "gpu/core/plan.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/filters/tone/tone.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::size_t kMostBytes = 1 << 20;
constexpr const char* kLessonsFolder = "assets/lessons";

constexpr std::array kWords{
    std::pair{"title", &SceneWords::title},       std::pair{"caption", &SceneWords::caption},
    std::pair{"question", &SceneWords::question}, std::pair{"answer", &SceneWords::answer},
    std::pair{"topic", &SceneWords::topic},       std::pair{"reading", &SceneWords::reading}};

bool is_path(std::string_view name) { return !is_sample(name) && !name.starts_with(kBuiltin); }

std::string file_in(const Field& field, const fs::path& folder) {
  const std::string name = field.text();
  if (name.empty()) field.fail("it must name a file");
  return is_path(name) ? (folder / name).lexically_normal().string() : name;
}

/// A file in or under the scene's folder is named from there, so that the two can move together.
std::string name_from(const fs::path& folder, const std::string& name) {
  if (!is_path(name)) return name;
  const fs::path path = fs::absolute(name).lexically_normal();
  const fs::path relative = path.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

// NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth.
Json to_json(const toml::node& node) {
  if (const toml::table* const table = node.as_table()) {
    Json members = Json::object();
    for (const auto& [key, value] : *table) members[std::string(key.str())] = to_json(value);
    return members;
  }
  if (const toml::array* const list = node.as_array()) {
    Json items = Json::array();
    for (const toml::node& item : *list) items.push_back(to_json(item));
    return items;
  }
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const number = node.as_integer()) return number->get();
  if (const auto* const number = node.as_floating_point()) return number->get();
  if (const auto* const truth = node.as_boolean()) return truth->get();
  return {};
}

/// As Pass::name gives it.
std::string parse_pass(std::string_view text) {
  check_pass_name(trimmed(text));
  return normalised(text);
}

std::vector<std::string> parse_controls(std::string_view text) {
  std::vector<const char*> known(kControlNames.begin(), kControlNames.end());
  for (const Filter* const filter : all_filters()) known.push_back(filter->name);
  std::vector<std::string> names;
  for (const std::string& name : split(text, ",")) {
    if (!name.empty()) names.emplace_back(known[parse_choice(name, known)]);
  }
  return names;
}

void read_view(const Field& view, Scene& scene) {
  view.allow_only({"zoom", "centre", "overlays", "inspector", "tab", "pass", "block_index", "warp",
                   "gpu", "registers", "model_sms", "exposure", "errors", "layer", "playing",
                   "controls", "stage", "elements"});
  Look& look = scene.look;
  if (const auto zoom = view.find("zoom"); zoom && normalised(zoom->text()) != "fit") {
    scene.zoom = zoom->number(kMinZoom, kMaxZoom);
  }
  if (const auto centre = view.find("centre")) {
    constexpr double kFar = 1e6;
    if (centre->length() != 2) centre->fail("it must be [x, y]");
    if (!scene.zoom) centre->fail("it needs a zoom other than fit");
    scene.centre = {centre->item(0).number(-kFar, kFar), centre->item(1).number(-kFar, kFar)};
  }
  if (const auto field = view.find("overlays")) look.overlays = field->parsed(parse_overlays);
  if (const auto field = view.find("controls")) look.controls = field->parsed(parse_controls);
  if (const auto field = view.find("inspector")) look.inspector = field->boolean();
  if (const auto field = view.find("tab")) {
    look.tab = static_cast<Tab>(field->choice(kTabNames));
  }
  if (const auto field = view.find("pass")) look.pass = field->parsed(parse_pass);
  if (const auto field = view.find("block_index")) look.warp.block = field->parsed(parse_index);
  if (const auto field = view.find("warp")) look.warp.warp = field->small_integer(0, kWarpSize - 1);
  if (const auto field = view.find("gpu")) look.gpu = field->parsed(parse_gpu);
  if (const auto field = view.find("registers")) {
    look.registers = field->small_integer(1, kMaxRegisters);
  }
  if (const auto field = view.find("model_sms")) look.model_sms = field->small_integer(1, kMaxSms);
}

void read_barriers(const Field& view, Look& look) {
  constexpr int kMost = 1 << 20;
  if (const auto field = view.find("stage")) look.stage = field->small_integer(1, kMost) - 1;
  if (const auto field = view.find("elements")) look.elements = field->small_integer(1, kMost);
}

/// Scenes of gridlens 0.1 have the exposure in their view, where it came after all the steps, and
/// not after the user's kernel.
void migrate_exposure(const Field& field, Scene& scene) {
  using namespace filters::tone;
  const Values tone{field.number(-kMaxExposure, kMaxExposure)};
  if (tone == Values{} || !scene.source.empty()) return;
  scene.settings.steps.append({&filter_of<Values>(), true, tone});
}

void read_numbers(const Field& view, Scene& scene) {
  if (const auto field = view.find("exposure")) migrate_exposure(*field, scene);
  if (const auto field = view.find("errors"); field && !field->is_false()) {
    scene.look.errors = static_cast<ErrorUnit>(field->choice(kErrorUnitNames));
  }
  if (const auto field = view.find("layer")) scene.cue.layer = field->parsed(parse_layer);
  if (const auto field = view.find("playing")) scene.cue.playing = field->boolean();
}

Scene read_scene(const Field& root, const fs::path& folder) {
  root.require_version(kVersion);
  root.allow_only({"version", "title", "caption", "question", "answer", "topic", "reading",
                   "picture", "size", "recordings", "source", "settings", "then", "pinned", "view",
                   "assignment"});
  Scene scene;
  for (const auto& [key, member] : kWords) {
    if (const auto field = root.find(key)) scene.words.*member = trimmed(field->text(" "));
  }
  if (const auto field = root.find("picture")) scene.picture = file_in(*field, folder);
  if (const auto field = root.find("source")) scene.source = file_in(*field, folder);
  if (const auto field = root.find("size")) scene.size = field->size();
  if (const auto list = root.find("recordings")) {
    if (!list->is_list()) scene.recordings.push_back(file_in(*list, folder));
    for (std::size_t i = 0; list->is_list() && i < list->length(); ++i) {
      scene.recordings.push_back(file_in(list->item(i), folder));
    }
  }
  const Json nothing = Json::object();
  scene.settings = root.find("settings").value_or(Field(nothing)).settings(root.find("then"));
  if (const auto field = root.find("assignment")) read_assignment(*field, folder, scene);
  if (const auto field = root.find("pinned")) scene.pinned = field->settings();
  if (const auto field = root.find("view")) {
    read_view(*field, scene);
    read_barriers(*field, scene.look);
    read_numbers(*field, scene);
  }
  return scene;
}

toml::table parse_toml(const std::string& text) {
  require_modest_shape(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const auto number = static_cast<int>(error.source().begin.line);
    const std::string_view line = line_of(text, number);
    const bool bare = line.find('=') != std::string_view::npos &&
                      line.find_first_of("\"'") == std::string_view::npos;
    throw Error(fmt::format("line {}: {}{}", number, error.description(),
                            bare ? " (a word, or a size such as 8x8, goes in quotes)" : ""));
  }
}

Scene load_scene(const std::string& name) {
  return naming("open", name, [&] {
    const toml::table table = parse_toml(read_document(name, kLessonsFolder, ".toml", kMostBytes));
    try {
      const fs::path folder = is_path(name) ? fs::absolute(name).parent_path() : "";
      Scene scene = read_scene(Field(to_json(table)), folder);
      scene.file = name;
      return scene;
    } catch (const KeyError& error) {
      const toml::node* const node = table.at_path(error.key).node();
      if (node == nullptr) throw;
      throw Error(fmt::format("line {}: {}", node->source().begin.line, error.what()));
    }
  });
}

std::vector<std::string> scenes_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (!hidden && extension_of(entry.path()) == ".toml") names.push_back(entry.path());
  }
  if (names.empty()) throw Error("the folder has no .toml files");
  std::ranges::sort(names, {}, natural_key);
  return names;
}

std::vector<Scene> load_each(const std::vector<std::string>& names) {
  std::vector<Scene> scenes(names.size());
  std::ranges::transform(names, scenes.begin(), load_scene);
  return scenes;
}

Json view_of(const Scene& scene) {
  const Look& look = scene.look;
  Json view{{"zoom", scene.zoom ? Json(tidy(*scene.zoom)) : Json("fit")}};
  if (scene.centre) view["centre"] = {tidy(scene.centre->x), tidy(scene.centre->y)};
  view["overlays"] = Json::array();
  if (look.overlays.timing) view["overlays"].push_back("timing");
  if (look.overlays.grid == true) view["overlays"].push_back("grid");
  if (look.controls) view["controls"] = *look.controls;
  view["inspector"] = look.inspector;
  view["tab"] = name_of(look.tab, kTabNames);
  if (!look.pass.empty()) view["pass"] = look.pass;
  view["block_index"] = {look.warp.block.x, look.warp.block.y};
  view["warp"] = look.warp.warp;
  if (look.stage > 0) view["stage"] = look.stage + 1;
  if (look.elements > 0) view["elements"] = look.elements;
  if (look.gpu) view["gpu"] = kGpuNames.at(*look.gpu);
  if (look.registers > 0) view["registers"] = look.registers;
  if (look.model_sms > 0) view["model_sms"] = look.model_sms;
  if (look.errors) view["errors"] = name_of(*look.errors, kErrorUnitNames);
  if (scene.cue.layer) view["layer"] = *scene.cue.layer;
  if (scene.cue.playing) view["playing"] = *scene.cue.playing;
  return view;
}

/// JSON's strings, numbers and lists are TOML's too, and this keeps the keys in a reader's order.
/// A table's own values must come before the tables in it.
// NOLINTNEXTLINE(misc-no-recursion): a scene's tables are two deep.
std::string to_toml(const Json& table, const std::string& prefix = {}) {
  std::string text;
  for (const auto& [key, value] : table.items()) {
    const std::string path = prefix + key;
    if (value.is_object()) {
      text += fmt::format("\n[{}]\n{}", path, to_toml(value, path + '.'));
    } else if (value.is_array() && !value.empty() && value.front().is_object()) {
      for (const Json& item : value) text += fmt::format("\n[[{}]]\n{}", path, to_toml(item));
    } else {
      text += fmt::format("{} = {}\n", key, value.dump());
    }
  }
  return text;
}

}  // namespace

std::vector<Scene> load_scenes(const std::string& name) {
  std::error_code ignored;
  if (!fs::is_directory(name, ignored)) return {load_scene(name)};
  return load_each(naming("open", name, [&] { return scenes_in(name); }));
}

std::vector<Scene> builtin_lessons() { return load_each(builtin_names(kLessonsFolder)); }

void save_scene(const Scene& scene, const fs::path& path) {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  Json root{{"version", kVersion}};
  for (const auto& [key, member] : kWords) root[key] = scene.words.*member;
  for (const char* const key : {"topic", "reading"}) {
    if (root[key].get<std::string>().empty()) root.erase(key);
  }
  if (!scene.picture.empty()) root["picture"] = name_from(folder, scene.picture);
  if (scene.size) root["size"] = fmt::format("{}x{}", scene.size->width, scene.size->height);
  for (const std::string& name : scene.recordings) {
    root["recordings"].push_back(name_from(folder, name));
  }
  if (!scene.source.empty()) root["source"] = name_from(folder, scene.source);
  root["settings"] = to_json(scene.settings);
  if (root["settings"].contains("then")) {
    const Json further = root["settings"]["then"];
    root["settings"].erase("then");
    root["then"] = further;
  }
  if (scene.pinned) root["pinned"] = to_json(*scene.pinned);
  root["view"] = view_of(scene);
  if (scene.homework) root["assignment"] = to_json(*scene.homework);
  naming("save", path, [&] {
    try {
      write_file(path, to_toml(root));
    } catch (const Json::type_error&) {
      throw Error("a scene is UTF-8, and the name of one of its files is not");
    }
  });
}

Overlays parse_overlays(std::string_view text) {
  constexpr std::array kNames{"timing", "grid", "none"};
  Overlays overlays{false, false};
  for (const std::string& name : split(text.empty() ? "none" : text, ",")) {
    const std::size_t index = parse_choice(name, kNames);
    overlays.timing = overlays.timing || index == 0;
    if (index == 1) overlays.grid = true;
  }
  return overlays;
}

}  // namespace gridlens

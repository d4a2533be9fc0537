#include "ui/platform/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <fribidi.h>
#include <glib.h>
#include <imgui.h>
#include <stb_truetype.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "assets/embedded.hpp"
#include "gpu/core/support/glib_text.hpp"
#include "gpu/core/support/owned.hpp"

namespace gridlens::ui {
namespace {

// Latin, Greek, Cyrillic, punctuation, arrows and a few signs.
constexpr std::array<ImWchar, 15> kGlyphs{0x0020, 0x024F, 0x0370, 0x052F, 0x1E00,
                                          0x1EFF, 0x2010, 0x20BF, 0x2190, 0x2193,
                                          0x2200, 0x2265, 0x2308, 0x230B, 0};

/// One of the system's fonts.
struct Face {
  Owned<GMappedFile, g_mapped_file_unref> file;  ///< Null if Dear ImGui cannot read it.
  int index = 0;
  float height = 1;  ///< From ascent to descent, in ems. That is what Dear ImGui takes a size for.
  std::vector<ImWchar> ranges;

  [[nodiscard]] std::string_view bytes() const {
    return {g_mapped_file_get_contents(file.get()), g_mapped_file_get_length(file.get())};
  }
};

/// Like Dear ImGui's atlas, there is one.
struct Letters {
  bool large_is_needed = false;
  bool large_is_loaded = false;
  std::set<gunichar> asked;
  std::vector<gunichar> lacking;
  std::map<std::pair<std::string, int>, Face> faces;
};

Letters& letters() {
  static Letters all;
  return all;
}

bool plain(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char letter) { return static_cast<unsigned char>(letter) < 128; });
}

/// 0 for a font that cannot be read, as colour and some variable fonts cannot.
float height_in_ems(std::string_view bytes, int index) {
  const auto* const data = reinterpret_cast<const unsigned char*>(bytes.data());
  const int offset = bytes.empty() ? -1 : stbtt_GetFontOffsetForIndex(data, index);
  stbtt_fontinfo font{};
  if (offset < 0 || stbtt_InitFont(&font, data, offset) == 0) return 0;
  return stbtt_ScaleForMappingEmToPixels(&font, 1) / stbtt_ScaleForPixelHeight(&font, 1);
}

Face* open_face(const FcPattern* font) {
  FcChar8* path = nullptr;
  int index = 0;
  FcPatternGetInteger(font, FC_INDEX, 0, &index);
  if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch) return nullptr;
  const auto [entry, is_new] =
      letters().faces.try_emplace({reinterpret_cast<const char*>(path), index & 0xFFFF});
  auto& [key, face] = *entry;
  if (is_new) {
    face.file.reset(g_mapped_file_new(key.first.c_str(), FALSE, nullptr));
    face.index = key.second;
    face.height = face.file ? height_in_ems(face.bytes(), face.index) : 0;
  }
  return face.height > 0 ? &face : nullptr;
}

/// Gives each lacking letter to the first font that has it, in the system's order of preference.
void find_faces() {
  const std::vector<gunichar> lacking = std::exchange(letters().lacking, {});
  if (lacking.empty()) return;
  const Owned<FcPattern, FcPatternDestroy> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")));
  FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  const Owned<FcFontSet, FcFontSetDestroy> sorted(
      FcFontSort(nullptr, wanted.get(), FcFalse, nullptr, &result));
  if (!sorted) return;
  for (const gunichar letter : lacking) {
    for (const FcPattern* const font :
         std::span(sorted->fonts, static_cast<std::size_t>(sorted->nfont))) {
      FcCharSet* has = nullptr;
      FcPatternGetCharSet(font, FC_CHARSET, 0, &has);
      Face* const face = FcCharSetHasChar(has, letter) != 0 ? open_face(font) : nullptr;
      if (face == nullptr) continue;
      face->ranges.resize(std::max<std::size_t>(face->ranges.size(), 1));  // It ends in a 0.
      face->ranges.insert(face->ranges.begin(), 2, static_cast<ImWchar>(letter));
      break;
    }
  }
}

void add_font(std::string_view bytes, float size, const ImWchar* ranges,
              const Face* merged = nullptr) {
  ImFontConfig font;
  font.FontDataOwnedByAtlas = false;
  font.OversampleH = 2;
  font.RasterizerMultiply = 1.15F;
  font.MergeMode = merged != nullptr;
  if (merged != nullptr) font.FontNo = static_cast<decltype(font.FontNo)>(merged->index);
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()),
                                             static_cast<int>(bytes.size()), std::round(size),
                                             &font, ranges);
}

void add_text_font(float size) {
  add_font(embedded("font"), size, kGlyphs.data());
  const float em_size = size / height_in_ems(embedded("font"), 0);
  for (const auto& [key, face] : letters().faces) {
    if (!face.ranges.empty()) {
      add_font(face.bytes(), em_size * face.height, face.ranges.data(), &face);
    }
  }
}

}  // namespace

void load_fonts(float scale) {
  find_faces();
  ImGui::GetIO().Fonts->Clear();
  add_text_font(16 * scale);
  add_font(embedded("mono-font"), 14 * scale, kGlyphs.data());
  letters().large_is_loaded = letters().large_is_needed;
  if (letters().large_is_needed) add_text_font(24 * scale);
}

void need_large_font() { letters().large_is_needed = true; }

void need_letters(std::string_view text) {
  if (plain(text)) return;
  const char* end = nullptr;
  g_utf8_validate_len(text.data(), text.size(), &end);
  for (const char* next = std::to_address(text.begin()); next < end;
       next = g_utf8_next_char(next)) {
    const gunichar letter = g_utf8_get_char(next);
    if (letter < 128 || letter > std::numeric_limits<ImWchar>::max() ||
        !letters().asked.insert(letter).second) {
      continue;
    }
#if IMGUI_VERSION_NUM < 19200
    const bool built_in =
        ImGui::GetFont()->FindGlyphNoFallback(static_cast<ImWchar>(letter)) != nullptr;
#else
    const bool built_in = ImGui::GetFont()->IsGlyphInFont(static_cast<ImWchar>(letter));
#endif
    if (!built_in) letters().lacking.push_back(letter);
  }
}

bool fonts_lack_letters() {
  return !letters().lacking.empty() || letters().large_is_needed != letters().large_is_loaded;
}

std::string legible(std::string_view name) {
  std::string shown(name);
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (plain(shown)) return shown;
  const GlibText valid(g_utf8_make_valid(shown.c_str(), -1));
  const GlibText composed(g_utf8_normalize(valid.get(), -1, G_NORMALIZE_NFC));
  glong count = 0;
  const Owned<gunichar, g_free> logical(g_utf8_to_ucs4_fast(composed.get(), -1, &count));
  std::vector<gunichar> visual(static_cast<std::size_t>(count));
  FriBidiParType direction = FRIBIDI_PAR_LTR;
  if (fribidi_log2vis(logical.get(), static_cast<int>(count), &direction, visual.data(), nullptr,
                      nullptr, nullptr) == 0) {
    return composed.get();
  }
  std::erase_if(visual, [](gunichar letter) { return g_unichar_type(letter) == G_UNICODE_FORMAT; });
  shown =
      visual.empty()
          ? ""
          : GlibText(g_ucs4_to_utf8(visual.data(), std::ssize(visual), nullptr, nullptr, nullptr))
                .get();
  need_letters(shown);
  return shown;
}

}  // namespace gridlens::ui

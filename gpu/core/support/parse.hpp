// Values as people type them, in flags and in the window's fields. Each throws a UsageError.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

std::string_view trimmed(std::string_view text);

/// Lower case, without surrounding space, with × and − as their ASCII twins, and without °.
std::string normalised(std::string_view text);

/// The pieces between separators, without surrounding space. Empty pieces are kept.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Names sort by this as people expect: in any case, and with img2 before img10.
std::string natural_key(std::string_view name);

int parse_integer(std::string_view text, int least, int most);

/// Takes a decimal point or a decimal comma.
template <class Real>
Real parse_decimal(std::string_view text, Real least, Real most);

/// The numbers of a list, between commas or, if there are any, between semicolons.
std::vector<std::string> split_numbers(std::string_view text);

/// A layer's number from 0: any real one, rounded with ties to even, and 0 if that is less.
int parse_layer(std::string_view text);

/// "WxH" of whole numbers, of any value.
Size parse_size(std::string_view text);

/// "WxH" within the limits of a picture.
Size parse_picture_size(std::string_view text);

/// "WxH+X+Y", as region_text writes it. With no corner, it is at the top left.
Region parse_region(std::string_view text);
std::string region_text(const Region& region);

/// "X,Y" of whole numbers from 0, with or without brackets.
Index parse_index(std::string_view text);

/// The position of `text` among `names`.
std::size_t parse_choice(std::string_view text, std::span<const char* const> names);

/// The position among the named GPUs. "RTX 4090" is as good as "rtx4090".
std::size_t parse_gpu(std::string_view text);

}  // namespace gridlens

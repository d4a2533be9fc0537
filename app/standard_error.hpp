// Messages. One that cannot be written is dropped, as there is nowhere to report that.
#pragma once

#include <string_view>

namespace gridlens {

void write_to_stderr(std::string_view text) noexcept;

/// A line that begins with the program's name.
void tell(std::string_view message);

/// Keeps a file that is opened later from taking the number of a standard stream that is closed.
void reserve_standard_streams();

}  // namespace gridlens

#include "ui/widgets/text.hpp"

namespace gridlens::ui {

// In the header, this would compile all of fmt's formatting again for each file.
void Text::write(fmt::string_view format, fmt::format_args arguments) {
  *fmt::vformat_to_n(letters_.data(), letters_.size() - 1, format, arguments).out = '\0';
}

}  // namespace gridlens::ui

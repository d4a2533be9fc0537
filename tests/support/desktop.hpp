// What a file manager and a window manager would do to the one window on a display.
#pragma once

#include <string>

namespace gridlens {

/// By the XDND protocol. The URI is file://…, percent-encoded.
void drop_on_window(const std::string& display, const std::string& uri);

void set_window_minimised(const std::string& display, bool minimised);

/// For programs that start from now on.
void set_monitor_dpi(const std::string& display, int dpi);

}  // namespace gridlens

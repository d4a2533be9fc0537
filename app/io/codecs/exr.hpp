#pragma once

namespace gridlens {

/// Gives OpenEXR its threads and its limits. It must come before any other use of the library.
void start_openexr();

}  // namespace gridlens

// Sweeps and replays as files. Errors name the file, and the key or line.
#pragma once

#include <string>
#include <variant>

#include "gpu/analysis/replay.hpp"

namespace gridlens {

using Recording = std::variant<Sweep, Replay>;

inline constexpr const char* kRecordingsFolder = "assets/recordings";

/// A path, or builtin:NAME.
Recording load_recording(const std::string& name);

std::string to_recording(const Sweep& sweep);
std::string to_recording(const Replay& replay);
std::string to_csv(const Sweep& sweep);

/// As CSV if the name ends so, and else as a recording.
void save_sweep(const Sweep& sweep, const std::string& path);

}  // namespace gridlens

#pragma once

#include <stdexcept>

namespace gridlens {

/// A failure whose message is written for the user. Exit status 1.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A flag or typed value that cannot be used. Exit status 2.
struct UsageError : Error {
  using Error::Error;
};

/// The GPU failed or cannot be used. The CPU can still do the work.
struct GpuError : Error {
  using Error::Error;
};

/// The user's own kernel has failed. The device is as good as before.
struct KernelError : Error {
  using Error::Error;
};

}  // namespace gridlens

// The files of users' kernels. Errors name the file and the cause.
#pragma once

#include "app/io/files.hpp"

namespace gridlens {

struct KernelFile {
  std::string text;  ///< With plain spaces and line ends.
  bool crlf = false;
  std::optional<Stamp> stamp;
};

inline bool names_a_kernel(const std::filesystem::path& path) {
  return extension_of(path) == ".cu";
}

KernelFile load_kernel(const std::string& path);
/// Returns it with its new stamp.
KernelFile save_kernel(const std::string& path, KernelFile file);
/// As the name that is wanted or, if that is taken, as NAME-2.cu and so on. Returns the name.
std::string save_kernel_beside(const std::filesystem::path& wanted, const KernelFile& file);

/// Where the exercises' kernels are kept. It is made if it is not there.
std::filesystem::path lab_folder();

}  // namespace gridlens

#include "app/io/kernel_file.hpp"

#include <glib.h>

#include <boost/algorithm/string/replace.hpp>

#include "app/documents/fields.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {

namespace fs = std::filesystem;

KernelFile load_kernel(const std::string& path) {
  constexpr std::size_t kMostBytes = 1 << 20;
  return naming("open", path, [&] {
    KernelFile file{{}, false, stamp_of(path)};
    if (file.stamp && file.stamp->bytes == 0 && fs::is_regular_file(path)) return file;
    file.text = read_document(fs::absolute(path), {}, {}, kMostBytes);
    if (file.text.find('\0') != std::string::npos) throw Error("it is not text");
    file.crlf = file.text.find("\r\n") != std::string::npos;
    boost::replace_all(file.text, "\r\n", "\n");
    std::ranges::replace(file.text, '\r', '\n');
    file.text = with_plain_spaces(file.text);
    return file;
  });
}

KernelFile save_kernel(const std::string& path, KernelFile file) {
  save_text(path, file.crlf ? boost::replace_all_copy(file.text, "\n", "\r\n") : file.text);
  file.stamp = stamp_of(path);
  return file;
}

std::string save_kernel_beside(const fs::path& wanted, const KernelFile& file) {
  std::string path = naming("save", wanted, [&] { return claim_new_file(wanted); });
  try {
    save_kernel(path, file);
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove(path, ignored);
    throw;
  }
  return path;
}

fs::path lab_folder() {
  fs::path folder = fs::absolute(g_get_user_data_dir()) / "gridlens/lab";
  std::error_code reported_by_the_save;
  fs::create_directories(folder, reported_by_the_save);
  return folder;
}

}  // namespace gridlens

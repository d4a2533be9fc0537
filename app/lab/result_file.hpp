#pragma once

#include "app/io/pictures.hpp"
#include "app/lab/diagnosis/diagnosis.hpp"

namespace gridlens {

/// Makes another program's picture the submission's result. Throws an Error.
inline void load_result(const std::string& path, Submission& submission) {
  const Picture picture = load_picture(path);
  submission.result = picture.image;
  submission.written = nullptr;
  submission.from_file = true;
  submission.array = {};
  submission.jpeg = picture.format == "jpeg";
}

}  // namespace gridlens

// Ownership of what a C library allocates.
#pragma once

#include <memory>

namespace gridlens {

template <auto Release>
struct ReleaseWith {
  template <class Object>
  void operator()(Object* object) const {
    Release(object);
  }
};

template <class Object, auto Release>
using Owned = std::unique_ptr<Object, ReleaseWith<Release>>;

}  // namespace gridlens

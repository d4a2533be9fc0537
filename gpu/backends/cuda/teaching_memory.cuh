// The teaching kernels' loads and stores on a GPU. Each is one instruction, however many fields
// its element has.
#pragma once

#include <bit>
#include <cstring>
#include <type_traits>

#include "gpu/backends/cuda/launchers.hpp"

namespace gridlens {

template <class T>
using WordsOf = std::conditional_t<sizeof(T) == sizeof(u32), u32, uint4>;

template <class T>
__device__ T load(const T* array, int index, Space /*space*/, int /*line*/) {
  const WordsOf<T> words = reinterpret_cast<const WordsOf<T>*>(array)[index];
  T value;
  memcpy(static_cast<void*>(&value), &words, sizeof words);
  return value;
}

template <class T>
__device__ void store(T* array, int index, T value, Space /*space*/, int /*line*/) {
  WordsOf<T> words;
  memcpy(&words, &value, sizeof words);
  reinterpret_cast<WordsOf<T>*>(array)[index] = words;
}

template <class T>
__device__ void skip(const T* /*array*/, Space /*space*/, int /*line*/) {}

}  // namespace gridlens

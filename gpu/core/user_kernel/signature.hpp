// The types of a kernel's parameters, as the compiler itself sees them. It includes nothing, since
// NVRTC and the simulator both put it before a user's source.
#pragma once

// NOLINTBEGIN(modernize-avoid-c-arrays,bugprone-sizeof-expression)
struct GridlensType {
  enum Kind : unsigned char { kSigned, kUnsigned, kFloat, kStruct };

  bool pointer;
  // For a pointer, the rest is of what it points to.
  bool constant;
  Kind kind;
  int bytes;
  int alignment;
};

template <class T, bool kIsStruct = __is_class(T) || __is_union(T)>
struct GridlensTypeOf {
  static constexpr GridlensType kType{
      false, false, T(-1) < T(0) ? GridlensType::kSigned : GridlensType::kUnsigned, sizeof(T),
      alignof(T)};
};

template <GridlensType::Kind kKind, int kBytes, int kAlignment = kBytes>
struct GridlensPlainType {
  static constexpr GridlensType kType{false, false, kKind, kBytes, kAlignment};
};
template <class T>
struct GridlensTypeOf<T, true> : GridlensPlainType<GridlensType::kStruct, sizeof(T), alignof(T)> {};
template <>
struct GridlensTypeOf<float> : GridlensPlainType<GridlensType::kFloat, 4> {};
template <>
struct GridlensTypeOf<double> : GridlensPlainType<GridlensType::kFloat, 8> {};
template <>
struct GridlensTypeOf<void> : GridlensPlainType<GridlensType::kUnsigned, 1> {};
template <>
struct GridlensTypeOf<decltype(nullptr)> : GridlensTypeOf<void> {};
template <class Result, class... Parameters>
struct GridlensTypeOf<Result(Parameters...), false> : GridlensTypeOf<void> {};
template <class T, decltype(sizeof(0)) kCount>
struct GridlensTypeOf<T[kCount], false> : GridlensTypeOf<T> {};

template <class T, bool kIsConstant>
struct GridlensPointerTo {
  using To = GridlensTypeOf<T>;
  static constexpr GridlensType kType =
      To::kType.pointer
          ? GridlensType{true, kIsConstant, GridlensType::kUnsigned, 8, 8}
          : GridlensType{true, kIsConstant, To::kType.kind, To::kType.bytes, To::kType.alignment};
};
template <class T>
struct GridlensTypeOf<T*, false> : GridlensPointerTo<T, false> {};
template <class T>
struct GridlensTypeOf<const T*, false> : GridlensPointerTo<T, true> {};
template <class T>
struct GridlensTypeOf<volatile T*, false> : GridlensPointerTo<T, false> {};
template <class T>
struct GridlensTypeOf<const volatile T*, false> : GridlensPointerTo<T, true> {};

/// A compiled kernel has one, as the variable gridlens_signature.
struct GridlensSignature {
  static constexpr int kMost = 32;

  int count;
  GridlensType types[kMost];
};

template <class Kernel>
struct GridlensSignatureOf;
template <class... Parameters>
struct GridlensSignatureOf<void (*)(Parameters...)> {
  static constexpr GridlensSignature kSignature{sizeof...(Parameters),
                                                {GridlensTypeOf<Parameters>::kType...}};
};
// NOLINTEND(modernize-avoid-c-arrays,bugprone-sizeof-expression)

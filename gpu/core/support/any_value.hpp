#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace gridlens {

/// A small, trivially copyable struct of any type, held without an allocation.
class AnyValue {
 public:
  AnyValue() = default;

  template <class Value>
  AnyValue(const Value& value) : equal_(equal<Value>) {
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) <= kBytes);
    new (bytes_.data()) Value(value);
  }

  template <class Value>
  [[nodiscard]] bool holds() const {
    return equal_ == equal<Value>;
  }

  template <class Value>
  [[nodiscard]] const Value& as() const {
    if (!holds<Value>()) throw std::logic_error("a value of another type was asked for");
    return *std::launder(reinterpret_cast<const Value*>(bytes_.data()));
  }

  template <class Value>
  [[nodiscard]] Value& as() {
    return const_cast<Value&>(std::as_const(*this).as<Value>());
  }

  bool operator==(const AnyValue& other) const {
    return equal_ == other.equal_ && (equal_ == nullptr || equal_(*this, other));
  }

 private:
  static constexpr std::size_t kBytes = 160;

  template <class Value>
  static bool equal(const AnyValue& a, const AnyValue& b) {
    return a.as<Value>() == b.as<Value>();
  }

  bool (*equal_)(const AnyValue&, const AnyValue&) = nullptr;  ///< Its address also tells the type.
  alignas(double) std::array<std::byte, kBytes> bytes_{};
};

}  // namespace gridlens

// Values as bytes between two processes of one build: each field in turn, as memory holds it, with
// a count before whatever varies in length. A struct takes part through a function `fields`.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace twinbench::harness {

template <class Type>
concept WireScalar = std::is_arithmetic_v<Type> || std::is_enum_v<Type>;

class WireWriter {
 public:
  std::string bytes;

  template <WireScalar Scalar>
  void operator()(const Scalar& scalar) {
    bytes.append(reinterpret_cast<const char*>(&scalar), sizeof scalar);
  }
  void operator()(const std::monostate& /*nothing*/) {}
  void operator()(const std::string& text) {
    (*this)(text.size());
    bytes += text;
  }
  template <class Item>
  void operator()(const std::vector<Item>& items) {
    (*this)(items.size());
    for (const Item& item : items) {
      (*this)(item);
    }
  }
  template <class Key, class Item>
  void operator()(const std::map<Key, Item>& items) {
    (*this)(items.size());
    for (const auto& [key, item] : items) {
      (*this)(key);
      (*this)(item);
    }
  }
  template <class Item>
  void operator()(const std::optional<Item>& maybe) {
    (*this)(maybe.has_value());
    if (maybe) {
      (*this)(*maybe);
    }
  }
  template <class... Kinds>
  void operator()(const std::variant<Kinds...>& variant) {
    (*this)(static_cast<std::uint8_t>(variant.index()));
    std::visit(*this, variant);
  }
  /// `fields` serves the reader too, and so takes what is only read here as mutable.
  template <class Struct>
  void operator()(const Struct& object) {
    fields(*this, const_cast<Struct&>(object));
  }
};

/// Throws `std::runtime_error` rather than read beyond its bytes, which a plugin may have spoilt.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  void finish() const { require(rest_.empty()); }

  template <WireScalar Scalar>
  void operator()(Scalar& scalar) {
    const std::string_view bytes = take(sizeof scalar);
    std::memcpy(&scalar, bytes.data(), bytes.size());
  }
  void operator()(bool& truth) { truth = take(1)[0] != 0; }
  void operator()(std::monostate& /*nothing*/) {}
  void operator()(std::string& text) { text = take(next<std::size_t>()); }
  template <class Item>
  void operator()(std::vector<Item>& items) {
    items.clear();
    for (auto left = next<std::size_t>(); left > 0; --left) {
      (*this)(items.emplace_back());
    }
  }
  template <class Key, class Item>
  void operator()(std::map<Key, Item>& items) {
    items.clear();
    for (auto left = next<std::size_t>(); left > 0; --left) {
      (*this)(items[next<Key>()]);
    }
  }
  template <class Item>
  void operator()(std::optional<Item>& maybe) {
    maybe = next<bool>() ? std::optional(next<Item>()) : std::nullopt;
  }
  template <class... Kinds>
  void operator()(std::variant<Kinds...>& variant) {
    const std::size_t held = next<std::uint8_t>();
    require(held < sizeof...(Kinds));
    std::size_t index = 0;
    ((index++ == held ? (*this)(variant.template emplace<Kinds>()) : void()), ...);
  }
  template <class Struct>
  void operator()(Struct& object) {
    fields(*this, object);
  }

 private:
  static void require(bool holds) {
    if (!holds) {
      throw std::runtime_error("a message between twinbench and its worker is damaged");
    }
  }

  std::string_view take(std::size_t count) {
    require(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Type>
  Type next() {
    Type value{};
    (*this)(value);
    return value;
  }

  std::string_view rest_;
};

}  // namespace twinbench::harness

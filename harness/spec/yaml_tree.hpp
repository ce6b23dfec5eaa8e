// A YAML document as a tree that knows where each node came from. It is built from yaml-cpp's
// events, because that library's own tree accepts repeated keys and aliases without end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::harness {

inline constexpr std::size_t largest_yaml_bytes = std::size_t{256} << 10;
inline constexpr std::size_t deepest_yaml = 32;

struct Location {
  std::shared_ptr<const std::string> source;  ///< a file's name, an option, or null
  int line = 0;                               ///< from 1; 0 where lines mean nothing
  int column = 0;

  /// Throws `InputError` with this place before `message`.
  [[noreturn]] void refuse(const std::string& message) const;
};

struct Node;
using NodePointer = std::shared_ptr<const Node>;

struct Entry {
  std::string name;
  Location where;  ///< of the key
  NodePointer value;
};

struct Node {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  Location where{};
  std::string text{};
  std::vector<NodePointer> items{};
  std::vector<Entry> entries{};
  std::size_t weight = 1;  ///< about its size in bytes, with aliases written out
  std::size_t height = 0;  ///< its levels of lists and maps

  /// The value of a map's key, or null.
  [[nodiscard]] NodePointer find(std::string_view name) const;

  /// "a list", "nothing", or a scalar in quotes.
  [[nodiscard]] std::string describe() const;

  /// These refuse a node of another kind. `what` names it in the message.
  [[nodiscard]] const std::string& scalar(std::string_view what) const;
  [[nodiscard]] const std::vector<Entry>& map(std::string_view what) const;

  /// Refuses anything but a map whose keys are among `allowed`.
  void allow_keys(std::string_view what, const std::vector<std::string>& allowed) const;
};

/// A list's items, or a single value as a list of one.
std::vector<NodePointer> as_list(const NodePointer& node);

/// A file's bytes as UTF-8 without a byte-order mark. UTF-16 is converted; other text is refused.
std::string decode_text(std::string bytes, const std::string& source);

/// Parses one document. Locations have no line unless `numbered`.
NodePointer parse_yaml(const std::string& text, const std::string& source, bool numbered = true);

}  // namespace twinbench::harness

#include "spec/yaml_tree.hpp"

#include <twinbench/sdk/detail/csv_records.hpp>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace twinbench::harness {
namespace {

Location locate(std::string_view text, std::size_t offset, const std::string& source) {
  const std::string_view before = text.substr(0, offset);
  return {std::make_shared<std::string>(source),
          static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1};
}

/// Pairs up a map's nodes, and adds the entries that `<<` merges in and the map lacks.
void collect_entries(Node& map) {
  std::set<std::string> names;
  std::vector<NodePointer> merged;
  for (std::size_t index = 0; index + 1 < map.items.size(); index += 2) {
    const Node& key = *map.items[index];
    if (!names.insert(key.scalar("a key")).second) {
      key.where.refuse(fmt::format("the key {} is repeated", quote(key.text)));
    }
    if (key.text == "<<") {
      merged = as_list(map.items[index + 1]);
    } else {
      map.entries.push_back({key.text, key.where, map.items[index + 1]});
    }
  }
  for (const NodePointer& other : merged) {
    for (const Entry& entry : other->map("what '<<' merges")) {
      if (names.insert(entry.name).second) {
        map.entries.push_back(entry);
      }
    }
  }
  map.items.clear();
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& source, bool numbered)
      : source_(std::make_shared<std::string>(source)), numbered_(numbered) {}

  [[nodiscard]] Location at(const YAML::Mark& mark) const {
    return {source_, numbered_ ? mark.line + 1 : 0, mark.column + 1};
  }

  NodePointer take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp marks a missing value with the place of whatever follows it.
    const bool after_key = !open_.empty() && open_.back().node.kind == Node::Kind::map &&
                           open_.back().node.items.size() % 2 == 1;
    finish({.where = after_key ? open_.back().node.items.back()->where : at(mark)}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    if (text.find('\0') != std::string::npos) {
      at(mark).refuse("text cannot hold a zero character");
    }
    finish({.kind = Node::Kind::scalar, .where = at(mark), .text = text, .weight = text.size() + 1},
           anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      at(mark).refuse("this alias is inside the value that it names");
    }
    weight_ += found->second->weight;
    if (weight_ > largest_yaml_bytes) {
      at(mark).refuse(fmt::format("with its aliases written out, this is larger than {} KB",
                                  largest_yaml_bytes >> 10));
    }
    check_depth(found->second->height, mark);
    attach(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    start(Node::Kind::list, mark, anchor);
  }
  void OnSequenceEnd() override { end(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    start(Node::Kind::map, mark, anchor);
  }
  void OnMapEnd() override {
    collect_entries(open_.back().node);
    end();
  }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
  };

  void check_depth(std::size_t more, const YAML::Mark& mark) const {
    if (open_.size() + more > deepest_yaml) {
      at(mark).refuse(fmt::format("this is nested more than {} levels deep", deepest_yaml));
    }
  }

  void start(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(1, mark);
    open_.push_back({{.kind = kind, .where = at(mark), .height = 1}, anchor});
  }

  void end() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    finish(std::move(closed.node), closed.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    weight_ += node.text.size() + 1;
    const NodePointer pointer = std::make_shared<Node>(std::move(node));
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = pointer;
    }
    attach(pointer);
  }

  void attach(const NodePointer& child) {
    if (open_.empty()) {
      root_ = child;
      return;
    }
    Node& parent = open_.back().node;
    parent.items.push_back(child);
    parent.weight += child->weight;
    parent.height = std::max(parent.height, child->height + 1);
  }

  std::shared_ptr<const std::string> source_;
  bool numbered_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, NodePointer> anchors_;
  std::size_t weight_ = 0;
  NodePointer root_;
};

[[noreturn]] void refuse_syntax(const YAML::Exception& error, const std::string& text,
                                Location where) {
  if (error.mark.pos >= std::ssize(text)) {  // in the marker that parse_yaml adds
    const auto lines = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
    where.line = std::min(where.line, static_cast<int>(lines));
    where.column = 1;
  }
  if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR || error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    where.refuse("a quote is still open here");
  }
  if (error.msg.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) ||
      error.msg == YAML::ErrorMsg::INVALID_HEX) {
    where.refuse("between double quotes a backslash starts an escape; write paths with '/'");
  }
  // Two things that come with text copied from a web page, and are hard to see or to suspect.
  if (const std::size_t at = text.find("\xC2\xA0"); at != std::string::npos) {
    locate(text, at, *where.source).refuse("this is a no-break space; YAML needs an ordinary one");
  }
  if (trim(text).starts_with("```")) {
    where.refuse("this is Markdown; remove the lines of backticks");
  }
  where.refuse("this is not valid YAML: " + error.msg);
}

/// yaml-cpp misreads some lines that are indented with tabs, and reports others in the wrong place.
void refuse_tabs(const std::string& text, const std::string& source) {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    const std::size_t content = line.find_first_not_of(" \t\r");
    if (content != std::string_view::npos && line[content] != '#' && line.find('\t') < content) {
      locate(text, start + line.find('\t'), source)
          .refuse("this line is indented with a tab; YAML needs spaces");
    }
    start = end + 1;
  }
}

}  // namespace

void Location::refuse(const std::string& message) const {
  if (!source) {
    throw InputError(message);
  }
  throw InputError(line > 0 ? fmt::format("{}:{}:{}: {}", *source, line, column, message)
                            : fmt::format("{}: {}", *source, message));
}

NodePointer Node::find(std::string_view name) const {
  const Entry* entry = find_by_name(entries, name);
  return entry != nullptr ? entry->value : nullptr;
}

std::string Node::describe() const {
  if (kind == Kind::scalar) {
    return quote(text);
  }
  if (kind == Kind::empty) {
    return "nothing";
  }
  return kind == Kind::list ? "a list" : "a map";
}

const std::string& Node::scalar(std::string_view what) const {
  if (kind != Kind::scalar) {
    where.refuse(fmt::format("{} must be a single value, not {}", what, describe()));
  }
  return text;
}

const std::vector<Entry>& Node::map(std::string_view what) const {
  if (kind != Kind::map && kind != Kind::empty) {
    where.refuse(fmt::format("{} must be a map of 'key: value', not {}", what, describe()));
  }
  return entries;
}

void Node::allow_keys(std::string_view what, const std::vector<std::string>& allowed) const {
  for (const Entry& entry : map(what)) {
    if (std::ranges::count(allowed, entry.name) == 0) {
      entry.where.refuse(
          fmt::format("{} has no key {}{}", what, quote(entry.name), suggest(entry.name, allowed)));
    }
  }
}

std::vector<NodePointer> as_list(const NodePointer& node) {
  return node->kind == Node::Kind::list ? node->items : std::vector{node};
}

std::string decode_text(std::string bytes, const std::string& source) {
  try {
    bytes = sdk::detail::without_byte_order_mark(std::move(bytes));
  } catch (const sdk::detail::CsvFault& fault) {
    throw InputError(fmt::format("{}: {}; save it as UTF-8", source, fault.what()));
  }
  const std::size_t invalid = std::min(find_invalid_utf8(bytes), bytes.find('\0'));
  if (invalid != std::string::npos) {
    locate(bytes, invalid, source).refuse("this is not UTF-8 text; save the file as UTF-8");
  }
  // YAML takes a lone carriage return as a line break, and yaml-cpp does not.
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = bytes[at] == '\r' && bytes[at + 1] != '\n' ? '\n' : bytes[at];
  }
  return bytes;
}

NodePointer parse_yaml(const std::string& text, const std::string& source, bool numbered) {
  refuse_tabs(text, source);
  // yaml-cpp lets a quote run to the end of the file, but not across an end-of-document marker.
  std::istringstream stream(text + "\n...\n");
  TreeBuilder builder(source, numbered);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    NodePointer root = builder.take_root();
    if (!root || root->kind == Node::Kind::empty) {
      root = std::make_shared<Node>(Node{.where = builder.at({})});
    }
    // After the last document, stray punctuation gives empty ones without end.
    constexpr int most_empty_documents = 4;
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
      const NodePointer extra = builder.take_root();
      if (extra->kind != Node::Kind::empty || count == most_empty_documents) {
        extra->where.refuse("something follows the first YAML document; a file holds only one");
      }
    }
    return root;
  } catch (const YAML::Exception& error) {
    refuse_syntax(error, text, builder.at(error.mark));
  }
}

}  // namespace twinbench::harness

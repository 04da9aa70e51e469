#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>
#include <bit>

#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "base/limits.hpp"
#include "schema/yaml/node.hpp"
#include "schema/yaml/source.hpp"

namespace stillclick::yaml {
namespace {

/// For the escapes `\N` and `\_`, yaml-cpp gives only the second of the character's two bytes.
std::string with_whole_characters(const std::string& text) {
    std::string whole;
    int owed = 0;
    for (const char byte : text) {
        const int ones = std::countl_one(static_cast<unsigned char>(byte));
        if (ones == 1 && owed == 0) whole += '\xC2';
        owed = std::max(0, (ones == 1 ? owed : ones) - 1);
        whole += byte;
    }
    return whole;
}

using Kind = Node::Kind;
using Style = YAML::EmitterStyle::value;
using YAML::anchor_t;
using YAML::Mark;

/// About as many bytes as it takes to write the value out.
size_t weight_of(const Node& node) {
    size_t weight = 8 + node.key.size() + node.text.size();
    for (const Node& item : node.items) weight += weight_of(item);
    return weight;
}

/// Builds Nodes from the parser's events. yaml-cpp's own tree forgets where values end and how a null was spelled,
/// and accepts a key twice.
class Builder : public YAML::EventHandler {
public:
    explicit Builder(std::string_view source) : source_(source) {}

    void OnDocumentStart(const Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(const Mark& mark, anchor_t anchor) override {
        Node node = begun(Kind::empty, mark, anchor);
        const bool is_key = !open_.empty() && open_.back().node.is(Kind::map) && !open_.back().key;
        node.text = null_spelling(source_, node.end, is_key);
        node.end += node.text.size();
        if (!node.text.empty()) node.kind = Kind::scalar;
        add(std::move(node), anchor);
    }

    void OnScalar(const Mark& mark, const std::string& tag, anchor_t anchor, const std::string& text) override {
        Node node = begun(Kind::scalar, mark, anchor);
        node.text = with_whole_characters(text);
        node.quoted = tag == "!";
        node.end = scalar_end(source_, node.end, text);
        add(std::move(node), anchor);
    }

    void OnAlias(const Mark& mark, anchor_t anchor) override {
        const auto original = anchors_.find(anchor);
        if (original == anchors_.end()) throw Problem(mark.pos, "an alias cannot stand within what it repeats");
        repeated_ += weight_of(original->second);
        if (repeated_ > limits::script_bytes) {
            throw Problem(mark.pos,
                          fmt::format("aliases repeat more than the limit of {} MiB", limits::script_bytes >> 20));
        }
        unused_.erase(anchor);
        Node node = original->second;
        node.alias = true;
        node.anchored = false;
        node.begin = mark.pos;
        node.end = name_end(source_, node.begin);
        node.line = mark.line + 1;
        add(std::move(node), YAML::NullAnchor);
    }

    void OnSequenceStart(const Mark& mark, const std::string& /*tag*/, anchor_t anchor, Style style) override {
        open(Kind::list, mark, anchor, style);
    }
    void OnMapStart(const Mark& mark, const std::string& /*tag*/, anchor_t anchor, Style style) override {
        open(Kind::map, mark, anchor, style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    Node finished() {
        if (!unused_.empty()) {
            throw Problem(unused_.begin()->second,
                          "an & at the start of a value makes it a YAML anchor, which nothing here uses; put the text "
                          "in quotes");
        }
        return std::move(root_);
    }

private:
    struct Open {
        Node node;
        anchor_t anchor;
        bool bracketed;
        std::optional<Node> key;  ///< that waits for its value
        std::set<std::string> keys;
    };

    /// A node that so far ends where its content starts.
    Node begun(Kind kind, const Mark& mark, anchor_t anchor) {
        Node node{.kind = kind, .anchored = anchor != YAML::NullAnchor, .line = mark.line + 1};
        node.begin = node.end = std::min<size_t>(mark.pos, source_.size());
        if (node.anchored) {
            unused_.emplace(anchor, node.begin);
            node.end = skip_blanks(source_, name_end(source_, node.begin));
        }
        if (source_.substr(node.end).starts_with('!')) {
            throw Problem(node.end, "a ! at the start of a value makes it a YAML tag; put the text in quotes");
        }
        return node;
    }

    void open(Kind kind, const Mark& mark, anchor_t anchor, Style style) {
        if (open_.size() == limits::nesting) {
            throw Problem(mark.pos, fmt::format("this is nested deeper than the limit of {} levels", limits::nesting));
        }
        Node node = begun(kind, mark, anchor);
        node.flow = style == YAML::EmitterStyle::Flow;
        // The map in `[window: Ledger]` has no brackets of its own.
        const bool bracketed = source_.substr(node.end).starts_with(kind == Kind::map ? '{' : '[');
        if (bracketed) ++node.end;
        open_.push_back({std::move(node), anchor, bracketed});
    }

    void close() {
        Open closed = std::move(open_.back());
        open_.pop_back();
        if (closed.bracketed) closed.node.end = bracket_end(source_, closed.node.end);
        add(std::move(closed.node), closed.anchor);
    }

    void add(Node node, anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchors_.emplace(anchor, node);
        if (!open_.empty()) {
            add_to(open_.back(), std::move(node));
        } else if (root_.is(Kind::empty)) {
            root_ = std::move(node);
        } else if (!node.is(Kind::empty)) {
            throw Problem(node,
                          "a script is one YAML document, and a second begins here; its steps go under \"steps\"");
        }
    }

    static void add_to(Open& parent, Node node) {
        if (parent.node.is(Kind::map) && !parent.key) {
            if (!node.is(Kind::scalar)) throw Problem(node, "a key should stand here; text with brackets needs quotes");
            if (!parent.keys.insert(node.text).second) {
                throw Problem(
                    node, fmt::format("\"{}\" is given twice; remove one, or begin a new item with \"- \"", node.text));
            }
            parent.key = std::move(node);
            return;
        }
        if (const auto key = std::exchange(parent.key, std::nullopt)) {
            node.key = key->text;
            node.key_begin = key->begin;
            if (node.is(Kind::empty)) node.begin = node.end = key->end;
        }
        parent.node.end = node.end;
        parent.node.anchored |= node.anchored;
        parent.node.items.push_back(std::move(node));
    }

    std::string_view source_;
    Node root_;
    std::vector<Open> open_;
    std::map<anchor_t, Node> anchors_;
    std::map<anchor_t, size_t> unused_;
    size_t repeated_ = 0;
};

}  // namespace

Node parse(const std::string& source) try {
    check_characters(source);
    std::istringstream stream(source);
    YAML::Parser parser(stream);
    Builder builder(source);
    // The parser makes an empty document of a stray comma, and does not move past it.
    constexpr int most_documents = 8;
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
        if (count == most_documents) throw Problem(builder.finished().end, "something that is no YAML follows here");
    }
    return builder.finished();
} catch (const YAML::Exception& error) {
    const size_t at = std::max(error.mark.pos, 0);
    throw Problem(at, explained(source, at, error.msg));
}

}  // namespace stillclick::yaml

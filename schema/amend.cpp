#include "schema/amend.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "schema/yaml/fields.hpp"

namespace stillclick {
namespace {

using yaml::Node;

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

/// The edited text with the byte order mark and the line endings of the original.
std::string saved_like(std::string_view original, const std::string& edited) {
    const bool marked = original.starts_with(yaml::byte_order_mark);
    const bool crlf = original.find("\r\n") != std::string_view::npos;
    return std::string(marked ? yaml::byte_order_mark : "") + (crlf ? replaced(edited, "\n", "\r\n") : edited);
}

/// How a value is spelled as the only item of a list, or as the only entry of a map, without their own marks.
std::string spelled_within(Node container, bool flow) {
    container.flow = flow;
    const std::string text = yaml::emit(container);
    return flow ? text.substr(1, text.size() - 2) : container.is(Node::Kind::list) ? text.substr(2) : text;
}

/// Collects changes to the bytes of a script, so that all the others stay as they are.
class Editor {
public:
    explicit Editor(const std::string& source) : source_(source) {}

    void amend(const Node& step, const Amendment& amendment) {
        const auto old = yaml::decoded<Step>(step);
        const bool new_effect = amendment.then && amendment.then != old.then;
        if (step.alias || step.anchored) {
            // Its pictures only make it faster, and stay as they are; an effect that was accepted must not be lost.
            if (new_effect) throw yaml::Problem(step, "cannot change this step, since a YAML alias shares it");
            return;
        }
        if (amendment.region && amendment.region != old.region) set(step, "region", yaml::encode(*amendment.region));
        if (amendment.screenshot && amendment.screenshot != old.screenshot) {
            set(step, "screenshot", amendment.screenshot->empty() ? Node() : yaml::encode(*amendment.screenshot));
        }
        if (amendment.in_popup && !old.in_popup) set(step, "in", yaml::word("popup"));
        if (amendment.action && amendment.action != old.action) {
            for (const auto& field : yaml::action_fields()) {
                if (step.find(field.key.name) != nullptr) set(step, field.key.name, field.write({*amendment.action}));
            }
        }
        if (new_effect) set_checks(step, old.then, *amendment.then);
    }

    std::string result() const {
        std::string text;
        size_t done = 0;
        for (const auto& [range, insertion] : edits_) {
            if (range.first > done) text.append(source_, done, range.first - done);
            text += insertion;
            done = std::max(done, range.second);
        }
        return text.append(source_, done);
    }

private:
    void replace(size_t begin, size_t end, std::string text) { edits_.emplace(std::pair(begin, end), std::move(text)); }

    /// Adds to a list or map, after its last item and any comment on that line.
    void append(const Node& container, const std::string& text) {
        const Node& last = container.items.back();
        if (container.flow) return replace(last.end, last.end, ", " + text);
        const bool list = container.is(Node::Kind::list);
        const size_t column = container.begin - yaml::line_begin(source_, container.begin);
        const size_t end = yaml::line_end(source_, last.end);
        replace(end, end, "\n" + std::string(column, ' ') + (list ? "- " : "") + text);
    }

    /// Takes out a list's item or a map's entry, with its line unless something else stands there.
    void remove(const Node& container, const Node& item) {
        const bool list = container.is(Node::Kind::list);
        const size_t begin = list ? item.begin : item.key_begin;
        if (container.flow) {
            const bool last = &item == &container.items.back();
            const size_t comma = last ? source_.rfind(',', begin) : source_.find(',', item.end);
            if (last) return replace(comma, item.end, "");
            return replace(begin, source_.find_first_not_of(' ', comma + 1), "");
        }
        const size_t from = list ? source_.rfind('-', begin - 1) : begin;
        const size_t line = yaml::line_begin(source_, from);
        const size_t next = std::min(source_.find_first_not_of(" \t", item.end), source_.size());
        const bool alone = source_.find_first_not_of(' ', line) == from && next == yaml::line_end(source_, next);
        replace(alone ? line - 1 : from, next, "");
    }

    void set(const Node& step, std::string_view key, const Node& value) {
        const Node* old = step.find(key);
        if (value.is(Node::Kind::empty)) return remove(step, *old);
        const std::string entry = spelled_within(yaml::flow_map(key, value), step.flow);
        if (old == nullptr) return append(step, entry);
        replace(old->key_begin, old->end, entry);
    }

    /// In a list, the checks that stay keep their spelling and their comments.
    void set_checks(const Node& step, const std::vector<Check>& before, std::vector<Check> after) {
        const Node* list = step.find("then");
        const bool by_item = !before.empty() && !after.empty() && list->is(Node::Kind::list) && !list->alias &&
                             (!list->flow || after.size() >= before.size());
        if (!by_item) return set(step, "then", yaml::encode(after));
        std::vector<const Node*> gone;
        for (size_t i = 0; i < before.size(); ++i) {
            const auto kept = std::ranges::find(after, before[i]);
            if (kept == after.end()) {
                gone.push_back(&list->items[i]);
            } else {
                after.erase(kept);
            }
        }
        for (size_t i = 0; i < after.size(); ++i) {
            const std::string item = spelled_within(yaml::flow_list({yaml::encode(after[i])}), list->flow);
            i < gone.size() ? replace(gone[i]->begin, gone[i]->end, item) : append(*list, item);
        }
        for (size_t i = after.size(); i < gone.size(); ++i) remove(*list, *gone[i]);
    }

    const std::string& source_;
    std::multimap<std::pair<size_t, size_t>, std::string> edits_;
};

bool same_but_for(const std::vector<Amendment>& amendments, Script a, Script b) {
    for (Script* script : {&a, &b}) {
        for (const Amendment& amendment : amendments) {
            Step& step = script->steps.at(amendment.step);
            step.region = std::nullopt, step.screenshot.clear(), step.then.clear(), step.in_popup = false;
            if (amendment.action) step.action = *amendment.action;
        }
    }
    return yaml::emit(yaml::encode(a)) == yaml::emit(yaml::encode(b));
}

}  // namespace

std::string amended(std::string_view text, const std::vector<Amendment>& amendments, const std::string& file) {
    const std::string source = yaml::unified(text);
    try {
        const Node root = yaml::parse(source);
        const auto before = yaml::decoded<Script>(root);
        const Node& steps = *root.find("steps");
        Editor editor(source);
        for (const Amendment& amendment : amendments) {
            editor.amend(steps.is(Node::Kind::list) ? steps.items.at(amendment.step) : steps, amendment);
        }
        const std::string edited = editor.result();
        if (edited == source) return std::string(text);
        if (!same_but_for(amendments, before, yaml::decoded<Script>(yaml::parse(edited)))) {
            throw yaml::Problem(steps, "cannot change these steps without changing what their text says");
        }
        return saved_like(text, edited);
    } catch (const yaml::Problem& problem) {
        throw yaml::located(problem, source, file);
    }
}

std::string with_steps_replaced(std::string_view text, size_t first, size_t count, const std::vector<Step>& steps,
                                const std::string& file) {
    if (steps.empty()) return std::string(text);
    const std::string source = yaml::unified(text);
    try {
        const Node root = yaml::parse(source);
        const Node& list = *root.find("steps");
        const auto shares = [](const Node& node) { return node.alias || node.anchored; };
        if (!list.is(Node::Kind::list) || list.flow || list.alias ||
            std::ranges::any_of(std::span(list.items).subspan(first, count), shares)) {
            throw yaml::Problem(list, "to be replaced, steps must each follow a \"- \", and share no YAML alias");
        }
        const std::string indent = "\n" + std::string(list.begin - yaml::line_begin(source, list.begin), ' ');
        const auto end_of = [&](size_t number) {
            return number == 0 ? yaml::line_begin(source, list.begin) - 1
                               : yaml::line_end(source, list.items.at(number - 1).end);
        };
        const std::string spelled = replaced("\n" + yaml::emit(yaml::encode(steps)), "\n", indent);
        return saved_like(text, source.substr(0, end_of(first)) + spelled + source.substr(end_of(first + count)));
    } catch (const yaml::Problem& problem) {
        throw yaml::located(problem, source, file);
    }
}

}  // namespace stillclick

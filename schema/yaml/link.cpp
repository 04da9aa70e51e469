#include "schema/yaml/link.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "schema/flows.hpp"
#include "schema/yaml/node.hpp"

namespace stillclick::yaml {
namespace {

/// Reads each sub-flow once, however often it is run, so that measuring a script takes no longer than reading it.
class Linker {
public:
    Linker(Script& script, const std::string& file, const Pictures& pictures, const ReadAlone& read)
        : script_(script), file_(file), pictures_(pictures), read_(read) {}

    struct Extent {
        size_t steps = 0;
        size_t depth = 0;
    };

    Extent link(const Script& part, std::string_view text, const std::string& path) {
        open_.push_back({path, text});
        Extent extent = measure(part.steps);
        for (const Interruption& interruption : part.interruptions) {
            const Extent more = measure(interruption.dismiss);
            extent = {extent.steps + more.steps, std::max(extent.depth, more.depth)};
        }
        open_.pop_back();
        return extent;
    }

private:
    struct Open {
        std::string path;
        std::string_view text;
    };

    std::string shown(const std::string& path) const { return path.empty() ? file_ : flow_path(file_, path); }

    [[noreturn]] void refuse(const Step& step, const std::string& message) const {
        const std::string source = unified(open_.back().text);
        const Node root = parse(source);
        const Node* entry = root.search(
            [&](const Node& node) { return node.line == step.line && node.find(name_of(step.action)) != nullptr; });
        throw located({entry != nullptr ? *entry : root, message}, source, shown(open_.back().path));
    }

    Extent measure(const std::vector<Step>& steps) {
        Extent all;
        for (const Step& step : steps) {
            Extent inner;
            if (const auto* repeat = std::get_if<Repeat>(&step.action)) {
                inner = measure(repeat->steps);
                inner.steps *= repeat->times;
            } else if (const auto* run = std::get_if<RunFlow>(&step.action)) {
                inner = run->file.empty() ? measure(run->steps) : enter(step, flow_path(open_.back().path, run->file));
            }
            all = {all.steps + inner.steps + 1, std::max(all.depth, inner.depth)};
            if (all.steps > limits::steps) {
                refuse(step, fmt::format("with this the script is past the limit of {} steps", limits::steps));
            }
        }
        return all;
    }

    Extent enter(const Step& step, const std::string& path) {
        std::vector<std::string> chain;
        chain.reserve(open_.size());
        for (const Open& open : open_) chain.push_back(shown(open.path));
        if (std::ranges::count(chain, shown(path)) > 0) {
            refuse(step, fmt::format("a flow cannot run itself: {} runs {}", fmt::join(chain, " runs "), shown(path)));
        }
        const auto known = extents_.find(path);
        if (open_.size() + (known == extents_.end() ? 0 : known->second.depth) > limits::flow_depth) {
            refuse(step, fmt::format("sub-flows are nested past the limit of {} levels", limits::flow_depth));
        }
        const Extent extent = known == extents_.end() ? load(step, path) : known->second;
        return {extent.steps, extent.depth + 1};
    }

    Extent load(const Step& step, const std::string& path) {
        const auto text = pictures_.read(FlowFile{path}.name());
        if (!text) refuse(step, "there is no script " + shown(path));
        Script flow = read_(*text, shown(path), FlowPictures(pictures_, path));
        if (flow.steps.empty()) refuse(step, shown(path) + " has no steps");
        if (flow.account && (!script_.account || script_.account->name != flow.account->name)) {
            refuse(step, fmt::format("{} is for the account {}, which {} does not name", shown(path),
                                     flow.account->name.source(), file_));
        }
        for (const std::string& name : flow.secrets) {
            if (std::ranges::count(script_.secrets, name) == 0) script_.secrets.push_back(name);
        }
        const Extent extent = link(flow, *text, path);
        script_.flows[path] = {std::move(flow.vars), std::move(flow.interruptions), std::move(flow.steps)};
        return extents_[path] = extent;
    }

    Script& script_;
    const std::string& file_;
    const Pictures& pictures_;
    const ReadAlone& read_;
    std::vector<Open> open_;
    std::map<std::string, Extent> extents_;
};

}  // namespace

void link_flows(Script& script, std::string_view text, const std::string& file, const Pictures& pictures,
                const ReadAlone& read) {
    Linker(script, file, pictures, read).link(script, text, "");
}

}  // namespace stillclick::yaml

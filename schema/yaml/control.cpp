#include "schema/flows.hpp"
#include "schema/yaml/fields.hpp"

namespace stillclick::yaml {
namespace {

void read_flow_file(const Node& node, RunFlow& run) {
    run.file = text_of(node);
    const auto parsed = FlowFile::parse(FlowFile{run.file}.name());
    if (!parsed || parsed->flow != run.file || run.file.find("${") != std::string::npos) {
        throw Problem(node, "this should be the path of a .yaml file from this one's folder, with no # or variable");
    }
}

void read_arguments(const Node& node, RunFlow& run) {
    if (!node.is(Node::Kind::map)) throw Problem(node, "arguments are written as vars: {NAME: value}");
    for (const Node& entry : node.items) {
        check_variable(entry.key, entry.key_begin);
        decode(entry, run.vars[entry.key]);
    }
}

Node write_arguments(const RunFlow& run) {
    Node map{.kind = run.vars.empty() ? Node::Kind::empty : Node::Kind::map, .flow = true};
    for (const auto& [name, value] : run.vars) map.set(name, encode(value));
    return map;
}

const Fields<RunFlow>& run_flow_fields() {
    static const Fields<RunFlow> fields{{{"file"}, read_flow_file, field("file", &RunFlow::file).write},
                                        {{"vars"}, read_arguments, write_arguments},
                                        field("steps", &RunFlow::steps)};
    return fields;
}

void read_run_flow(const Node& node, RunFlow& run) {
    if (!node.is(Node::Kind::map)) return read_flow_file(node, run);
    check_not_both(node, "file", "steps");
    decode_fields(node, "\"run_flow\"", run_flow_fields(), run);
    if (run.file.empty() && run.steps.empty()) throw Problem(node, R"("run_flow" needs a "file", or "steps")");
}

Node write_run_flow(const RunFlow& run) {
    return shortened(encode_fields(run_flow_fields(), run, run.file.empty()), "file");
}

const Fields<Repeat>& repeat_fields() {
    static const Fields<Repeat> fields{required("times", &Repeat::times), field("while", &Repeat::as_long_as),
                                       required("steps", &Repeat::steps)};
    return fields;
}

void read_repeat(const Node& node, Repeat& repeat) {
    decode_fields(node, "\"repeat\"", repeat_fields(), repeat);
    if (repeat.steps.empty()) throw Problem(node, R"("repeat" needs a step in "steps")");
}

Node write_repeat(const Repeat& repeat) { return encode_fields(repeat_fields(), repeat, true); }

const Fields<HandOver>& hand_over_fields() {
    static const Fields<HandOver> fields{required("message", &HandOver::message), required("until", &HandOver::until)};
    return fields;
}

void read_hand_over(const Node& node, HandOver& hand_over) {
    decode_fields(node, "\"hand_over\"", hand_over_fields(), hand_over);
    if (hand_over.until.empty()) throw Problem(node, R"("hand_over" needs a check in "until")");
}

Node write_hand_over(const HandOver& hand_over) { return encode_fields(hand_over_fields(), hand_over); }

void read_reading(const Node& node, Read& read) {
    const Node* into = node.find("into");
    if (into == nullptr) {
        throw Problem(node, R"("read" takes a target and, under "into", a variable: read: {text: Order *, into: ID})");
    }
    read.into = text_of(*into);
    check_variable(read.into, into->begin);
    Node target = node;
    std::erase_if(target.items, [](const Node& entry) { return entry.key == "into"; });
    decode(target, read.target);
}

Node write_reading(const Read& read) {
    Node map = encode_fields(target_fields(), read.target);
    map.set("into", encode(read.into));
    return map;
}

}  // namespace

Fields<Step> control_fields() {
    return {action_field(Read{}, read_reading, write_reading),
            action_field(HandOver{}, read_hand_over, write_hand_over),
            action_field(RunFlow{}, read_run_flow, write_run_flow), action_field(Repeat{}, read_repeat, write_repeat)};
}

}  // namespace stillclick::yaml

#include "app/runner/values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "schema/flows.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace {

UsageError missing(const Source& source, const std::string& name, const Variables& known) {
    std::vector<std::string_view> names{"HOME"};
    for (const auto& entry : known) names.push_back(entry.first);
    std::string advice = did_you_mean(name, names);
    if (name == "account") {
        advice = "; it stands for the header's \"account\"";
    } else if (std::ranges::count(source.script.secrets, name) > 0) {
        advice = "; it is secret, so set it in the environment";
    } else if (advice.empty()) {
        advice = fmt::format("; give it with --var {}=VALUE, under \"vars\", or in the environment", name);
    }
    const std::string use = "${" + name + "}";
    const std::string message = fmt::format("the variable {} has no value{}", name, advice);
    for (const auto& [path, flow] : source.script.flows) {
        const std::string text = source.pictures->read(FlowFile{path}.name()).value_or("");
        if (source.text.find(use) != std::string::npos || text.find(use) == std::string::npos) continue;
        return error_in_script(text, flow_path(source.given, path), use, message);
    }
    return error_in_script(source.text, source.given, use, message);
}

}  // namespace

std::string Values::scrubbed(std::string_view text) const {
    std::vector<std::string> hidden = learned;
    for (const std::string& name : secrets) hidden.push_back(all.at(name));
    return without_secrets(text, hidden);
}

Variables parse_assignments(const std::vector<std::string>& assignments) {
    Variables variables;
    for (const std::string& assignment : assignments) {
        const size_t equals = assignment.find('=');
        if (equals == std::string::npos) throw UsageError("--var takes NAME=VALUE");
        check_settable(assignment.substr(0, equals));
        variables[assignment.substr(0, equals)] = assignment.substr(equals + 1);
    }
    return variables;
}

void bind_own_variables(Variables& values, const Script& script, const std::string& home) {
    values["HOME"] = home;
    if (script.account) values["account"] = script.account->name.expand(values);
}

Values values_for(const Source& source, const Variables& given, const Environment& environment) {
    const Script& script = source.script;
    Values values{given};
    values.all.insert(script.vars.begin(), script.vars.end());
    const auto take = [&](const std::string& name) {
        const auto inherited = environment.find(name);
        if (inherited == environment.end() || !values.all.insert(*inherited).second) return;
        values.secrets.push_back(name);
    };
    for (const std::string& name : script.secrets) {
        if (given.contains(name)) values.secrets.push_back(name);
        take(name);
    }
    const auto need = [&](const std::string& name) {
        if (name == "HOME" || (name == "account" && script.account)) return;
        if (name != "account") take(name);
        if (!values.all.contains(name)) throw missing(source, name, values.all);
    };
    walk(script, {.variable = need});
    return values;
}

}  // namespace stillclick

#include "app/runner/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "app/runner/grep.hpp"
#include "base/log.hpp"
#include "evidence/report/verdict.hpp"
#include "schema/data.hpp"
#include "schema/flows.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

constexpr int most_tests = 1'000'000;

fs::path identity_of(const std::string& script) { return (fs::current_path() / script).lexically_normal(); }

std::set<std::string> tags_in(const std::vector<std::string>& lists) {
    std::set<std::string> tags;
    for (std::string list : lists) {
        std::ranges::replace_if(list, [](char sign) { return sign == ',' || sign == '@'; }, ' ');
        std::istringstream words(list);
        for (std::string tag; words >> tag;) tags.insert(tag);
    }
    return tags;
}

std::vector<DataRow> rows_of(const Source& source) {
    std::set<std::string> variables;
    walk(source.script, {.variable = [&](const std::string& name) { variables.insert(name); }});
    for (const char* own : {"HOME", "account"}) variables.erase(own);
    return read_data(source.path.parent_path() / source.script.data, variables);
}

class Selector {
public:
    Selector(const Selection& selection, Library& library) : selection_(selection), library_(library) {
        if (selection.grep) wanted_ = grep_for(*selection.grep);
        if (selection.grep_invert) unwanted_ = grep_for(*selection.grep_invert);
    }

    void add_argument(const std::string& argument) try {
        for (const std::string& script : scripts_named_by(argument)) {
            if (seen_.insert(identity_of(script)).second) add_script(script, script != argument);
        }
    } catch (const UsageError& error) {
        tests_.push_back({.label = {.script = argument}, .problem = error.what()});
    }

    void drop_subflows() {
        for (const std::string& script : without_app_) {
            if (run_by_others_.contains(identity_of(script))) {
                log::debug("{} is a sub-flow", script);
                std::erase_if(tests_, [&](const Test& test) { return test.label.script == script; });
            } else if (!selection_.attaching) {
                log::warning("{} is not run: it names no app, and no script here runs it as a sub-flow", script);
            }
        }
    }

    std::vector<Test> shard() const {
        if (tests_.empty()) {
            throw UsageError(any_test_ ? "no test matches the filters; --list without them shows names and tags"
                                       : "no script there names an app, so all count as sub-flows");
        }
        const size_t total = tests_.size() * selection_.repeats;
        if (total > most_tests) throw UsageError(fmt::format("that is more than the limit of {} tests", most_tests));
        // Dealt out in turn, so that a folder of slow scripts is spread over all shards.
        std::vector<Test> chosen;
        for (size_t at = selection_.shard.index; at < total; at += selection_.shard.count) {
            chosen.push_back(tests_[at / selection_.repeats]);
            if (selection_.repeats > 1) chosen.back().label.repeat = static_cast<int>(at % selection_.repeats) + 1;
        }
        return chosen;
    }

private:
    void add_script(const std::string& given, bool from_folder) {
        Test test{.label = {.script = given}};
        try {
            const Script script = library_.outline(given);
            for (const auto& entry : script.flows) run_by_others_.insert(identity_of(flow_path(given, entry.first)));
            if (from_folder && script.app.empty() && !script.attach) {
                without_app_.push_back(given);
                if (!selection_.attaching) return;
            }
            any_test_ = true;
            test = {.label = {.script = given, .name = script.name, .tags = script.tags},
                    .attaches = script.attach.has_value()};
            if (has_tags(test.label)) add_rows(test, !script.data.empty());
        } catch (const UsageError& error) {
            test.problem = error.what();
            tests_.push_back(std::move(test));
        }
    }

    void add_rows(Test test, bool has_data) {
        for (DataRow& row :
             has_data ? rows_of(library_.read(test.label.script, Baselines::optional)) : std::vector<DataRow>(1)) {
            test.label.row = row.number;
            test.values = std::move(row.values);
            const std::string line = listed(test.label);
            if ((!wanted_ || wanted_(line)) && (!unwanted_ || !unwanted_(line))) tests_.push_back(test);
        }
    }

    bool has_tags(const RunResult& label) const {
        const auto has_any = [&](const std::set<std::string>& tags) {
            return std::ranges::any_of(label.tags, [&](const std::string& tag) { return tags.contains(tag); });
        };
        return (selection_.tags.empty() || has_any(tags_)) && !has_any(excluded_tags_);
    }

    const Selection& selection_;
    Library& library_;
    std::set<std::string> tags_ = tags_in(selection_.tags);
    std::set<std::string> excluded_tags_ = tags_in(selection_.excluded_tags);
    Grep wanted_, unwanted_;
    std::set<fs::path> seen_, run_by_others_;
    std::vector<std::string> without_app_;
    std::vector<Test> tests_;
    bool any_test_ = false;
};

}  // namespace

int parse_count(std::string_view option, std::string_view text, int least, int most) {
    int count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size() || count < least || count > most) {
        throw UsageError(fmt::format("{} takes a number from {} to {}, unlike \"{}\"", option, least, most, text));
    }
    return count;
}

Shard Shard::parse(std::string_view text) {
    const size_t slash = text.find('/');
    if (slash == std::string_view::npos) throw UsageError("--shard takes I/N, such as 1/4 for the first of four");
    const int count = parse_count("N in --shard I/N", text.substr(slash + 1), 1, most_tests);
    const int number = parse_count("I in --shard I/N", text.substr(0, slash), 1, count);
    return {static_cast<size_t>(number) - 1, static_cast<size_t>(count)};
}

std::vector<Test> select_tests(const Selection& selection, Library& library) {
    Selector selector(selection, library);
    for (const std::string& argument : selection.arguments) selector.add_argument(argument);
    selector.drop_subflows();
    return selector.shard();
}

}  // namespace stillclick

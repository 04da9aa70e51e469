#include "evidence/report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "evidence/report/console.hpp"
#include "evidence/report/verdict.hpp"
#include "evidence/report/words.hpp"

namespace stillclick {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
    node.append_attribute(name) = printable(value).c_str();
}

std::string in_seconds(Duration duration) { return fmt::format("{:.3f}", milliseconds(duration) / 1000); }

/// Jenkins makes a tree of the parts between dots, so `tests/a.yaml` is `tests.a`.
std::string class_name_of(const RunResult& run) {
    std::string name;
    for (const auto& part : std::filesystem::path(run.script).replace_extension().relative_path()) {
        if (part != "." && part != "..") name += (name.empty() ? "" : ".") + part.string();
    }
    return name.empty() ? "stillclick" : name;
}

std::string transcript_of(const RunResult& run) {
    std::ostringstream text;
    Console console(text, {});
    for (const StepResult& step : run.steps) console.step_ended(step, {}, {});
    console.run_ended(run);
    return text.str();
}

pugi::xml_node add_problem(pugi::xml_node testcase, const char* element, const RunResult& run) {
    const pugi::xml_node problem = testcase.append_child(element);
    set_attribute(problem, "message", run.message.substr(0, run.message.find('\n')));
    set_attribute(problem, "type", run.reason ? name_of(*run.reason) : name_of(run.status));
    return problem;
}

/// The elements of Maven Surefire, which Jenkins knows and GitLab passes over.
void add_earlier_attempts(pugi::xml_node testcase, const RunResult& run) {
    for (const RunResult& attempt : run.earlier) {
        const std::string element = fmt::format("{}{}", is_flaky(run) ? "flaky" : "rerun",
                                                attempt.status == Status::failed ? "Failure" : "Error");
        add_problem(testcase, element.c_str(), attempt).append_child("stackTrace").text() =
            transcript_of(attempt).c_str();
    }
}

std::string attachment_of(const RunResult& run) {
    return run.screenshot.empty() ? "" : fmt::format("[[ATTACHMENT|{}]]\n", printable(run.screenshot));
}

void add_testcase(pugi::xml_node suite, const RunResult& run) {
    pugi::xml_node testcase = suite.append_child("testcase");
    set_attribute(testcase, "name", title_of(run) + (run.name.empty() ? "" : ": " + run.name));
    set_attribute(testcase, "classname", class_name_of(run));
    set_attribute(testcase, "file", run.script);
    set_attribute(testcase, "time", in_seconds(run.took));
    const std::string transcript = transcript_of(run);
    if (run.status == Status::skipped) {
        set_attribute(testcase.append_child("skipped"), "message", run.message);
    } else if (run.status != Status::passed) {
        add_problem(testcase, run.status == Status::failed ? "failure" : "error", run).text() = transcript.c_str();
    }
    add_earlier_attempts(testcase, run);
    // GitLab shows the first attachment alone.
    std::string output = transcript + attachment_of(run);
    for (const RunResult& attempt : run.earlier) output += attachment_of(attempt);
    testcase.append_child("system-out").text() = output.c_str();
}

void set_totals(pugi::xml_node node, const std::vector<RunResult>& runs) {
    const auto count = [&](Status status) { return std::ranges::count(runs, status, &RunResult::status); };
    Duration took{};
    for (const RunResult& run : runs) took += run.took;
    set_attribute(node, "name", "stillclick");
    node.append_attribute("tests") = runs.size();
    node.append_attribute("failures") = count(Status::failed);
    node.append_attribute("errors") = count(Status::error) + count(Status::interrupted);
    node.append_attribute("skipped") = count(Status::skipped);
    set_attribute(node, "time", in_seconds(took));
}

}  // namespace

std::string junit_report(const std::vector<RunResult>& runs) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node suites = document.append_child("testsuites");
    const pugi::xml_node suite = suites.append_child("testsuite");
    set_totals(suites, runs);
    set_totals(suite, runs);
    for (const RunResult& run : runs) add_testcase(suite, run);
    std::ostringstream text;
    document.save(text, "  ");
    // XML has no place for these two, even as references.
    std::u32string characters = to_utf32(text.str());
    std::erase_if(characters, [](char32_t character) { return character == 0xfffe || character == 0xffff; });
    return to_utf8(characters);
}

}  // namespace stillclick

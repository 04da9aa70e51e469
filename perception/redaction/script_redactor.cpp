#include "perception/redaction/script_redactor.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <ranges>
#include "base/errors.hpp"
#include "base/secrets.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

bool holds_any(const std::string& text, const std::vector<std::string>& secrets) {
    return without_secrets(text, secrets) != text;
}

void generalise(Pattern& pattern, const std::vector<std::string>& secrets) try {
    std::string source = without_secrets(pattern.source(), secrets);
    for (size_t at = source.find(secret_mask); at != std::string::npos; at = source.find(secret_mask))
        source.replace(at, secret_mask.size(), 1, '*');
    if (source != pattern.source()) pattern = Pattern::parse(source);
} catch (const UsageError&) {
    pattern = Pattern::parse("*");  // the mask has cut into the name of a variable
}

/// `uses` has the source that stands for each secret.
void redact_label(Label& label, const Variables& uses, const std::vector<std::string>& secrets) {
    auto* pattern = std::get_if<Pattern>(&label);
    if (pattern == nullptr || !holds_any(pattern->source(), secrets)) return;
    if (pattern->exact() && pattern->variables().empty())
        *pattern = Pattern::generalised(pattern->pieces().front(), uses);
    generalise(*pattern, secrets);
}

void redact_labels(Target& target, const Variables& uses, const std::vector<std::string>& secrets) {
    if (target.label) redact_label(*target.label, uses, secrets);
    for (Label& label : target.near) redact_label(label, uses, secrets);
    if (target.under) redact_label(*target.under, uses, secrets);
    for (Target& container : target.within) redact_labels(container, uses, secrets);
}

void redact_action(Action& action, const Variables& uses, const std::vector<std::string>& secrets) {
    const auto redact_target = [&](Target* target) {
        if (target != nullptr) redact_labels(*target, uses, secrets);
    };
    const auto redact_text = [&](Template& text) {
        if (text.variables().empty() && holds_any(text.source(), secrets))
            text = Template::generalised(text.expand({}), uses);
    };
    redact_target(target_of(action));
    if (auto* drag = std::get_if<Drag>(&action)) redact_target(std::get_if<Target>(&drag->to));
    if (auto* close = std::get_if<Close>(&action)) generalise(close->title, secrets);
    if (auto* type = std::get_if<Type>(&action)) redact_text(type->text);
    if (auto* paste = std::get_if<Paste>(&action)) redact_text(paste->text);
    if (auto* expect = std::get_if<Expect>(&action)) {
        for (Check& check : expect->checks) {
            if (auto* shows = std::get_if<Shows>(&check)) redact_target(&shows->target);
        }
    }
}

}  // namespace

std::vector<std::string> values_of(const Variables& variables) {
    const auto values = std::views::values(variables);
    return {values.begin(), values.end()};
}

Files FileRedactor::applied(Files files) {
    if (!redactor_.is_needed()) return files;
    for (auto& [name, content] : files) {
        if (name.ends_with(notes_file(""))) continue;
        const auto view = std::make_shared<const View>(decode_png(content));
        const std::vector<Rect>& places = painted_[name] = redactor_.places(0, view);
        if (!places.empty()) content = encode_png(painted_over(*view, places));
    }
    for (auto& [name, content] : files) {
        if (name.ends_with(notes_file(""))) content = redacted_notes(content);
    }
    return files;
}

std::string FileRedactor::redacted_notes(const std::string& json) {
    const std::vector<std::string> secrets = distinctive(redactor_.secrets());
    Notes notes = decode_notes(json);
    std::erase_if(notes.samples, [&](const Sample& sample) {
        return holds_any(sample.text, secrets) || overlaps_any(painted_[screenshot_file(sample.picture)], sample.box);
    });
    std::erase_if(notes.targets, [&](const NotedTarget& noted) { return holds_any(noted.target, secrets); });
    return encode_notes(notes);
}

void redact(std::vector<Check>& checks, const std::vector<std::string>& secrets) {
    const std::vector<std::string> known = distinctive(secrets);
    for (Check& check : checks) {
        if (auto* open = std::get_if<WindowOpen>(&check)) generalise(open->title, known);
        if (auto* closed = std::get_if<WindowClosed>(&check)) generalise(closed->title, known);
    }
    std::erase_if(checks, [&](const Check& check) {
        const bool has_target = std::holds_alternative<Shows>(check) || std::holds_alternative<Absent>(check);
        return has_target && holds_any(describe(check), known);
    });
}

void redact(Script& script, const Variables& secrets) {
    const std::vector<std::string> known = distinctive(values_of(secrets));
    if (known.empty()) return;
    Variables uses;
    for (const auto& [name, value] : secrets) {
        if (std::ranges::count(known, value) > 0) uses[value] = fmt::format("${{{}}}", name);
    }
    for (Step& step : script.steps) {
        redact_action(step.action, uses, known);
        if (step.window) generalise(*step.window, known);
        redact(step.context, known);
        redact(step.then, known);
    }
}

}  // namespace stillclick

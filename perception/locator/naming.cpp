#include "perception/locator/naming.hpp"

#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "perception/elements/match.hpp"
#include "perception/elements/parts.hpp"
#include "perception/locator/machine_figures.hpp"
#include "perception/locator/present_time.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

bool holds(const std::string& text, const std::string& part) {
    return part.size() > 1 && text.find(part) != std::string::npos;
}

Image cut_out(const Look& look) { return look.view->pixels()(grown(look.box, 3, 3) & look.view->whole()); }

std::optional<std::string> sure_text(Reader& reader, const Look& look, const ElementTree& tree,
                                     const std::string& expected) {
    const Ink ink = text_ink(look.box, *look.view, reader);
    if (auto read = reader.read(ink)) return read;
    if (is_masked(ink)) return {};
    if (!expected.empty() && reader.confirms(ink, Pattern::literal(expected))) return normalised(expected);
    const Element* editor = tree.at(centre(look.box));
    if (editor == nullptr || editor->value.empty()) return {};
    const auto line = nearest_line(editor->value, normalised(reader.guess(ink)));
    return line && reader.confirms(ink, Pattern::literal(*line)) ? line : std::nullopt;
}

/// The parts of the text that will differ next time, each with the pattern that stands for it.
Variables varying_parts(const Namer& namer, const std::string& text, const std::string& for_home) {
    Variables parts;
    for (const std::string& time : present_times(text, namer.now)) parts[time] = "*";
    for (const std::string& figure : machine_figures(text)) parts[figure] = "*";
    for (const std::string& secret : namer.secrets) {
        if (holds(text, secret)) parts[secret] = "*";
    }
    if (holds(text, namer.folder)) parts[namer.folder] = "*";
    if (holds(text, namer.home)) parts[namer.home] = for_home;
    // A file chooser shows the folder around a sandbox's HOME, whose name ends in a random number.
    const std::string folder = std::filesystem::path(namer.home).parent_path().filename().string();
    if (const size_t dash = folder.rfind('-'); dash != std::string::npos && holds(text, folder.substr(dash + 1))) {
        parts[folder.substr(dash + 1)] = "*";
    }
    return parts;
}

bool says_something(const Pattern& pattern) {
    size_t letters = 0;
    for (const std::string& piece : pattern.pieces()) {
        letters += std::ranges::count_if(to_utf32(piece), [](char32_t c) { return c >= 'A'; });
    }
    return letters >= 2;
}

}  // namespace

Wanted Name::wanted() const {
    return {.text = is_text() ? std::optional(std::get<Pattern>(label)) : std::nullopt,
            .looks = look.view ? std::vector{look} : std::vector<Look>{}};
}

bool Name::is_lone_letter() const { return text.size() == 1 && is_letter(text[0]); }

Name Namer::name(const std::string& text, const Look& look) const {
    const Variables parts = varying_parts(*this, text, "*");
    const Pattern pattern = Pattern::generalised(text, parts);
    const auto is_a_figure = [&](const auto& part) {
        return std::ranges::count(present_times(text, now), part.first) > 0 || !machine_figures(part.first).empty();
    };
    const bool fleeting = !parts.empty() && !(std::ranges::all_of(parts, is_a_figure) && says_something(pattern));
    const bool tells_a_secret =
        std::ranges::any_of(secrets, [&](const auto& secret) { return parts.contains(secret); });
    // A sample's text need only match the pattern, which its own source does unless that has escapes.
    return {pattern, tells_a_secret ? pattern.source() : text, look, fleeting};
}

Name Namer::name(const SharedView& view, const Rect& mark, const ElementTree& tree, const std::string& expected) const {
    constexpr size_t longest_name = 400;
    const Element* owner = tree.owner_of(mark);
    // An editor's text is no name for one of its lines, nor is a tool tip for the other words that its button shows.
    const bool is_named =
        owner != nullptr && owner->text().size() <= longest_name &&
        (owner->role == Role::text ? owner->spelled && view->is_one_line(owner->box) : owner->spelled || !wordy(mark));
    if (is_named && !is_contradicted(*owner, *view, reader)) {
        return name(normalised(owner->text()), look_at(view, owner->spelled ? owner->label : mark));
    }
    const Look look = look_at(view, mark);
    if (const auto sure = sure_text(reader, look, tree, expected)) return name(*sure, look);
    if (owner != nullptr && !owner->spelled && owner->role != Role::text && owner->role != Role::label)
        return name(normalised(owner->text()), look);
    Name guessed = name(reader.guess(look.ink), look);
    const bool varies = !std::get<Pattern>(guessed.label).exact();
    if (varies && reader.confirms(look.ink, std::get<Pattern>(guessed.label))) return guessed;
    return {Picture{screenshot_file(picture_name(cut_out(look)))}, {}, look, varies};
}

Pattern Namer::title(const std::string& text) const {
    return Pattern::generalised(text, varying_parts(*this, text, "${HOME}"));
}

void PictureCollector::add_picture(const std::string& file, const Image& pixels) {
    if (pictures_.insert(file).second) untaken_[file] = encode_png(pixels);
}

std::string PictureCollector::add_screenshot(const View& view) {
    std::string name = picture_name(view.pixels());
    add_picture(screenshot_file(name), view.pixels());
    return name;
}

Sample PictureCollector::add_pictures(const Name& name) {
    Sample sample{.text = name.text, .picture = add_screenshot(*name.look.view), .box = name.look.box};
    if (const auto* picture = std::get_if<Picture>(&name.label)) {
        sample.image = picture->file;
        // An image of the author's own keeps its name and its content.
        const Image cut = cut_out(name.look);
        if (picture->file == screenshot_file(picture_name(cut))) add_picture(picture->file, cut);
    }
    return sample;
}

void PictureCollector::add_notes(const std::string& screenshot, const Notes& more) {
    Notes& notes = notes_[screenshot];
    for (const Sample& sample : more.samples) {
        if (std::ranges::count(notes.samples, sample) == 0) notes.samples.push_back(sample);
    }
    for (const NotedTarget& noted : more.targets) {
        if (std::ranges::count(notes.targets, noted) == 0) notes.targets.push_back(noted);
    }
    if (!more.live.empty()) notes.live = more.live;
    if (more.pointer) notes.pointer = more.pointer;
}

Files PictureCollector::take_files() {
    for (const auto& [screenshot, notes] : notes_) {
        if (const auto [taken, added] = notes_taken_.try_emplace(screenshot, notes); added || taken->second != notes) {
            taken->second = notes;
            untaken_[notes_file(screenshot)] = encode_notes(notes);
        }
    }
    return std::exchange(untaken_, {});
}

}  // namespace stillclick

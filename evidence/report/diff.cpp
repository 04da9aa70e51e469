#include "evidence/report/diff.hpp"

#include <fmt/core.h>

#include <deque>
#include <nlohmann/json.hpp>
#include <set>

#include "evidence/report/line_diff.hpp"
#include "evidence/report/records.hpp"
#include "evidence/report/words.hpp"
#include "evidence/store/detail.hpp"
#include "perception/vision/compare.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

/// The screenshot that a line names, if only this side has it.
std::optional<std::string> own_screenshot(std::string_view line, const DiffSide& side, const DiffSide& other) {
    constexpr std::string_view key = "screenshot:";
    const size_t start = line.find(key);
    if (start == std::string_view::npos) return std::nullopt;
    line.remove_prefix(std::min(line.find_first_not_of(" \"'", start + key.size()), line.size()));
    std::string file = screenshot_file(std::string(line.substr(0, line.find_first_of(" \"',}\r\n"))));
    return side.files.contains(file) && !other.files.contains(file) ? std::optional(file) : std::nullopt;
}

/// A screenshot is named by its pixels, so a changed one is told by taking another's place in the text.
std::map<std::string, std::string> successors(const std::vector<DiffLine>& lines, const DiffSide& from,
                                              const DiffSide& to) {
    std::map<std::string, std::string> found;
    std::deque<std::string> gone;
    for (const auto& [sign, text] : lines) {
        if (sign == ' ') {
            gone.clear();
        } else if (sign == '-') {
            if (const auto file = own_screenshot(text, from, to)) gone.push_back(*file);
        } else if (const auto file = own_screenshot(text, to, from); file && !gone.empty()) {
            found.try_emplace(gone.front(), *file);
            gone.pop_front();
        }
    }
    return found;
}

std::optional<Image> as_picture(const std::string& bytes) try { return decode_png(bytes); } catch (const UsageError&) {
    return std::nullopt;
}

/// The changes to a script's files, as text and as JSON.
class FileChanges {
public:
    FileChanges(const DiffSide& from, const DiffSide& to, const KeepDrawing& keep)
        : from_(from), to_(to), keep_(keep) {}

    void find(const std::map<std::string, std::string>& renamed) {
        std::set<std::string> matched;
        for (const auto& [name, bytes] : from_.files) {
            const std::string& later = renamed.contains(name) ? renamed.at(name) : name;
            matched.insert(later);
            if (!to_.files.contains(later)) {
                note({{"change", "removed"}, {"file", name}}, "removed " + name);
            } else if (to_.files.at(later) != bytes) {
                compare(name, later);
            }
        }
        for (const auto& [name, bytes] : to_.files) {
            if (!matched.contains(name)) note({{"change", "added"}, {"file", name}}, "added " + name);
        }
    }

    Json json = Json::array();
    std::string text;

private:
    void note(Json change, const std::string& line) {
        json.push_back(std::move(change));
        text += printable(line) + "\n";
    }

    void compare(const std::string& name, const std::string& later) {
        Json change{{"change", "changed"}, {"file", later}, {"was", name}};
        std::string line = "changed " + (name == later ? name : name + " to " + later);
        const auto old_picture = as_picture(from_.files.at(name));
        const auto new_picture = as_picture(to_.files.at(later));
        if (old_picture && new_picture) {
            const bool same_size = old_picture->size() == new_picture->size();
            const auto areas = same_size ? differences(*old_picture, *new_picture) : std::vector{bounds(*new_picture)};
            const std::string drawing = keep_(draw_difference(*old_picture, *new_picture, {}));
            change.update({{"areas", Json::array()}, {"drawing", drawing}});
            for (const Rect& area : areas) change["areas"].push_back(box_json(area));
            line += fmt::format(" in {}; see {}", same_size ? counted(areas.size(), "area") : "size", drawing);
        }
        note(std::move(change), line);
        if (!has_script_ending(name)) return;
        const std::string patch = unified_diff(diff_lines(from_.files.at(name), to_.files.at(name)), name, name);
        json.back()["patch"] = patch;
        text += patch;
    }

    const DiffSide& from_;
    const DiffSide& to_;
    const KeepDrawing& keep_;
};

}  // namespace

bool print_diff(const DiffSide& from, const DiffSide& to, const KeepDrawing& keep, bool as_json) {
    const std::vector<DiffLine> lines = diff_lines(from.text, to.text);
    const std::string patch = unified_diff(lines, from.name, to.name);
    FileChanges files(from, to, keep);
    files.find(successors(lines, from, to));
    const bool differ = !patch.empty() || !files.json.empty();
    print_answer(as_json,
                 {{"from", from.name}, {"to", to.name}, {"same", !differ}, {"patch", patch}, {"files", files.json}},
                 patch + files.text);
    return differ;
}

}  // namespace stillclick

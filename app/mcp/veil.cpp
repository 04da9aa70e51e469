#include "app/mcp/veil.hpp"

#include "base/secrets.hpp"
#include "base/text.hpp"

namespace stillclick {
namespace {

/// The stretch of the text that is nearest to the secret, if no more than a quarter of it is misread or missing.
std::string misreading_of(const std::string& secret, const std::u32string& text) {
    const size_t length = to_utf32(secret).size();
    const std::string wanted = lowered(secret);
    std::string nearest;
    size_t least = length / 4 + 1;
    for (size_t at = 0; at < text.size() && at + length <= text.size() + length / 4; ++at) {
        for (const size_t size : {length, length + 1, length - 1}) {
            std::string part = to_utf8(text.substr(at, size));
            if (const size_t apart = edit_distance(lowered(part), wanted); apart < least) {
                least = apart;
                nearest = std::move(part);
            }
        }
    }
    return nearest;
}

}  // namespace

std::string without_values(std::string_view text, const Variables& secrets) {
    std::vector<std::string> values;
    for (const auto& [name, value] : secrets) values.insert(values.end(), {value, normalised(value)});
    return without_secrets(text, values);
}

std::vector<Rect> changed_marks(const View& before, const View& after, const Rect& box) {
    std::vector<Rect> marks;
    for (const Mark& mark : after.layout().marks) {
        if (overlaps(mark.box, box) && before.marks_like(after.ink(mark.box)).empty()) marks.push_back(mark.box);
    }
    return marks;
}

void Veil::learn_echo(const View& before, const View& after, const Rect& box) {
    for (const Rect& mark : changed_marks(before, after, box)) {
        if (!is_masked(after.ink(mark))) echoes_.push_back(after.ink(mark));
    }
}

std::string Veil::scrubbed(std::string_view text) const { return without_values(text, secrets_); }

std::string Veil::scrubbed_reading(std::string_view text) const {
    const std::string clean = scrubbed(text);
    std::vector<std::string> misread;
    for (const auto& [name, value] : secrets_) misread.push_back(misreading_of(value, to_utf32(clean)));
    return without_secrets(clean, misread);
}

bool Veil::tells(const View& view, const Rect& mark, const std::vector<Widget>& widgets) const {
    const Ink ink = view.ink(mark);
    if (is_masked(ink)) return false;
    const auto is_its_echo = [&](const Ink& echo) { return same_ink(echo, ink); };
    const auto claims_one = [&](const Widget& widget) {
        // The other lines of an editor are spared, unless their own reading is against them.
        const bool is_one_line = widget.box.height <= 5 * view.line_height();
        return overlaps(widget.box, mark) &&
               (scrubbed(widget.name) != widget.name || (is_one_line && scrubbed(widget.value) != widget.value));
    };
    if (std::ranges::any_of(echoes_, is_its_echo) || std::ranges::any_of(widgets, claims_one)) return true;
    const std::string text = reader_.likeliest(ink);
    if (scrubbed_reading(text) == text) return false;
    // The label "Password" is no misreading of `password1`.
    const auto sure = reader_.read(ink);
    return !sure || std::ranges::any_of(secrets_, [&](const auto& secret) {
        return lowered(*sure).find(lowered(normalised(secret.second))) != std::string::npos;
    });
}

SharedView Veil::applied(const SharedView& view, const std::vector<Widget>& widgets) const {
    if (secrets_.empty()) return view;
    Image pixels;
    for (const Mark& mark : view->layout().marks) {
        if (!tells(*view, mark.box, widgets)) continue;
        if (pixels.empty()) pixels = view->pixels().clone();
        const Colour paper = view->ink(mark.box).paper;
        pixels(grown(mark.box, 1, 1) & view->whole()).setTo(cv::Scalar(paper[0], paper[1], paper[2], 255));
    }
    return pixels.empty() ? view : std::make_shared<const View>(pixels);
}

SharedObservation Veil::applied(const SharedObservation& seen, const WidgetsOf& widgets) const {
    if (secrets_.empty()) return seen;
    const auto veiled = std::make_shared<Observation>(*seen);
    for (Window& window : veiled->scene.windows) {
        if (!seen->views.contains(window.id)) continue;
        SharedView& view = veiled->views[window.id];
        view = applied(view, widgets(window));
        window.pixels = view->pixels();
        window.frame = applied(Screenshot{window.frame}).panes;
    }
    return veiled;
}

Screenshot Veil::applied(Screenshot screenshot) const {
    for (auto& pane : screenshot.panes) pane.pixels = applied(std::make_shared<const View>(pane.pixels), {})->pixels();
    return screenshot;
}

}  // namespace stillclick

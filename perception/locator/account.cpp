#include "perception/locator/account.hpp"

#include <algorithm>
#include <array>
#include "base/text.hpp"
#include "perception/elements/match.hpp"

namespace stillclick {
namespace {

bool is_in_word(char32_t c) {
    if (c < 0x80) return std::isalnum(static_cast<int>(c)) != 0;
    const bool is_punctuation = c < 0xC0 || (c >= 0x2000 && c < 0x3040) || (c >= 0xFF00 && c < 0xFF21);
    return !is_punctuation;
}

/// Whether the characters beside a name, nearest first, carry it on.
bool continues(std::u32string_view beside) {
    if (beside.empty()) return false;
    if (is_in_word(beside[0])) return true;
    return std::u32string_view(U"-_.+@'").find(beside[0]) != std::u32string_view::npos && beside.size() > 1 &&
           is_in_word(beside[1]);
}

/// The name with the character on each side of it, and `*` for whatever lies beyond.
std::optional<Pattern> pattern_around(std::string_view text, std::string_view name) {
    const std::u32string all = to_utf32(normalised(text));
    const std::u32string part = to_utf32(normalised(name));
    for (size_t at = all.find(part); at != std::u32string::npos; at = all.find(part, at + 1)) {
        const std::u32string before(all.rend() - static_cast<ptrdiff_t>(at), all.rend());
        const std::u32string after = all.substr(at + part.size());
        if (continues(before) || continues(after)) continue;
        const Variables core{{"core", to_utf8(before.substr(0, 1) + part + after.substr(0, 1))}};
        return Pattern::parse(std::string(before.size() > 1 ? "*" : "") + "${core}" + (after.size() > 1 ? "*" : ""))
            .bound(core);
    }
    return {};
}

constexpr std::u32string_view separators = U"|·•—–-/()[]<>,;!，（）";

std::u32string_view trimmed(std::u32string_view text) {
    constexpr std::u32string_view blanks = U" :：,，";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Whether these words announce the signed-in account.
bool is_cue(std::u32string_view words) {
    constexpr std::array cues{"account",
                              "current user",
                              "hello",
                              "hi",
                              "logged in",
                              "logged in as",
                              "logged on as",
                              "signed in",
                              "signed in as",
                              "user",
                              "welcome",
                              "welcome back",
                              "you are logged in as",
                              "you are signed in as",
                              "angemeldet als",
                              "benutzer",
                              "konto",
                              "compte",
                              "connecté en tant que",
                              "utilisateur",
                              "cuenta",
                              "sesión iniciada como",
                              "usuario",
                              "вы вошли как",
                              "пользователь",
                              "χρήστης",
                              "已登录",
                              "当前用户",
                              "当前账号",
                              "用户",
                              "账号",
                              "账户",
                              "帐户",
                              "使用者",
                              "帳號",
                              "ユーザー",
                              "ログイン中",
                              "사용자"};
    return std::ranges::count(cues, lowered(to_utf8(trimmed(words)))) > 0;
}

bool is_bare_name(const Mention& mention, const std::string& name) {
    std::u32string text = to_utf32(normalised(mention.text));
    std::erase_if(
        text, [](char32_t character) { return (character >= 0x2190 && character < 0x2C00) || character >= 0x1F300; });
    return normalised(to_utf8(text)) == normalised(name);
}

/// A name with nothing around it is the account's after a cue, or where apps keep that: in a bar, with no other
/// caption.
bool stands_as_account(const Rect& name, const Recognizers& recognizers) {
    constexpr int lines_of_a_bar = 5;
    const ElementTree& tree = recognizers.tree();
    const View& view = tree.view();
    const Element* own = tree.at(centre(name));
    if (own != nullptr && (own->role == Role::text || own->role == Role::item || own->role == Role::tab)) return false;
    for (const Element* other : tree.within(view.whole())) {
        const Rect& label = other->label;
        if (other->role != Role::label || !wordy(label) || !in_row(label, name) || label.x >= name.x ||
            gap(label, name).x > 3 * name.height)
            continue;
        return is_cue(to_utf32(other->accessible ? other->text() : recognizers.reader.guess(view.ink(label))));
    }
    const auto is_its_field = [&](const Rect& field) {
        return own == nullptr && encloses(field, name) && 2 * field.width < view.whole().width;
    };
    const bool is_outermost =
        std::ranges::none_of(view.layout().marks,
                             [&](const Mark& mark) { return wordy(mark.box) && mark.box.br().y <= name.y; }) ||
        std::ranges::none_of(view.layout().marks,
                             [&](const Mark& mark) { return wordy(mark.box) && mark.box.y >= name.br().y; }) ||
        tree.around(name, Container::bar) != nullptr;
    return is_outermost && !grown(view.whole(), 0, -lines_of_a_bar * name.height).contains(centre(name)) &&
           std::ranges::none_of(fields_in(view), is_its_field);
}

}  // namespace

bool has_name(std::string_view text, std::string_view name) { return pattern_around(text, name).has_value(); }

bool is_account_in(std::string_view text, std::string_view name, bool is_title) {
    const std::u32string all = to_utf32(normalised(text));
    const std::u32string part = to_utf32(normalised(name));
    for (size_t at = all.find(part); at != std::u32string::npos; at = all.find(part, at + 1)) {
        const std::u32string_view before = std::u32string_view(all).substr(0, at);
        std::u32string_view after = std::u32string_view(all).substr(at + part.size());
        if (continues(std::u32string(before.rbegin(), before.rend())) || continues(after)) continue;
        if (after.starts_with(U' ')) after.remove_prefix(1);
        if (!after.empty() && after != U"." && separators.find(after[0]) == std::u32string_view::npos) continue;
        const std::u32string_view lead = trimmed(before);
        const std::u32string_view words = lead.substr(lead.find_last_of(separators) + 1);
        if (is_cue(words) || (is_title && trimmed(words).empty())) return true;
    }
    return false;
}

std::vector<Mention> find_name(const View& view, const std::string& name, const Recognizers& recognizers) {
    std::vector<Mention> found;
    for (const Element& element : recognizers.tree().elements()) {
        if (element.spelled && !element.covered && has_name(element.text(), name) &&
            !is_contradicted(element, view, recognizers.reader))
            found.push_back({{element.label, "accessibility"}, element.text()});
    }
    for (const Mark& mark : view.layout().marks) {
        if (recognizers.tree().owner_of(mark.box) != nullptr) continue;
        const Ink ink = view.ink(mark.box);
        const std::string reading = recognizers.reader.guess(ink, name);
        const auto pattern = pattern_around(reading, name);
        if (pattern && recognizers.reader.confirms(ink, *pattern)) found.push_back({{mark.box, "OCR"}, reading});
    }
    for (Mention& mention : found) {
        const Element* own = recognizers.tree().at(centre(mention.sighting.box));
        mention.is_plain = is_bare_name(mention, name) ? stands_as_account(mention.sighting.box, recognizers)
                                                       : is_account_in(mention.text, name, false) &&
                                                             (own == nullptr || own->role != Role::text);
    }
    return found;
}

}  // namespace stillclick

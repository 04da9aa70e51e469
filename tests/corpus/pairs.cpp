#include "pairs.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "schema/pattern.hpp"

namespace stillclick::corpus {
namespace {

using Texts = std::vector<std::pair<std::string, std::string>>;

const std::array<Theme, 6> themes{{{"light", {244, 245, 246}, {54, 52, 46}},
                                   {"dark", {53, 53, 53}, {236, 238, 238}},
                                   {"white", {255, 255, 255}, {0, 0, 0}},
                                   {"classic", {217, 217, 217}, {0, 0, 0}},
                                   {"slate", {59, 54, 49}, {241, 240, 239}},
                                   {"black", {18, 18, 18}, {255, 255, 255}}}};

/// Red, green, blue and amber.
const std::array<Colour, 4> signals{{{36, 27, 224}, {70, 150, 30}, {228, 132, 53}, {0, 140, 200}}};

const Texts labels{{"Export", "Import"},
                   {"Export", "Export all"},
                   {"Save", "Save As"},
                   {"Delete", "Delete All"},
                   {"Cancel", "cancel"},
                   {"Resume", "Résumé"},
                   {"Open", "Open..."},
                   {"Sign in", "Sign on"},
                   {"Lock", "Look"},
                   {"Confirm", "Conform"},
                   {"Pay", "Play"},
                   {"Export complete", "Export incomplete"},
                   {"OK", "Ok"},
                   {"No", "Now"},
                   {"Müller", "Muller"},
                   {"Send file", "Send files"},
                   {"Enable", "Enabled"},
                   {"Form", "From"},
                   {"modern", "modem"},
                   {"Export 4 invoices?", "Export 9 invoices?"},
                   {"Apply", "Reply"},
                   {"Copy", "copy"},
                   {"Café", "Cafè"},
                   {"Show hidden files", "Show hidden tiles"},
                   {"Preferences", "References"},
                   {"Undo", "Redo"},
                   {"Settings", "Setting"},
                   {"The document was saved.", "The document was saved?"},
                   {"Next", "Text"},
                   {"Quit", "Quiz"}};

const Texts accounts{{"account-A", "account-A2"},
                     {"account-A", "account-B"},
                     {"admin01", "adminol"},
                     {"admin01", "adminO1"},
                     {"admin01", "admin0l"},
                     {"j.smith", "i.smith"},
                     {"user_1", "user-1"},
                     {"bob", "Bob"},
                     {"ann@example.com", "ann@example.corn"},
                     {"root", "r00t"},
                     {"li.wei", "li wei"},
                     {"José", "Jose"},
                     {"ops-team", "Ops-team"},
                     {"test5", "testS"},
                     {"acme-B8", "acme-88"},
                     {"vscott", "vScott"}};

const Texts chinese{{"王芳", "玉芳"},
                    {"确认导出", "确认导入"},
                    {"导出完成", "导出未成"},
                    {"已付款", "己付款"},
                    {"未保存", "末保存"},
                    {"删除", "删除全部"},
                    {"李大明", "李太明"},
                    {"张士杰", "张土杰"},
                    {"发票 13", "发票 18"},
                    {"取消", "取清"},
                    {"日期", "目期"},
                    {"设置", "没置"},
                    {"共 4 项，合计 4200 元", "共 4 项，合计 4280 元"},
                    {"提交订单", "提交订车"},
                    {"登录", "登陆"},
                    {"人员", "入员"},
                    {"刘千", "刘干"},
                    {"账户：陈天", "账户：陈夫"},
                    {"打开文件", "打开文作"},
                    {"搜索", "搜素"}};

const Texts other_scripts{{"Сохранить", "Сохранять"},
                          {"Удалить", "Удалить всё"},
                          {"Счёт 13", "Счет 13"},
                          {"Войти", "Воити"},
                          {"Отмена", "Отмены"},
                          {"Экспорт", "Импорт"},
                          {"Заказ 4200", "Заказ 4280"},
                          {"Открыть файл", "Открыть файлы"},
                          {"Пишите", "Пищите"},
                          {"Αποθήκευση", "Αποθηκευση"},
                          {"Άκυρο", "Ακυρο"},
                          {"Εξαγωγή", "Εισαγωγή"},
                          {"Διαγραφή", "Διαγραφή όλων"},
                          {"保存する", "保存せず"},
                          {"キャンセル", "キャンヤル"},
                          {"パスワード", "バスワード"},
                          {"エクスポート", "インポート"},
                          {"開く", "聞く"},
                          {"設定", "設走"},
                          {"저장", "지장"},
                          {"내보내기", "네보내기"},
                          {"삭제", "삭재"},
                          {"파일 열기", "파일 얼기"},
                          {"確認匯出", "確認匯入"},
                          {"刪除", "刪除全部"}};

const Texts keys{{"0", "O"}, {"3", "8"}, {"5", "6"}, {"1", "7"}, {"9", "8"},   {"+", "÷"},   {"=", "-"}, {"(", ")"},
                 {"C", "G"}, {"2", "Z"}, {"%", "&"}, {"4", "A"}, {"13", "18"}, {"M+", "M-"}, {"×", "+"}, {"<", ">"}};

/// Icons that differ from their mirror images, and pairs that differ in a detail.
const std::array one_sided{"edit-undo",
                           "edit-redo",
                           "go-next",
                           "go-previous",
                           "go-first",
                           "media-seek-forward",
                           "media-skip-backward",
                           "media-playback-start",
                           "format-indent-more",
                           "format-justify-left",
                           "object-rotate-left",
                           "mail-reply-sender",
                           "edit-clear",
                           "system-search",
                           "document-edit",
                           "view-refresh"};
const Texts similar_icons{{"zoom-in", "zoom-out"},
                          {"list-add", "list-remove"},
                          {"go-up", "go-down"},
                          {"format-justify-left", "format-justify-center"},
                          {"media-seek-forward", "media-skip-forward"},
                          {"view-sort-ascending", "view-sort-descending"},
                          {"zoom-in", "zoom-original"},
                          {"go-next", "go-last"},
                          {"mail-reply-sender", "mail-reply-all"},
                          {"media-playback-stop", "media-record"},
                          {"edit-copy", "edit-paste"},
                          {"document-save", "document-save-as"},
                          {"format-indent-less", "format-indent-more"}};

}  // namespace

std::string Pair::describe() const {
    return fmt::format("{}: {} [{}]{} as {} [{}]", kind, recorded.describe(),
                       by_hand ? "by hand" : recorded_look.describe(), kind == "wildcard" ? " " + pattern : "",
                       live.describe(), live_look.describe());
}

Generator::Generator(unsigned seed, std::vector<std::string> latin_fonts, std::vector<std::string> chinese_fonts)
    : random_(seed), latin_fonts_(std::move(latin_fonts)), chinese_fonts_(std::move(chinese_fonts)) {
    for (const auto& file : std::filesystem::recursive_directory_iterator("/usr/share/icons/Adwaita")) {
        if (file.path().string().ends_with("-symbolic.svg")) icons_.push_back(file.path());
    }
    std::ranges::sort(icons_);
}

Look Generator::look() {
    Look look{.font = pick(latin_fonts_)};
    look.font += "," + pick(chinese_fonts_);
    look.bold = one_in(6);
    look.points = pick(std::array{9.0, 10.0, 10.0, 10.5, 11.0, 12.0, 13.0, 14.0});
    look.scale = pick(std::array{1.0, 1.0, 1.0, 1.25, 1.5, 2.0});
    look.theme = pick(themes);
    look.smoothing = one_in(10) ? Smoothing::none : pick(std::array{Smoothing::grey, Smoothing::subpixel});
    look.hinting = look.smoothing == Smoothing::none ? 2 : pick(std::array{0, 1, 1, 2});
    return look;
}

/// A desktop changes in one respect as often as in all.
Look Generator::changed(const Look& from) {
    Look other = look();
    Look to = from;
    switch (random_() % 8) {
        case 0:
            to.theme = other.theme;
            return to;
        case 1:
            to.scale = other.scale;
            return to;
        case 2:
            to.font = other.font;
            return to;
        case 3:
            to.smoothing = other.smoothing;
            to.hinting = other.hinting;
            return to;
        default:
            return other;
    }
}

std::string Generator::digits(int count) {
    std::string text(1, char('1' + random_() % 9));
    while (std::ssize(text) < count) text += char('0' + random_() % 10);
    return text;
}

std::string Generator::one_character_changed(const std::string& text) {
    std::u32string other = to_utf32(text);
    for (const std::u32string original = other; other == original;) {
        char32_t& character = other[random_() % other.size()];
        if (character >= '0' && character <= '9') character = U'0' + random_() % 10;
        if (character >= 'a' && character <= 'z') character = U'a' + random_() % 26;
    }
    return to_utf8(other);
}

std::pair<std::string, std::string> Generator::near_texts(const std::string& kind) {
    if (kind == "chinese") return pick(chinese);
    if (kind == "script") return pick(other_scripts);
    if (kind == "key") return pick(keys);
    if (kind == "account" || kind == "label") {
        const auto texts = pick(kind == "account" ? accounts : labels);
        return one_in(4) && texts.first.size() > 3 ? std::pair(texts.first, one_character_changed(texts.first)) : texts;
    }
    if (kind == "row") {
        std::string text = pick(std::array{"Invoice ", "Order #", "report-", "Room B", "Paid invoice "});
        text += digits(int(2 + random_() % 3));
        return {text, text.substr(0, text.size() - 2) + one_character_changed(text.substr(text.size() - 2))};
    }
    const std::string whole = digits(int(1 + random_() % 4));
    const std::string cents = digits(2);
    const std::string text = whole + "." + cents;
    return {text, pick(std::array{whole + cents, whole + "," + cents, "-" + text, one_character_changed(text)})};
}

void Generator::choose_text(Pair& pair) {
    const bool wild = pair.kind == "wildcard";
    auto [text, other] =
        near_texts(wild || pair.kind == "unread"
                       ? pick(std::array{"label", "account", "row", "amount", wild ? "label" : "chinese"})
                       : pair.kind);
    if (one_in(2)) std::swap(text, other);
    pair.pattern = Pattern::literal(text).source();
    pair.by_hand = wild || one_in(3);
    pair.recorded.text = text;
    pair.live.text = pair.same ? text : other;
    if (pair.kind == "unread") {
        // Without its text, a label is promised to survive only other colours; a changed one must fail in any look.
        pair.pattern.clear();
        pair.by_hand = false;
        const Look other_look = std::exchange(pair.live_look, pair.recorded_look);
        pair.live_look.theme = other_look.theme;
        if (!pair.same) pair.live_look.scale = other_look.scale;
    } else if (wild && one_in(2)) {
        pair.pattern = "* " + pair.pattern;
        pair.live.text = pick(std::array{"Signed in as ", "User: "}) + pair.live.text;
    } else if (wild) {
        pair.pattern += " at *";
        pair.live.text += " at " + digits(2);
        pair.live.text += ":" + digits(2);
    }
}

void Generator::choose_icon(Pair& pair) {
    const auto file = [&](const std::string& name) {
        const auto named = [&](const std::string& path) { return path.ends_with("/" + name + "-symbolic.svg"); };
        const auto found = std::ranges::find_if(icons_, named);
        if (found == icons_.end()) throw std::runtime_error("no icon " + name + ": install adwaita-icon-theme");
        return *found;
    };
    if (one_in(2)) {
        pair.recorded.icon = pair.live.icon = file(pick(one_sided));
        pair.live.mirrored = !pair.same;
        return;
    }
    const auto [name, other] = pick(similar_icons);
    pair.recorded.icon = file(name);
    pair.live.icon = file(pair.same ? name : other);
}

/// The same label, but disabled, or in another signal colour or none.
void Generator::choose_state(Pair& pair) {
    pair.recorded.text = pair.live.text = pick(labels).first;
    pair.pattern = Pattern::literal(pair.recorded.text).source();
    if (pair.kind == "disabled") {
        pair.live.opacity = pair.same ? 1 : pick(std::array{0.4, 0.45, 0.5});
        return;
    }
    const size_t signal = random_() % signals.size();
    pair.recorded.signal_fills = pair.live.signal_fills = one_in(2);
    pair.recorded.signal = pair.live.signal = signals[signal];
    if (!pair.same) pair.live.signal = one_in(3) ? Colour() : signals[(signal + 1 + random_() % 3) % signals.size()];
}

Pair Generator::next(const std::string& kind) {
    Pair pair{.kind = pick(std::array{"label", "label", "amount", "row", "account", "account", "chinese", "chinese",
                                      "key", "wildcard", "icon", "icon", "unread", "disabled", "colour"})};
    if (!kind.empty()) pair.kind = kind;
    pair.same = one_in(2);
    pair.recorded_look = look();
    pair.live_look = changed(pair.recorded_look);
    if (pair.kind == "icon") {
        choose_icon(pair);
    } else if (pair.kind == "disabled" || pair.kind == "colour") {
        choose_state(pair);
    } else {
        choose_text(pair);
    }
    return pair;
}

}  // namespace stillclick::corpus

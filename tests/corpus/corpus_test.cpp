#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "pairs.hpp"
#include "perception/guards/target_in_view.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace stillclick::corpus {
namespace {

std::string setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value ? value : otherwise;
}

std::vector<std::string> families(const char* name, const char* otherwise) {
    std::vector<std::string> list;
    std::istringstream text(setting(name, otherwise));
    for (std::string family; std::getline(text, family, ',');) {
        INFO("the font " << family << " is not installed");
        REQUIRE(font_is_installed(family));
        list.push_back(family);
    }
    return list;
}

Generator generator() {
    return {unsigned(std::stoul(setting("CORPUS_SEED", "1"))),
            families("CORPUS_FONTS",
                     "DejaVu Sans,DejaVu Serif,DejaVu Sans Mono,Liberation Sans,Liberation Serif,Noto Sans,Cantarell"),
            families("CORPUS_CHINESE_FONTS", "Noto Sans CJK SC,Noto Serif CJK SC")};
}

/// The subject in a window whose other lines show the theme's ordinary text.
struct Seen {
    SharedView view;
    Rect box;
    bool whole = false;  ///< whether it was one mark
};

Seen see(const Subject& subject, const Look& look) {
    const Image own = render(subject, look);
    const Image other = render({.text = "Ordinary words of the window"}, look);
    constexpr int other_lines = 4;
    const int pitch = other.rows + own.rows / 2;
    const Colour& paper = look.theme.paper;
    Image image(2 * own.rows + other_lines * pitch, std::max(own.cols, other.cols) + 2 * own.rows, CV_8UC4,
                cv::Scalar(paper[0], paper[1], paper[2], 255));
    const Rect place({own.rows / 2, own.rows / 2}, own.size());
    own.copyTo(image(place));
    for (int line = 0; line < other_lines; ++line)
        other.copyTo(image(Rect({0, 2 * own.rows + line * pitch}, other.size())));
    Seen seen{std::make_shared<const View>(image)};
    const std::vector<Rect> marks = seen.view->marks_in(place);
    for (const Rect& mark : marks) seen.box |= mark;
    seen.whole = marks.size() == 1;
    return seen;
}

bool approved(const Pair& pair, const Seen& live, Reader& reader) {
    Query query{.target = {.label = Picture{"icon.png"}}, .label = Wanted{}};
    if (!pair.pattern.empty()) query.target.label = *(query.label->text = Pattern::parse(pair.pattern));
    if (!pair.by_hand) {
        const Seen recorded = see(pair.recorded, pair.recorded_look);
        query.label->looks = {look_at(recorded.view, recorded.box)};
        attach_recording(query, {recorded.view, match_around(*recorded.view, recorded.box).box});
    }
    const ElementTree tree(live.view);
    const auto found = reachable(query, *live.view, {reader, [&]() -> auto& { return tree; }});
    return found && overlaps(found->match.label, live.box);
}

struct Tally {
    int same = 0;
    int refused = 0;
    int changed = 0;
    int accepted = 0;
    int split = 0;

    void add(const Pair& pair, bool verdict, bool whole) {
        (pair.same ? same : changed) += 1;
        if (verdict != pair.same) (pair.same ? refused : accepted) += 1;
        split += whole ? 0 : 1;
    }
};

Tally judge(Generator pairs, int count, const std::string& only = "") {
    Reader reader;
    std::map<std::string, Tally> kinds;
    Tally all;
    for (int i = 0; i < count; ++i) {
        const Pair pair = pairs.next(only);
        const Seen live = see(pair.live, pair.live_look);
        const bool verdict = approved(pair, live, reader);
        if (verdict != pair.same) fmt::print("{} {}\n", verdict ? "ACCEPTED" : "refused", pair.describe());
        if (!live.whole) fmt::print("split {} [{}]\n", pair.live.describe(), pair.live_look.describe());
        kinds[pair.kind].add(pair, verdict, live.whole);
        all.add(pair, verdict, live.whole);
    }
    kinds["~all"] = all;
    for (const auto& [kind, tally] : kinds) {
        fmt::print("{:10} refused {:3} of {:4} the same, accepted {} of {:4} changed, {} not one mark\n", kind,
                   tally.refused, tally.same, tally.accepted, tally.changed, tally.split);
    }
    return all;
}

/// Checks that no reading is wrong.
int percent_read(int count, const std::string& only = "") {
    Generator pairs = generator();
    Reader reader;
    std::map<std::string, std::pair<int, int>> kinds;
    int sure = 0;
    int texts = 0;
    for (int i = 0; i < count; ++i) {
        const Pair pair = pairs.next(only);
        const Seen seen = see(pair.live, pair.live_look);
        const auto text = reader.read(seen.view->ink(seen.box));
        INFO(pair.describe());
        if (text) CHECK(*text == pair.live.text);
        if (!text && pair.live.icon.empty())
            fmt::print("unsure {} [{}]\n", pair.live.describe(), pair.live_look.describe());
        kinds[pair.kind].first += text ? 1 : 0;
        kinds[pair.kind].second += 1;
        sure += text ? 1 : 0;
        texts += pair.live.icon.empty() ? 1 : 0;
    }
    for (const auto& [kind, tally] : kinds) fmt::print("{:10} read {} of {}\n", kind, tally.first, tally.second);
    fmt::print("read {} of {} texts\n", sure, texts);
    return 100 * sure / texts;
}

int count() { return std::stoi(setting("CORPUS_PAIRS", "2000")); }

}  // namespace

TEST_CASE("A lookalike is never approved, and another look nearly always is", "[pairs]") {
    const Tally tally = judge(generator(), count());
    CHECK(tally.accepted == 0);
    CHECK(tally.refused * 50 <= tally.same);
}

TEST_CASE("Text that is read is never wrong, and nearly all is read", "[readings]") {
    CHECK(percent_read(count() / 8) >= 85);
}

TEST_CASE("Cyrillic, Greek, Japanese, Korean and traditional Chinese are told apart and read", "[scripts]") {
    const Tally tally = judge(generator(), count() / 16, "script");
    CHECK(tally.accepted == 0);
    CHECK(tally.refused * 10 <= tally.same);
    CHECK(percent_read(count() / 50, "script") >= 60);
}

TEST_CASE("A lookalike is not approved in a font that the machine lacks", "[foreign]") {
    // Pango has read the machine's fonts by now. The reader is shown only some that the pairs do not use.
    const Generator pairs = generator();
    const testing::Scratch scratch;
    std::ofstream(scratch / "fonts.conf")
        << "<fontconfig><include>/etc/fonts/fonts.conf</include><selectfont><rejectfont>"
           "<glob>*/DejaVu*</glob><glob>*/Liberation*</glob><glob>*/Cantarell*</glob><glob>*/NotoSans*</glob>"
           "</rejectfont></selectfont></fontconfig>";
    setenv("FONTCONFIG_FILE", (scratch / "fonts.conf").c_str(), 1);
    const Tally tally = judge(pairs, count() / 4);
    Reader reader;
    for (const auto& [shown, wanted] : {std::pair("O", "0"), {"0", "O"}, {"l", "1"}, {"I", "1"}}) {
        for (const char* font : {"DejaVu Sans", "Liberation Sans", "Cantarell"}) {
            Pair pair = Generator(pairs).next();
            pair = {.live = {.text = shown}, .live_look = pair.live_look, .pattern = wanted, .by_hand = true};
            pair.live_look.font = font;
            CAPTURE(shown, font);
            CHECK_FALSE(approved(pair, see(pair.live, pair.live_look), reader));
        }
    }
    unsetenv("FONTCONFIG_FILE");
    CHECK(tally.accepted == 0);
    CHECK(tally.refused * 2 <= tally.same);
}

}  // namespace stillclick::corpus

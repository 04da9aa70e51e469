#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "pairs.hpp"
#include "perception/vision/pieces.hpp"
#include "perception/vision/reader.hpp"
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

/// The subject's ink, and its contrast as a share of that of the theme's ordinary text.
struct Seen {
    Ink ink;
    double strength = 0;
    bool whole = false;  ///< whether it was one mark
};

Seen see(const Subject& subject, const Look& look) {
    const Image image = render(subject, look);
    const std::vector<Mark> marks = segment(image).marks;
    Rect box;
    for (const Mark& mark : marks) box |= mark.box;
    Seen seen{ink_of(image, box), 1, marks.size() == 1};
    // A signal colour is as strong as it is, whatever the theme's text does.
    if (subject.signal == Colour())
        seen.strength = contrast(seen.ink) / contrast({.colour = look.theme.text, .paper = look.theme.paper});
    return seen;
}

/// As the player approves a target.
bool approved(const Pair& pair, const Seen& live, Reader& reader) {
    if (pair.by_hand) return reader.confirms(live.ink, Pattern::parse(pair.pattern));
    const Seen recorded = see(pair.recorded, pair.recorded_look);
    if (!same_signal(recorded.ink, live.ink) || live.strength < 0.7 * recorded.strength) return false;
    if (same_ink(recorded.ink, live.ink)) return true;
    if (pair.pattern.empty()) return same_shape(recorded.ink, live.ink);
    return reader.confirms(live.ink, Pattern::parse(pair.pattern), &recorded.ink);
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
        const auto text = reader.read(see(pair.live, pair.live_look).ink);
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
    unsetenv("FONTCONFIG_FILE");
    CHECK(tally.accepted == 0);
    CHECK(tally.refused * 2 <= tally.same);
}

}  // namespace stillclick::corpus

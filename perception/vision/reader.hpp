#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <exception>
#include "perception/vision/ink.hpp"
#include "schema/pattern.hpp"

namespace stillclick {

/// What a checkpoint throws when there is no more time to read.
struct OutOfTime : std::exception {};

/// Reads marks, in the languages of perception/vision/language.hpp. It loads its models when it first needs them, and
/// remembers its readings by the ink, so asking again is free. One thread at a time may use it.
class Reader {
public:
    /// `checkpoint` is called every few milliseconds of work, and may throw to end it. What was read by then is kept.
    explicit Reader(std::function<void()> checkpoint = {});
    ~Reader();

    /// Starts to load what reading needs, and does not wait for it.
    void load_ahead();

    /// One quick reading: good for proposing a place and for a message, never for approving. `hint` is text that is
    /// being looked for, and only chooses the language.
    std::string guess(const Ink& ink, std::string_view hint = {});

    /// The sure text or else the best reading, in any language: good for a list that someone chooses from, never for
    /// approving. Empty for an icon.
    std::string likeliest(const Ink& ink);

    /// Takes the first reading of many marks on several cores, so that asking about each is quick.
    void read_ahead(const std::vector<Ink>& inks);

    /// The text, only where there is no doubt about any character. Nothing for an icon.
    std::optional<std::string> read(const Ink& ink);

    /// Whether the mark is proven to say what the pattern does. `recorded`, if given, is how that text once looked.
    /// A mark that is far from the pattern is turned down by its proportions or by one reading.
    bool confirms(const Ink& ink, const Pattern& pattern, const Ink* recorded = nullptr);

    /// Whether the mark is the text in a font that earlier marks were proven to have. It costs no OCR, so it suits
    /// sifting many marks; only confirms() approves one.
    bool recognises(const Ink& ink, std::string_view text);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace stillclick

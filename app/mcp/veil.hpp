#pragma once

#include "perception/elements/observation.hpp"
#include "perception/locator/labels.hpp"

namespace stillclick {

/// Keeps secrets out of all that an agent is told and all that is kept. Unlike a replay, it reads each mark, so it also
/// finds a secret that the app repeats within other text.
class Veil {
public:
    using WidgetsOf = std::function<std::vector<Widget>(const Window&)>;

    /// `secrets` may grow.
    Veil(Reader& reader, const Variables& secrets) : reader_(reader), secrets_(secrets) {}

    bool is_needed() const { return !secrets_.empty(); }

    /// Remembers the glyphs that typing a secret brought to this box, however they read.
    void learn_echo(const View& before, const View& after, const Rect& box);

    /// For text that the app or the agent gave.
    std::string scrubbed(std::string_view text) const;
    /// For text that was read, in which a secret may be misspelt.
    std::string scrubbed_reading(std::string_view text) const;

    /// Each paints over the marks that show a secret, and gives what it was given if there are none.
    SharedView applied(const SharedView& view, const std::vector<Widget>& widgets) const;
    SharedObservation applied(const SharedObservation& seen, const WidgetsOf& widgets) const;
    Screenshot applied(Screenshot screenshot) const;

private:
    bool tells(const View& view, const Rect& mark, const std::vector<Widget>& widgets) const;

    Reader& reader_;
    const Variables& secrets_;
    std::vector<Ink> echoes_;
};

/// The text with a mask in place of each of the values.
std::string without_values(std::string_view text, const Variables& secrets);

/// The marks in the box that are not as they were.
std::vector<Rect> changed_marks(const View& before, const View& after, const Rect& box);

}  // namespace stillclick

#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include "perception/elements/observation.hpp"
#include "perception/redaction/echoes.hpp"
#include "perception/vision/reader.hpp"
#include "platform/widgets.hpp"
#include "schema/result.hpp"

namespace stillclick {

/// Takes secrets out of the texts and pictures that are kept or shown. Guards and checks see the screen as it is.
class Redactor {
public:
    using Secrets = std::function<std::vector<std::string>()>;
    using WidgetsOf = std::function<std::vector<Widget>(const Window&)>;
    /// A thorough reading suits a caller who has every mark read so anyway.
    enum class Reading { quick, thorough };

    /// `secrets` gives the values that are known by the time it is called.
    Redactor(Reader& reader, Secrets secrets, Reading reading = Reading::quick);

    bool is_needed() const { return !secrets_().empty(); }
    std::vector<std::string> secrets() const { return secrets_(); }

    /// These two are those of Echoes.
    void watch(WindowId window, const SharedView& before, const std::optional<Rect>& field);
    void learn_echo(const View& before, const View& after, const Rect& box);
    /// The mark masks a secret, which its field may come to reveal.
    void watch_mask(WindowId window, const SharedView& view, const Rect& mark);

    /// For text that the app or a person gave.
    std::string text(std::string_view given) const;
    /// For text that was read, in which a secret may be misspelt.
    std::string reading(std::string_view read) const;

    /// The boxes that show a secret. The window is 0 for a picture that is not of a live one.
    std::vector<Rect> places(WindowId window, const SharedView& view, const std::vector<Widget>& widgets = {});

    /// Each paints over those places, and gives what it was given if there are none.
    SharedView applied(WindowId window, const SharedView& view, const std::vector<Widget>& widgets = {});
    SharedObservation applied(const SharedObservation& seen, const WidgetsOf& widgets = {});
    Screenshot applied(Screenshot screenshot);
    /// For evidence, which must not hold up a run: text that is not read within a moment is painted over too.
    SharedObservation applied_in_haste(const SharedObservation& seen);

private:
    struct MaskedField {
        WindowId window;
        SharedView view;
        Rect box;
    };

    bool reads_as_secret(const Ink& ink, const std::vector<std::string>& values);
    bool is_revealed(WindowId window, const View& view, const Rect& mark, const std::vector<std::string>& values);
    bool tells(WindowId window, const View& view, const Rect& mark, const std::vector<std::string>& values);

    Reader& reader_;
    Secrets secrets_;
    Reading reading_;
    Echoes echoes_;
    std::vector<MaskedField> masked_;
    std::optional<Instant> haste_;  ///< when to give up reading
    bool gave_up_ = false;
    /// The latest pixels with what became of them, so that a window that has not changed keeps its buffer.
    std::deque<std::pair<Image, SharedView>> done_;
    std::vector<std::string> done_with_;  ///< these secrets
};

/// Of the secrets, those that are long enough to be told from whatever else a screen or a script says.
std::vector<std::string> distinctive(std::vector<std::string> secrets);

/// A copy in which each box has one colour.
Image painted_over(const View& view, const std::vector<Rect>& boxes);

/// For pictures that may show a secret which is not known yet.
Screenshot without_text(Screenshot screenshot);

/// Takes the secrets out of all that a step saw.
void redact(StepResult& step, const std::vector<std::string>& secrets);

}  // namespace stillclick

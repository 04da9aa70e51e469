#pragma once

#include <set>

#include "perception/elements/observation.hpp"
#include "perception/locator/labels.hpp"
#include "platform/external.hpp"

namespace stillclick {

/// How hard one round of a wait looks.
enum class Effort {
    shapes,   ///< pixels and recorded glyphs only
    meaning,  ///< accessibility and OCR as well
    last,     ///< and, the time being up, whatever it takes to explain the failure
};

/// One round of a wait.
struct Round {
    SharedObservation seen;
    Effort effort;
};

/// What the guards and checks ask, beyond the pixels: of a live app in a replay, and of recorded frames in a proof.
class Sensors {
public:
    virtual ~Sensors() = default;
    virtual Reader& text_reader() = 0;
    /// It serves as long as the observation does, or until another is asked about.
    virtual const ElementTree& tree(const Observation& seen, const Window& window) = 0;

    /// Nothing while the effort is `shapes`. They serve as long as the round does.
    std::optional<Recognizers> recognizers(const Round& round, const Window& window) {
        if (round.effort == Effort::shapes) return {};
        return Recognizers{text_reader(),
                           [this, &seen = *round.seen, &window]() -> auto& { return tree(seen, window); }};
    }

    External outside;                       ///< how commands are run, and where files are looked for
    std::set<std::string> inferred_titles;  ///< of the windows that have been told from pixels so far
};

inline const Recognizers* pointer_to(const std::optional<Recognizers>& recognizers) {
    return recognizers ? &*recognizers : nullptr;
}

}  // namespace stillclick

#pragma once

#include <set>

#include "perception/locator/query.hpp"
#include "recorder/episode.hpp"

namespace stillclick {

/// Finds where the app shows the account. A name may stand in several places for a while (a login form, a greeting), so
/// each is followed, and the one that is there for most steps is chosen.
class AccountFinder {
public:
    struct Place {
        std::variant<WindowOpen, Shows> check;
        std::vector<Name> names;
        std::set<size_t> steps;  ///< at which it was showing, or hidden only by the app's own window

        std::optional<Query> query;  ///< for text
        WindowId window = 0;
        Rect box;
    };

    explicit AccountFinder(std::string name) : name_(std::move(name)) {}

    /// Looks at the frame that this step acts on.
    void look(size_t step, const Episode& episode, const Observation& frame, const Namer& namer);
    const Place* best() const;
    /// Tells it of text that was typed. If that is the name, a field that shows it proves nothing.
    void note_typed(const std::string& text);

private:
    bool is_showing(Place& place, const Episode& episode, const Observation& frame, const Namer& namer) const;
    void add_titles(const Observation& frame, const Namer& namer);
    void add_text(const Sight& sight, WindowId window, const Rect& mark, const Namer& namer);
    std::optional<Name> phrase_at(const Sight& sight, const Rect& mark, const Namer& namer) const;
    Pattern with_variable(const Pattern& pattern) const;
    void add(Place place);

    std::string name_;
    bool was_typed_ = false;
    std::vector<Place> places_;
};

}  // namespace stillclick

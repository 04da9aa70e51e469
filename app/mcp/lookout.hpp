#pragma once

#include "app/mcp/changes.hpp"
#include "app/mcp/revision.hpp"
#include "app/mcp/watch.hpp"
#include "perception/redaction/redactor.hpp"
#include "recorder/episode.hpp"

namespace stillclick {

/// Keeps the current revision of one app, and makes a new one when an input or a real change has outdated it.
class Lookout {
public:
    /// `numbers` counts the revisions of all the apps of a server.
    Lookout(Desktop desktop, std::function<bool()> abandoned, const Variables& secrets, uint64_t& numbers);

    Watch& watch() { return watch_; }
    Stage& stage() { return watch_.stage(); }
    Redactor& redactor() { return redactor_; }
    /// Its number is 0 until the first refresh().
    Revision& revision() { return revision_; }

    /// Takes in what has changed, without waiting, and reads it once it has stayed.
    void glance();
    SharedObservation at_rest();
    /// Waits for the screen to be at rest, and says whether there is a new revision.
    bool refresh();
    /// What made the current revision.
    const std::string& cause() const { return cause_; }
    void note_input();
    /// What has changed since the revision, that the guards cannot have brought about.
    std::optional<RealChange> change_up_to(const Observation& approved);
    /// Whether there is a real change between an earlier revision and this one.
    bool differs_from(const Revision& earlier);
    /// How long it takes until a timer would have changed since the revision was made.
    Duration time_to_next_tick();
    /// Whether the text is that of a clock or a timer, wherever that stood.
    bool is_clock(const Pattern& text) const;
    /// A secret has gone into this field, so all that it shows is one, for as long as it is there.
    void hide_field(const ListedElement& field);

    /// For the recorder: these frames, with all else that is known of them.
    Episode episode(Timeline timeline) const;

private:
    void read_ahead(const Observation& seen);
    std::optional<RealChange> lasting_change(SharedObservation& seen);
    SharedObservation without_tooltip(SharedObservation seen);
    void follow_hidden_fields(const Observation& seen);
    void renew(const SharedObservation& seen);
    void add_elements(const Window& window);
    void read_clocks(const Observation& seen);
    bool tells_the_time(const ListedElement& element) const;

    Watch watch_;
    Redactor redactor_;
    uint64_t& numbers_;
    Revision revision_;
    SharedObservation checked_;  ///< the last that was found to be of this revision
    SharedObservation glanced_;  ///< the last that was read ahead
    Trees trees_;
    bool has_trees_ = false;
    std::map<std::string, std::string> clocks_;  ///< a reading of each, by what stays of it
    std::vector<ListedElement> hidden_fields_;
    std::string cause_;
    bool input_was_sent_ = false;  ///< since the revision
    bool pointer_is_ours_ = false;
};

}  // namespace stillclick

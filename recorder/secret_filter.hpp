#pragma once

#include <map>
#include "perception/redaction/script_redactor.hpp"
#include "recorder/episode.hpp"
#include "recorder/record.hpp"

namespace stillclick {

/// Stands on both sides of the StepBuilder. It paints the secrets out of the frames that go in, so that no step rests
/// on one, and takes them out of what was written before they were known.
class SecretFilter {
public:
    SecretFilter(const RecordOptions& options, Reader& reader);
    SecretFilter(const SecretFilter&) = delete;
    SecretFilter& operator=(const SecretFilter&) = delete;

    /// For the StepBuilder.
    const RecordOptions& options() const { return options_; }
    Episode applied(Episode episode);
    Script applied(Script script) const;

private:
    void learn(const Variables& all, WindowId window, const SharedView& view, const Rect& mask);
    Files applied(const Files& fresh);

    const RecordOptions& given_;
    RecordOptions options_;
    Variables secrets_;
    Redactor redactor_;
    FileRedactor file_redactor_{redactor_};
    Files files_;                                            ///< all so far, as the builder made them
    bool has_learned_ = false;                               ///< since files were last passed on
    std::map<SharedObservation, SharedObservation> frames_;  ///< of the last episode, and what became of them
};

}  // namespace stillclick

#pragma once

#include <functional>

#include "perception/elements/view.hpp"
#include "platform/desktop.hpp"
#include "platform/input_tap.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

struct RecordOptions {
    Script header;                       ///< the name, app and screen of the script to be
    std::string stem;                    ///< the script's file name without its ending; secrets are named after it
    std::optional<std::string> account;  ///< the name to look for
    std::string home;                    ///< the app's HOME, which is written as `${HOME}`
    std::string folder;                  ///< its working folder, which is written as `*`
    Duration start_timeout = 60s;
    /// Called once, when the app has a window and input is being captured.
    std::function<void()> on_ready;
    /// Called from another thread whenever the script has grown or changed, with the files that are new or changed.
    std::function<void(const Script&, const Files&)> on_progress;
    Variables secrets;  ///< those that are known beforehand, as from the steps that lead up to the recording
    /// For the StepBuilder: it has written a step that types a secret, and `all` are those so far. `mask` is the mark
    /// that stands for this one in the view, or empty. record() sets it.
    std::function<void(const Variables& all, WindowId window, const SharedView& view, const Rect& mask)> on_secret;
};

/// Records until a stop is requested or the app ends, and returns the script as on_progress last had it. It has no
/// account if the app never showed the name. Throws UsageError if the app ends or times out without a window.
Script record(Desktop desktop, InputTap& tap, const RecordOptions& options);

}  // namespace stillclick

#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "perception/elements/view.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A script's screenshots and notes. A thread decodes those of the coming steps, as far ahead as a fixed amount of
/// memory allows, so that no step waits for a file.
class PictureCache {
public:
    PictureCache(const Pictures& pictures, const std::vector<Step>& steps);
    ~PictureCache();

    /// Throws UsageError if the file is missing or damaged.
    SharedView view(const std::string& file);
    /// Empty if the screenshot has none.
    Notes notes(const std::string& screenshot);
    /// Lets go of what only earlier steps needed.
    void turn_to(size_t step);

private:
    template <class Content>
    struct Page {
        Content content;
        size_t last_step = 0;
    };

    SharedView view_for(const std::string& file, size_t step);
    Notes notes_for(const std::string& screenshot, size_t step);
    void read_ahead(const std::stop_token& stop, const std::vector<Step>& steps);

    const Pictures& pictures_;
    std::mutex mutex_;
    std::condition_variable turned_;
    std::map<std::string, Page<SharedView>> views_;
    std::map<std::string, Page<Notes>> notes_;
    size_t bytes_ = 0;
    size_t step_ = 0;
    std::jthread reader_;
};

}  // namespace stillclick

#include <cstdlib>

#include "desktop/platform/rig.hpp"
#include "perception/elements/framed_screen.hpp"
#include "platform/remote.hpp"

namespace stillclick::testing {

const System this_system{.places = {Place::sandbox, Place::desktop, Place::bare_display, Place::vnc},
                         .toolkits = {"gtk3", "gtk4", "qt", "tk"},
                         .sleeper = {"sleep", "600"},
                         .talker = {"sh", "-c", "seq 100000; echo last words >&2; exit 70"}};

Exported::Exported(const testing::Variables& variables) {
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
}

Exported::~Exported() {
    clearenv();
    for (const auto& [name, value] : before_) setenv(name.c_str(), value.c_str(), 1);
}

Rig::Rig(Place place) {
    if (place != Place::sandbox)
        desk_ = std::make_shared<Desk>(DeskOptions{.window_manager = place == Place::desktop, .accessibility = false});
    if (place == Place::vnc) server_ = std::make_shared<VncServer>(VncServer::tiger(*desk_));
}

Desktop& Rig::launch(const Command& command, SessionOptions options) {
    if (server_) {
        desk_->start(command, server_->environment());
        options.remote = {.address = server_->address(), .patience = patience};
        session_ = open_remote_session(options);
        const Desktop bare = session_->start({});
        framed_ = std::make_unique<FramedScreen>(bare.screen, std::vector{Pattern::literal("确认导出")});
        return desktop_.emplace(Desktop{bare.clock, *framed_, bare.input, bare.app});
    }
    const Exported environment(desk_ ? desk_->environment() : testing::Variables{{"PYTHONDONTWRITEBYTECODE", "1"}});
    if (desk_ && !options.visible) options.display = desk_->display();
    session_ = open_session(options);
    return desktop_.emplace(session_->start(command));
}

}  // namespace stillclick::testing

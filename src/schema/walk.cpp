#include "schema/walk.hpp"

namespace stillclick {
namespace {

class Walk {
public:
    explicit Walk(const Walker& walker) : walker_(walker) {}

    void operator()(const Script& script) const {
        each(script.home, script.setup, script.teardown);
        each(script.app, script.folder, script.attach, script.account, script.interruptions, script.steps);
    }
    void operator()(const Hook& hook) const { each(hook.command); }
    void operator()(const Account& account) const { each(account.name, account.place); }
    void operator()(const Interruption& interruption) const { each(interruption.when, interruption.dismiss); }
    void operator()(const Step& step) const {
        if (walker_.step) walker_.step(step);
        each(step.action, step.window, step.context, step.then);
    }

    void operator()(const Click& click) const { each(click.target); }
    void operator()(const Hover& hover) const { each(hover.target); }
    void operator()(const Drag& drag) const { each(drag.from, drag.to); }
    void operator()(const Scroll& scroll) const { each(scroll.over); }
    void operator()(const Type& type) const { each(type.text, type.into); }
    void operator()(const Paste& paste) const { each(paste.text, paste.into); }
    void operator()(const Fill& fill) const { each(fill.field, fill.text); }
    void operator()(const Press& /*press*/) const {}
    void operator()(const Expect& expect) const { each(expect.checks); }

    void operator()(const Shows& shows) const { each(shows.target); }
    void operator()(const Absent& absent) const { each(absent.target); }
    void operator()(const WindowOpen& open) const { each(open.title); }
    void operator()(const WindowClosed& closed) const { each(closed.title); }
    void operator()(const LooksLike& looks) const {
        if (walker_.baseline) walker_.baseline(looks);
    }

    void operator()(const Target& target) const { each(target.label, target.near); }
    void operator()(const Point& /*point*/) const {}
    void operator()(const Pattern& text) const { variables(text.variables()); }
    void operator()(const Template& text) const { variables(text.variables()); }
    void operator()(const Picture& picture) const {
        if (walker_.image) walker_.image(picture);
    }

    template <class Part>
    void operator()(const std::optional<Part>& part) const {
        if (part) each(*part);
    }
    template <class Part>
    void operator()(const std::vector<Part>& parts) const {
        for (const Part& part : parts) each(part);
    }
    template <class... Parts>
    void operator()(const std::variant<Parts...>& part) const {
        std::visit(*this, part);
    }

private:
    template <class... Parts>
    void each(const Parts&... parts) const {
        ((*this)(parts), ...);
    }

    void variables(const std::vector<std::string>& names) const {
        if (!walker_.variable) return;
        for (const std::string& name : names) walker_.variable(name);
    }

    const Walker& walker_;
};

}  // namespace

void walk(const Script& script, const Walker& walker) { Walk{walker}(script); }

}  // namespace stillclick

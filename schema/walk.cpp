#include "schema/walk.hpp"

#include <set>
#include <utility>

#include "schema/flows.hpp"

namespace stillclick {
namespace {

class Walk {
public:
    /// `set` are the variables that have a value by now.
    Walk(const Script& script, const Walker& walker, std::multiset<std::string>& set, std::string flow = {})
        : script_(script), walker_(walker), set_(set), flow_(std::move(flow)) {}

    void operator()(const Script& script) const {
        each(script.home, script.setup, script.teardown);
        each(script.app, script.folder, script.attach, script.account, script.interruptions, script.steps);
    }
    void operator()(const Hook& hook) const { each(hook.command); }
    void operator()(const Account& account) const { each(account.name, account.place); }
    void operator()(const Interruption& interruption) const { each(interruption.when, interruption.dismiss); }
    void operator()(const Step& step) const {
        if (walker_.step) walker_.step(step);
        each(step.when, step.once, step.probe, step.window, step.context, step.action, step.then);
    }

    void operator()(const Click& click) const { each(click.target); }
    void operator()(const Hover& hover) const { each(hover.target); }
    void operator()(const Drag& drag) const { each(drag.from, drag.to); }
    void operator()(const Scroll& scroll) const { each(scroll.over); }
    void operator()(const Type& type) const { each(type.text, type.into); }
    void operator()(const Paste& paste) const { each(paste.text, paste.into); }
    void operator()(const Fill& fill) const { each(fill.field, fill.text); }
    void operator()(const Press& /*press*/) const {}
    void operator()(const Close& close) const { each(close.title); }
    void operator()(const Expect& expect) const { each(expect.checks); }
    void operator()(const HandOver& hand_over) const { each(hand_over.message, hand_over.until); }
    void operator()(const Repeat& repeat) const { each(repeat.as_long_as, repeat.steps); }
    void operator()(const Read& read) const {
        each(read.target);
        set_.insert(read.into);
    }
    void operator()(const RunFlow& run) const {
        for (const auto& [name, value] : run.vars) each(value);
        with(run.vars, [&] { run.file.empty() ? each(run.steps) : variables_of(flow_path(flow_, run.file)); });
    }

    void operator()(const Shows& shows) const { each(shows.target); }
    void operator()(const Absent& absent) const { each(absent.target); }
    void operator()(const WindowOpen& open) const { each(open.title); }
    void operator()(const WindowClosed& closed) const { each(closed.title); }
    void operator()(const FileExists& file) const { each(file.path, file.contains); }
    void operator()(const CommandSucceeds& check) const { each(check.command, check.prints); }
    void operator()(const VariableIs& check) const {
        variables({check.name});
        each(check.value);
    }
    void operator()(const LooksLike& looks) const {
        if (walker_.baseline) walker_.baseline(looks);
    }

    void operator()(const Target& target) const { each(target.label, target.near, target.under, target.within); }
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
        for (const std::string& name : names) {
            if (!set_.contains(name)) walker_.variable(name);
        }
    }

    template <class Values, class Within>
    void with(const Values& values, Within within) const {
        for (const auto& [name, value] : values) set_.insert(name);
        within();
        for (const auto& [name, value] : values) set_.erase(set_.find(name));
    }

    void variables_of(const std::string& path) const {
        if (!walker_.variable || !script_.flows.contains(path)) return;
        const Subflow& flow = script_.flows.at(path);
        const Walker only_variables{.variable = walker_.variable};
        with(flow.vars, [&] { Walk(script_, only_variables, set_, path).each(flow.interruptions, flow.steps); });
    }

    const Script& script_;
    const Walker& walker_;
    std::multiset<std::string>& set_;
    std::string flow_;
};

}  // namespace

void walk(const Script& script, const Walker& walker) {
    std::multiset<std::string> set;
    Walk(script, walker, set)(script);
}

}  // namespace stillclick

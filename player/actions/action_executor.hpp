#pragma once

#include "player/guards/guards.hpp"

namespace stillclick {

/// Sends one step's input. Each piece of it goes out in the same frozen moment as a last look at the screen.
class ActionExecutor {
public:
    /// Waits until the guards hold, tells the journal, and runs the function with the screen frozen.
    using Guarded = std::function<Permit(const std::function<void(const Permit&)>&)>;

    ActionExecutor(Stage& stage, Call& call, const Variables& variables, const std::vector<std::string>& secret_names,
                   Guarded guarded)
        : stage_(stage),
          input_(stage.desktop.input),
          call_(call),
          variables_(variables),
          secret_names_(secret_names),
          guarded_(std::move(guarded)) {}

    /// Returns the permit that its first input was sent on, once all of the input has been delivered.
    Permit perform(const Step& step);

private:
    Permit click(const Click& click);
    Permit drag(const Drag& drag);
    Permit type(const std::string& text);
    Permit paste(const Paste& paste);
    Permit with_clipboard(const std::string& text, const std::function<Permit()>& act);
    Permit fill(const Fill& fill);
    Permit press(const Chord& chord, int times);
    Permit long_press(const Click& click);
    Permit hold_key(const Press& press);
    Permit through_accessibility(const Action& action);

    void hold(const Modifiers& modifiers, bool down);
    void strike(const Chord& chord);
    void prepare(const Chord& chord);
    size_t prepare(std::u32string_view text);
    void let_echoes_end(std::u32string_view text);
    void await_arrival(const Permit& permit, std::u32string_view sent);
    void type_on(const Permit& permit, std::u32string_view text);
    void keys_on(const Permit& permit, const std::function<void()>& send);
    void await_delivery();
    void await_handling(const Permit& permit);
    void let_app_follow(const Permit& permit);
    void follow_drop_target(Permit& permit);
    void await_focus(const Permit& permit);
    void read_back(const Permit& permit, const std::string& text, bool is_secret);
    bool has_secret(const Template& text) const;

    Stage& stage_;
    Input& input_;
    Call& call_;
    const Variables& variables_;
    const std::vector<std::string>& secret_names_;
    Guarded guarded_;
    bool all_echoed_ = false;  ///< the last character that was sent has been seen
};

}  // namespace stillclick

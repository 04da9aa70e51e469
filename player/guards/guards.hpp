#pragma once

#include "perception/guards/checks.hpp"
#include "perception/locator/aim.hpp"
#include "perception/locator/find.hpp"
#include "player/actions/scroller.hpp"
#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"
#include "player/guards/account_guard.hpp"
#include "player/guards/readiness.hpp"
#include "player/guards/window_guard.hpp"

namespace stillclick {

/// An approval, with what was approved.
struct Permit : Approval {
    std::optional<Match> match;
    double scale = 1;
    std::optional<Point> drop;       ///< on the screen
    Rect drop_box;                   ///< the target that it is in
    std::optional<Look> drop_label;  ///< of a written target, which may move once the drag has begun
    WindowId drop_window = 0;
    bool as_recorded = false;  ///< the window shows what the step's screenshot shows, hover and caret aside
};

using Verdict = std::variant<Permit, NotYet>;

/// A press, which the next must not merge with into a double click.
struct LastPress {
    Point point;
    Instant at;
    /// The last one in a title bar that the app draws itself. GTK does not count those elsewhere in between.
    std::optional<Instant> in_title_bar;
    /// The last one on no button, and when. GTK counts the clicks on each text by themselves.
    std::optional<std::pair<Point, Instant>> on_text;
};

bool is_button(const std::optional<Match>& match);

/// Whether the point of the screen is along the top of a window that has no frame, and on no button.
bool is_in_own_title_bar(Point point, const Window& window, const std::optional<Match>& match);

/// Judges, round by round, whether one step's input may be sent. Where something harmless would help (raising the
/// window, moving the pointer off the target, scrolling its list) it does that, once, and says "not yet".
class Guards {
public:
    Guards(Stage& stage, Call& call, const Plan& plan, AccountGuard* account, const WindowGuard& windows,
           std::optional<LastPress> last_press)
        : stage_(stage), call_(call), plan_(plan), account_(account), windows_(windows), last_press_(last_press) {}

    Verdict judge(const Round& round);

private:
    struct Sighted {
        const Window* window;
        Finding finding;
    };

    // guards.cpp: the order of the guards, the window, and keys.
    std::optional<NotYet> choose_windows(const Round& round, std::vector<const Window*>& windows, Permit& permit);
    std::optional<NotYet> judge_closing(const std::vector<const Window*>& windows, Permit& permit) const;
    std::optional<NotYet> judge_keys(const Round& round, const std::vector<const Window*>& windows, Permit& permit);
    std::optional<NotYet> judge_field(const Round& round, Permit& permit);
    std::optional<NotYet> judge_window(const Permit& permit);
    std::optional<NotYet> judge_text(const Permit& permit);
    std::optional<NotYet> judge_own_account(const Round& round, Permit& permit);
    bool bring_forward(const Window& window);
    void record(const Permit& permit);

    // region_guard.cpp: the target of the pointer.
    std::optional<NotYet> judge_pointer(const Round& round, const std::vector<const Window*>& windows, Permit& permit);
    std::variant<Sighted, NotYet> sight(const Query& query, const Round& round,
                                        const std::vector<const Window*>& windows);
    NotYet not_found(const Query& query, const Round& round, const Sighted& sighted);
    void hover_as_recorded(const Query& query, const Round& round, const Window& window);
    std::optional<NotYet> uncover(const Round& round, const Window& window, const Rect& box);
    std::optional<NotYet> judge_state(const Round& round, const Window& window, Match& match);
    std::optional<NotYet> judge_rest(const Window& window, const Match& match, const View& view);
    std::optional<NotYet> keep_single(Aim& aim, const Window& window, const View& view) const;
    std::optional<Instant> press_that_still_counts(Point point, const Permit& permit) const;
    std::optional<NotYet> judge_drop(const Round& round, Permit& permit);
    std::optional<NotYet> judge_reach(const Round& round, const Window& window, const Match& match);
    std::optional<Instant> scroll_for(const Round& round, const Window& window);
    bool move_pointer(Point to);
    NotYet region_fails(Reason reason, std::string seen, std::optional<Instant> retry_at = {}) const;

    Stage& stage_;
    Call& call_;
    const Plan& plan_;
    AccountGuard* account_;
    const WindowGuard& windows_;
    std::optional<LastPress> last_press_;
    Readiness readiness_{stage_, call_, plan_};

    std::optional<Instant> brought_forward_;
    WindowId found_in_ = 0;
    int pointer_moves_ = 0;
    Scroller scroller_;
    Instant scrolled_at_;
    Rect steady_place_;
    Instant steady_since_;
};

}  // namespace stillclick

#include "layout_trial.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "perception/guards/target_in_view.hpp"
#include "perception/locator/describe.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

unsigned setting(const char* name, unsigned otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : otherwise;
}

bool is_proven_absent(Query query, const Recognizers& recognizers) {
    query.doubts_all = true;
    const Finding finding = find(query, recognizers.tree().view(), &recognizers);
    return finding.matches.empty() && finding.doubtful.empty();
}

Query written(const LayoutPlan& plan, const std::string& caption) {
    Query query{{.near = {Pattern::literal(caption)}}, {}, {{Pattern::literal(caption)}}};
    if (plan.arrangement == Arrangement::form) {
        query.target.role = Role::text;
    } else {
        query.target.label = Pattern::literal("Pay");
        query.label = Wanted{Pattern::literal("Pay")};
    }
    return query;
}

Query recorded(const LayoutPlan& plan, size_t record, const Renderer& render, Reader& reader) {
    const SharedTree tree = render(plan);
    const Point point = centre(sketch_of(plan).controls[record]);
    const Subject subject = subject_at(*tree, point, false);
    return describe_subject({tree->shared_view(), tree}, subject, point, Namer{reader}).query(tree->shared_view(), {});
}

}  // namespace

void try_layouts(const Renderer& render, unsigned usual_cases) {
    const unsigned first = setting("LAYOUT_SEED", 1);
    const unsigned cases = setting("LAYOUT_CASES", usual_cases);
    Reader reader;
    unsigned refusals = 0;
    for (unsigned seed = first; seed < first + cases; ++seed) {
        std::mt19937 random(seed);
        LayoutPlan plan = random_layout(random);
        const bool is_recorded = random() % 2 == 0;
        const std::string caption = plan.records[0].caption;
        std::shuffle(plan.records.begin(), plan.records.end(), random);
        const auto place = [&] {
            return std::ranges::find(plan.records, caption, &Record::caption) - plan.records.begin();
        };
        const Query query = is_recorded ? recorded(plan, place(), render, reader) : written(plan, caption);

        std::shuffle(plan.records.begin(), plan.records.end(), random);
        if (random() % 4 == 0) plan.records[random() % plan.records.size()].state = ControlState::gone;
        constexpr std::array states{ControlState::there,  ControlState::there, ControlState::there,
                                    ControlState::gone,   ControlState::gone,  ControlState::disabled,
                                    ControlState::covered};
        const ControlState state = plan.records[place()].state = states.at(random() % states.size());
        const SharedTree tree = render(plan);
        const Recognizers recognizers{reader, [&]() -> auto& { return *tree; }};
        const std::string about = fmt::format("seed {}, {} {} in {}", seed, is_recorded ? "recorded" : "written",
                                              describe(query.target), describe(plan));
        INFO(about);

        const auto found = reachable(query, tree->view(), recognizers);
        // Pixels do not tell that an empty field is disabled. `fill` finds that out by the focus.
        const bool looks_alive =
            state == ControlState::there ||
            (state == ControlState::disabled && plan.arrangement == Arrangement::form && !tree->is_accessible());
        const bool is_right = !found || (looks_alive && sketch_of(plan).controls[place()].contains(found->aim.point));
        CHECK(is_right);
        if (found || state != ControlState::there) continue;
        ++refusals;
        fmt::print("refused: {}\n", about);
        if (!is_recorded) CHECK_FALSE(is_proven_absent(query, recognizers));
    }
    fmt::print("{} of {} cases were refused needlessly\n", refusals, cases);
    // Among few cases, one refusal says little of their share.
    CHECK(refusals <= std::max(2U, cases / 50));
}

}  // namespace stillclick::testing
